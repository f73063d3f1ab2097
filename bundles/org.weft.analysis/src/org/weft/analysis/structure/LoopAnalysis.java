package org.weft.analysis.structure;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.weft.analysis.Analysis;
import org.weft.analysis.Column;
import org.weft.analysis.Report;
import org.weft.analysis.Scope;
import org.weft.analysis.Table;
import org.weft.analysis.Trace;
import org.weft.flowgraph.loops.Block;
import org.weft.flowgraph.loops.Loop;
import org.weft.flowgraph.loops.Nest;
import org.weft.model.Parallel;
import org.weft.model.Progress;
import org.weft.model.Units;

/** Lists the loop nest, and the classes of ranks. */
public final class LoopAnalysis implements Analysis {
  private static final double LEAST_SHARE = 0.01;

  private record Row(Loop loop, List<String> outer) {}

  @Override
  public Scope usualScope(Trace trace) {
    return RankClasses.typical(trace);
  }

  @Override
  public Report run(Trace trace, Scope scope, Progress progress) {
    return report(new Structure(trace, scope, progress));
  }

  public static Report report(Structure structure) {
    Trace trace = structure.trace();
    List<Row> rows = new ArrayList<>();
    collect(structure, structure.nest().root(), List.of(), rows);
    Map<Boolean, List<Row>> major =
        rows.stream()
            .collect(Collectors.partitioningBy(row -> structure.share(row.loop) >= LEAST_SHARE));
    long[] longest = longest(structure);
    Table<Row> loops =
        Table.rows(
                "loops",
                "Loops, " + structure.scope().describe(trace),
                major.getOrDefault(true, List.of()))
            .column(
                "tree",
                "Loop",
                Column.Type.TEXT,
                row -> "  ".repeat(row.outer.size()) + structure.name(row.loop))
            .column(
                "function",
                "In",
                Column.Type.TEXT,
                row -> trace.name(row.loop.header().path().parent()))
            .column(
                "header", "Starts with", Column.Type.TEXT, row -> structure.name(row.loop.header()))
            .column(
                "entries", "Runs", Column.Type.NUMBER, row -> structure.perRank(row.loop.entries()))
            .column("iterations", "Iterations each", Column.Type.NUMBER, row -> row.loop.trips())
            .column(
                "time_s",
                "Time",
                Column.Type.SECONDS,
                row -> structure.secondsPerRank(row.loop.ticks()))
            .column("share", "Share", Column.Type.FRACTION, row -> structure.share(row.loop))
            .column(
                "iteration_s",
                "Per iteration",
                Column.Type.SECONDS,
                row -> trace.seconds(row.loop.ticks()) / row.loop.count())
            .column(
                "longest_iteration_s",
                "Longest",
                Column.Type.SECONDS,
                row ->
                    trace.store().timed()
                        ? Double.valueOf(trace.seconds(longest[row.loop.id()]))
                        : null)
            .detail("id", Column.Type.TEXT, row -> structure.name(row.loop))
            .detail("inside", Column.Type.LIST, Row::outer)
            .detail("irreducible", Column.Type.TEXT, row -> row.loop.isIrreducible())
            .detail(
                "context", Column.Type.PATH, row -> trace.names(row.loop.header().path().parent()));
    List<Row> minor = major.getOrDefault(false, List.of());
    Table<RankClasses.Row> classes =
        Table.rows("classes", "Classes of ranks that behave alike", RankClasses.of(trace))
            .column("size", "Size", Column.Type.COUNT, row -> row.ranks().size())
            .column(
                "events_per_rank",
                "Events per rank",
                Column.Type.COUNT,
                row -> row.events() / row.ranks().size())
            .column("ranks", "Ranks", Column.Type.RANKS, RankClasses.Row::ranks);
    return new Report(
        List.of(loops, loops.forPrograms("minor_loops", minor), classes),
        List.of(),
        List.of(
            (rows.isEmpty()
                    ? "No call repeats in this part of the run."
                    : "Runs and times are those of a mean rank.")
                + (minor.isEmpty()
                    ? ""
                    : " --json also lists "
                        + Units.count(minor.size(), "loop")
                        + " under 1% of the time.")));
  }

  private static void collect(
      Structure structure, Block block, List<String> outer, List<Row> rows) {
    List<String> inner = outer;
    if (block instanceof Loop loop) {
      rows.add(new Row(loop, outer));
      inner = Stream.concat(outer.stream(), Stream.of(structure.name(loop))).toList();
    }
    for (Block part : block.body()) {
      collect(structure, part, inner, rows);
    }
  }

  private static long[] longest(Structure structure) {
    Nest nest = structure.nest();
    long[] all = new long[nest.loops().size()];
    Parallel.run(
        nest.threads(),
        thread -> {
          long[] own = new long[all.length];
          nest.visit(
              thread,
              (block, start, end) -> {
                if (block instanceof Loop loop) {
                  own[loop.id()] = Math.max(own[loop.id()], end - start);
                }
              });
          synchronized (all) {
            Arrays.setAll(all, id -> Math.max(all[id], own[id]));
          }
        });
    return all;
  }
}
