package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.weft.analysis.Finding;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.model.Progress;
import org.weft.patterns.PatternAnalysis;
import org.weft.patterns.Patterns;
import org.weft.tests.support.Run;

/**
 * Schedules with a second reading get a question, and iterations are not joined to a collective.
 */
class AmbiguousScheduleTest {
  private static final IntUnaryOperator LINEAR = _ -> 0;

  @TempDir Path directory;
  private final Random random = new Random(1);

  @ParameterizedTest
  @ValueSource(ints = {4, 6, 7, 8, 12})
  void shiftsByDoublingDistancesAsk(int rankCount) {
    Run run = new Run(rankCount);
    for (int distance = 1; distance < rankCount; distance *= 2) {
      shift(run, distance, 800);
    }
    String explanation = assertAsks(run, "a shift");
    assertEquals(Integer.bitCount(rankCount) > 1, explanation.contains("count some ranks twice"));
  }

  @Test
  void twoShiftsWhoseSizeDoublesAsk() {
    Run run = new Run(4);
    shift(run, 1, 800);
    shift(run, 2, 1600);
    assertAsks(run, "a shift");
  }

  @Test
  void shiftsAlongALineAsk() {
    Run run = new Run(6);
    for (int distance = 1; distance < 6; distance *= 2) {
      for (int sender = 5 - distance; sender >= 0; sender--) {
        transfer(run, sender, sender + distance, 800);
      }
    }
    assertAsks(run, "a shift");
  }

  @Test
  void swapsOnAHypercubeAsk() {
    Run run = new Run(16);
    IntStream.of(1, 2, 4, 8).forEach(mask -> swap(run, mask, 800));
    assertAsks(run, "a pairs");
  }

  @ParameterizedTest
  @CsvSource({"800, 1600, false", "1600, 800, false", "1600, 800, true"})
  void haloOfOblongBlocksAsks(int xBytes, int yBytes, boolean hasReversePass) {
    Run run = new Run(4);
    swap(run, 1, xBytes);
    swap(run, 2, yBytes);
    if (hasReversePass) {
      swap(run, 2, yBytes);
      swap(run, 1, xBytes);
    }
    assertAsks(run, "a halo");
  }

  @Test
  void sizesThatDoubleOverFourRoundsInstruct() {
    Run run = new Run(16);
    IntStream.of(1, 2, 4, 8).forEach(mask -> swap(run, mask, 64 * mask));
    assertEquals("Call MPI_Allgather instead.", getFirstFinding(run).remedy());
  }

  @ParameterizedTest
  @CsvSource({"8, 800", "800, 8"})
  void serverThatAnswersEachRequestAsks(int requestBytes, int replyBytes) {
    Run run = new Run(5);
    collect(run, LINEAR, requestBytes);
    distribute(run, LINEAR, replyBytes);
    assertAsks(run, "a master-worker");
  }

  @ParameterizedTest
  @CsvSource({"2, 80, 0, 80", "5, 80, 0, 80", "40, 80, 0, 80", "5, 800, 8, 8", "5, 8, 0, 800"})
  void taskFarmKeepsItsIterations(int count, int taskBytes, int growthBytes, int resultBytes) {
    Run run = new Run(5);
    for (int iteration = 0; iteration < count; iteration++) {
      distribute(run, LINEAR, taskBytes + iteration * growthBytes);
      collect(run.each(rank -> rank.compute(rank.id == 0 ? 0 : 40 * Run.MS)), LINEAR, resultBytes);
    }
    assertEquals(List.of("broadcast " + count, "gather " + count), listPatterns(run));
  }

  @Test
  void taskFarmWithAStopMessageKeepsItsIterations() {
    Run run = new Run(5);
    for (int iteration = 0; iteration < 5; iteration++) {
      distribute(run, LINEAR, 80);
      collect(run, LINEAR, 80);
    }
    distribute(run, LINEAR, 80);
    assertEquals(List.of("broadcast 6", "gather 5"), listPatterns(run));
  }

  @Test
  void loopDownAndUpATreeKeepsItsIterations() {
    Run run = new Run(7);
    for (int iteration = 0; iteration < 5; iteration++) {
      distribute(run, child -> (child - 1) / 2, 80);
      collect(run, child -> (child - 1) / 2, 80);
    }
    assertEquals(List.of("broadcast 5", "reduce 5"), listPatterns(run));
  }

  @Test
  void loopOfAllgatherAndReduceScatterKeepsItsIterations() {
    Run run = new Run(8);
    for (int iteration = 0; iteration < 5; iteration++) {
      IntStream.of(1, 2, 4, 4, 2, 1).forEach(mask -> swap(run, mask, 64 * mask));
    }
    // With this message the run is not periodic, and is read round by round.
    transfer(run, 0, 7, 8);
    assertEquals(List.of("allgather 5", "pairs 1", "reduce_scatter 5"), listPatterns(run));
  }

  @Test
  void allreduceBetweenParametersAndResultsKeepsItsName() {
    Run run = new Run(5);
    distribute(run, LINEAR, 24);
    for (int iteration = 0; iteration < 5; iteration++) {
      collect(run, LINEAR, 80);
      distribute(run, LINEAR, 80);
    }
    collect(run, LINEAR, 4000);
    assertEquals(List.of("allreduce 5", "broadcast 1", "gather 1"), listPatterns(run));
  }

  /** Returns the explanation of the first finding. */
  private String assertAsks(Run run, String expectedReading) {
    Finding finding = getFirstFinding(run);
    assertTrue(finding.summary().endsWith("?"), finding::toString);
    assertTrue(finding.explanation().contains("also fit " + expectedReading), finding::toString);
    assertFalse(finding.remedy().contains("Call "), finding::toString);
    return finding.explanation();
  }

  private Finding getFirstFinding(Run run) {
    try (Trace trace = run.record().open(directory)) {
      return new PatternAnalysis()
          .run(trace, Scope.whole(trace), Progress.NONE)
          .findings()
          .getFirst();
    }
  }

  /** Returns each pattern's kind and instance count, sorted. */
  private List<String> listPatterns(Run run) {
    try (Trace trace = run.record().open(directory)) {
      return Patterns.of(trace, Progress.NONE).all().stream()
          .map(pattern -> pattern.shape().kind() + " " + pattern.instances().size())
          .sorted()
          .toList();
    }
  }

  private static void distribute(Run run, IntUnaryOperator parentOf, int bytes) {
    for (int child = 1; child < run.size(); child++) {
      transfer(run, parentOf.applyAsInt(child), child, bytes);
    }
  }

  /** Each parent receives in a random order, as with {@code MPI_ANY_SOURCE}. */
  private void collect(Run run, IntUnaryOperator parentOf, int bytes) {
    List<Integer> children = new ArrayList<>(IntStream.range(1, run.size()).boxed().toList());
    Collections.shuffle(children, random);
    children.sort((a, b) -> parentOf.applyAsInt(b) - parentOf.applyAsInt(a));
    children.forEach(child -> transfer(run, child, parentOf.applyAsInt(child), bytes));
  }

  private static void shift(Run run, int distance, int bytes) {
    run.each(rank ->
        rank.send((rank.id + distance) % run.size(), distance, bytes)
            .receive(Math.floorMod(rank.id - distance, run.size()), distance, bytes));
  }

  private static void swap(Run run, int mask, int bytes) {
    run.each(rank -> rank.send(rank.id ^ mask, 0, bytes).receive(rank.id ^ mask, 0, bytes));
  }

  private static void transfer(Run run, int sender, int receiver, int bytes) {
    run.rank(sender).send(receiver, 0, bytes);
    run.rank(receiver).receive(sender, 0, bytes);
  }
}
