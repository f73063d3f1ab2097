package org.weft.patterns;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.weft.analysis.Analysis;
import org.weft.analysis.Column;
import org.weft.analysis.Report;
import org.weft.analysis.Scope;
import org.weft.analysis.Table;
import org.weft.analysis.Trace;
import org.weft.model.Interner;
import org.weft.model.Progress;

/**
 * Segments the sequence of pattern instances where its two sides differ the most, by their
 * Jensen-Shannon divergence, and then each side again. Each level costs one pass.
 */
public final class Phases implements Analysis {
  private static final int DEEPEST = 8;

  /**
   * The patterns must tell this much of which side an instance is on. Without that, one iteration
   * after another would be peeled off a loop whose body has long runs of one pattern.
   */
  private static final double LEAST_TOLD = 0.25;

  private record Row(int depth, Phase phase) {}

  private record Tree(Optional<Phase> root) {}

  /** The tree of phases, unless the trace has no patterns. */
  public static Optional<Phase> of(Trace trace, Progress progress) {
    return trace.derived(
            Tree.class,
            () -> {
              Sequence sequence = new Sequence(Patterns.of(trace, progress));
              return new Tree(
                  sequence.ids.length == 0
                      ? Optional.empty()
                      : Optional.of(sequence.segment(0, sequence.ids.length, 0)));
            })
        .root;
  }

  @Override
  public Set<Need> needs() {
    return Set.of(Need.TIMES);
  }

  @Override
  public Report run(Trace trace, Scope scope, Progress progress) {
    List<Row> rows =
        of(trace, progress).stream()
            .flatMap(root -> rows(root, 0))
            .filter(row ->
                row.phase.startTicks() <= scope.endTicks()
                    && row.phase.endTicks() >= scope.startTicks())
            .toList();
    return new Report(
        List.of(
            Table.rows("phases", "Phases", rows)
                .column(
                    "tree",
                    "Phase",
                    Column.Type.TEXT,
                    row -> "  ".repeat(row.depth) + row.phase.title())
                .column(
                    "start_s",
                    "Start",
                    Column.Type.INSTANT,
                    row -> trace.seconds(row.phase.startTicks()))
                .column(
                    "duration_s",
                    "Duration",
                    Column.Type.SECONDS,
                    row -> trace.seconds(row.phase.endTicks() - row.phase.startTicks()))
                .column("instances", "Instances", Column.Type.COUNT, row -> row.phase.instances())
                .column(
                    "patterns",
                    "Most frequent",
                    Column.Type.LIST,
                    row -> row.phase.patterns().stream().map(Pattern::id).toList())
                .detail("depth", Column.Type.INDEX, Row::depth)),
        List.of(),
        rows.isEmpty() ? List.of("There are no patterns here, and so no phases.") : List.of());
  }

  private static Stream<Row> rows(Phase phase, int depth) {
    return Stream.concat(
        Stream.of(new Row(depth, phase)),
        phase.parts().stream().flatMap(part -> rows(part, depth + 1)));
  }

  /** All instances in the order of time. */
  private static final class Sequence {
    private final Instances instances;
    private final Interner<Pattern> symbols = new Interner<>();
    private final int[] order;
    private final int[] ids;

    Sequence(Patterns patterns) {
      instances = patterns.instances();
      order =
          patterns.all().stream()
              .flatMapToInt(pattern -> pattern.instances().intStream())
              .toArray();
      IntArrays.mergeSort(
          order, (a, b) -> Long.compare(instances.startTicks(a), instances.startTicks(b)));
      ids =
          Arrays.stream(order).map(instance -> symbols.id(patterns.patternOf(instance))).toArray();
    }

    Phase segment(int from, int to, int depth) {
      int[] counts = new int[symbols.size()];
      long end = 0;
      for (int i = from; i < to; i++) {
        counts[ids[i]]++;
        end = Math.max(end, instances.endTicks(order[i]));
      }
      int cut = depth < DEEPEST ? cut(from, to, counts.clone()) : from;
      return new Phase(
          instances.startTicks(order[from]),
          to < order.length ? Math.min(end, instances.startTicks(order[to])) : end,
          to - from,
          IntStream.range(0, counts.length)
              .filter(id -> counts[id] > 0)
              .boxed()
              .sorted(Comparator.comparingInt(id -> -counts[id]))
              .limit(3)
              .map(symbols::get)
              .toList(),
          cut == from
              ? List.of()
              : List.of(segment(from, cut, depth + 1), segment(cut, to, depth + 1)));
    }

    /** Where the second side starts, or {@code from} if no cut is significant. */
    private int cut(int from, int to, int[] right) {
      int[] left = new int[right.length];
      int all = to - from;
      double whole = Arrays.stream(right).mapToDouble(Sequence::weight).sum();
      double sides = whole;
      int onBothSides = 0;
      int best = from;
      double most = 0;
      for (int i = from; i < to - 1; i++) {
        int id = ids[i];
        sides +=
            weight(left[id] + 1) - weight(left[id]) + weight(right[id] - 1) - weight(right[id]);
        onBothSides += (left[id]++ == 0 ? 1 : 0) - (--right[id] == 0 ? 1 : 0);
        // Both in nats over all instances: the entropy of the side, and the divergence.
        double side = weight(all) - weight(i + 1 - from) - weight(to - i - 1);
        double gain = side + sides - whole;
        if (gain > most
            && gain >= LEAST_TOLD * side
            && 2 * gain > (onBothSides + 1) * Math.log(all)) {
          most = gain;
          best = i + 1;
        }
      }
      return best;
    }

    private static double weight(int count) {
      return count == 0 ? 0 : count * Math.log(count);
    }
  }
}
