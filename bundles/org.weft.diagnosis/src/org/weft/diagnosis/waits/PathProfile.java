package org.weft.diagnosis.waits;

import com.google.common.primitives.Doubles;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.weft.analysis.Column;
import org.weft.analysis.Placed;
import org.weft.analysis.RankSet;
import org.weft.analysis.Scope;
import org.weft.analysis.Table;
import org.weft.analysis.Trace;
import org.weft.flowgraph.CallPath;
import org.weft.model.Progress;

/** What the critical path spends its time on, within a scope. */
final class PathProfile {
  /**
   * One call path.
   *
   * @param imbalanceTicks by how much that is more than the mean rank spends there in the whole run
   */
  record Row(CallPath path, double ticks, double imbalanceTicks, Scope place) implements Placed {}

  private final Trace trace;
  private final double[] byRank;
  private final List<Row> rows = new ArrayList<>();

  PathProfile(Waits waits, Scope scope, Progress progress) {
    trace = waits.trace;
    CriticalPath path = CriticalPath.of(trace, progress);
    Work work = waits.work;
    byRank = new double[trace.ranks()];
    double[] ticks = new double[work.paths()];
    double[] most = new double[ticks.length];
    int[] longest = new int[ticks.length];
    Tally tally = new Tally(ticks.length);
    for (int leg = path.legAfter(scope.startTicks());
        leg < path.legs() && path.startTicks(leg) < scope.endTicks();
        leg++) {
      int rank = trace.rank(path.location(leg));
      double inside =
          Math.min(path.endTicks(leg), scope.endTicks())
              - Math.max(path.startTicks(leg), scope.startTicks());
      if (inside > 0 && scope.ranks().contains(rank)) {
        byRank[rank] += trace.seconds(inside);
        tally.clear();
        path.sum(leg, tally);
        for (int i = 0; i < tally.size(); i++) {
          double own = tally.ticks(i) * inside / (path.endTicks(leg) - path.startTicks(leg));
          ticks[tally.path(i)] += own;
          longest[tally.path(i)] = own > most[tally.path(i)] ? leg : longest[tally.path(i)];
          most[tally.path(i)] = Math.max(most[tally.path(i)], own);
        }
      }
    }
    tally.clear();
    scope.ranks().stream()
        .map(trace::firstLocation)
        .filter(location -> location < trace.locations())
        .forEach(location ->
            work.sum(location, 0, work.end(location), 1.0 / scope.ranks().size(), tally));
    double[] means = new double[ticks.length];
    IntStream.range(0, tally.size()).forEach(i -> means[tally.path(i)] = tally.ticks(i));
    IntStream.range(0, ticks.length)
        .filter(id -> ticks[id] > 0)
        .forEach(id ->
            rows.add(
                new Row(
                    work.path(id),
                    ticks[id],
                    scope.coversAllTime(trace) ? Math.max(0, ticks[id] - means[id]) : Double.NaN,
                    new Scope(
                        path.startTicks(longest[id]),
                        path.endTicks(longest[id]),
                        RankSet.of(trace.rank(path.location(longest[id])))))));
    rows.sort(Comparator.comparingDouble(row -> -row.ticks));
  }

  List<Double> secondsByRank() {
    return Doubles.asList(byRank);
  }

  Table<Row> table() {
    double total = rows.stream().mapToDouble(Row::ticks).sum();
    return Table.rows("critical_path", "Critical path", rows)
        .column("time_s", "On the path", Column.Type.SECONDS, row -> trace.seconds(row.ticks))
        .column("share", "Share", Column.Type.FRACTION, row -> row.ticks / total)
        .column(
            "imbalance_s",
            "Over the mean rank",
            Column.Type.SECONDS,
            row ->
                Double.isNaN(row.imbalanceTicks)
                    ? null
                    : Double.valueOf(trace.seconds(row.imbalanceTicks)))
        .column("where", "Where", Column.Type.TEXT, row -> WaitAnalysis.where(trace, row.path))
        .detail("context", Column.Type.PATH, row -> trace.names(row.path));
  }
}
