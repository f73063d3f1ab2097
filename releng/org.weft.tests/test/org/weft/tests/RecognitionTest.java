package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.weft.analysis.RankSet;
import org.weft.analysis.Trace;
import org.weft.model.Progress;
import org.weft.patterns.Pattern;
import org.weft.patterns.Patterns;
import org.weft.patterns.Shape;
import org.weft.tests.planted.Planting;
import org.weft.tests.planted.Schedule;

/**
 * Precision and recall on planted patterns. {@code -Dfirst} and {@code -Druns} choose the seeds,
 * and the figures are printed.
 */
class RecognitionTest {
  @TempDir Path folder;

  private static final class Score {
    private final List<String> errors = new ArrayList<>();
    private int planted;
    private int found;
    private int named;
    private int right;

    double precision() {
      return (double) right / named;
    }

    double recall() {
      return (double) found / planted;
    }

    void add(Trace trace, Patterns patterns, List<Planting.Truth> truths) {
      for (Planting.Truth truth : truths.stream().filter(own -> !own.isNearMiss()).toList()) {
        planted++;
        found +=
            count(
                patterns.all().stream().anyMatch(pattern -> fits(pattern, truth)),
                "missed "
                    + truth.function()
                    + ": "
                    + truth.schedule().kind()
                    + " "
                    + truth.schedule().algorithm()
                    + " on "
                    + truth.members().length);
      }
      for (Pattern pattern : patterns.all()) {
        List<String> context = trace.names(pattern.context());
        // A near miss may well be made of shifts, say; it only must not be called a collective.
        boolean excused =
            !pattern.shape().isCollective()
                && truths.stream()
                    .anyMatch(truth ->
                        truth.isNearMiss() && RankSet.of(truth.members()).equals(pattern.ranks()));
        if (!pattern.shape().isIrregular() && !excused) {
          named++;
          right +=
              count(
                  truths.stream().anyMatch(truth -> fits(pattern, truth)),
                  "false in "
                      + context
                      + ": "
                      + pattern.title()
                      + " on "
                      + pattern.ranks().size()
                      + ", "
                      + pattern.instances().size()
                      + " times");
        }
      }
    }

    private int count(boolean holds, String error) {
      if (!holds) {
        errors.add(error);
      }
      return holds ? 1 : 0;
    }

    @Override
    public String toString() {
      return String.format(
          Locale.ROOT,
          "precision %.3f of %d, recall %.3f of %d",
          precision(),
          named,
          recall(),
          planted);
    }
  }

  @Test
  void plantedPatternsAreFoundAndNothingElseIsNamed() {
    Score inContext = new Score();
    Score withoutContext = new Score();
    for (int run = 0; run < Integer.getInteger("runs", 6); run++) {
      Planting planting = new Planting(Integer.getInteger("first", 0) + run);
      try (Trace trace = planting.run().record().open(folder)) {
        inContext.add(trace, Patterns.of(trace, Progress.NONE), planting.truths());
        // The baseline is slow, since nothing recurs in it.
        if (run % 10 == 0) {
          withoutContext.add(
              trace, Patterns.ignoringContext(trace, Progress.NONE), planting.truths());
        }
      }
    }
    inContext.errors.forEach(System.out::println);
    System.out.println("In context: " + inContext + "\nContext ignored: " + withoutContext);
    assertTrue(
        inContext.precision() >= 0.98 && inContext.recall() >= 0.98,
        String.join("\n", inContext.errors));
    assertTrue(withoutContext.recall() < inContext.recall());
  }

  /** The kind, the algorithm, the ranks, the root, the grid and the count must all be right. */
  private static boolean fits(Pattern pattern, Planting.Truth truth) {
    Schedule wanted = truth.schedule();
    Shape shape = pattern.shape();
    return (shape.kind().equals(wanted.kind())
            || wanted.isAmbiguous() && shape.couldBe().contains(wanted.kind()))
        && shape.algorithm().contains(wanted.algorithm())
        && pattern.groups().size() == 1
        && pattern.ranks().equals(RankSet.of(truth.members()))
        && pattern.groups().getFirst().instances().size() == truth.instances()
        && (!wanted.isRooted() || pattern.roots().equals(RankSet.of(truth.members()[0])))
        && (wanted.grid().isEmpty()
            || wanted.grid().equals(shape.grid().stream().sorted().toList()));
  }
}
