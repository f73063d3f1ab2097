package org.weft.diagnosis.waits;

import com.google.common.primitives.Doubles;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.weft.analysis.Analysis;
import org.weft.analysis.Column;
import org.weft.analysis.Finding;
import org.weft.analysis.Placed;
import org.weft.analysis.Report;
import org.weft.analysis.Scope;
import org.weft.analysis.Table;
import org.weft.analysis.Trace;
import org.weft.flowgraph.CallPath;
import org.weft.model.Parallel;
import org.weft.model.Progress;
import org.weft.model.Units;
import org.weft.patterns.Patterns;

/** Wait states, their causes, and the critical path. */
public final class WaitAnalysis implements Analysis {
  private static final int MAX_NAMED_CALLS = 3;

  private record Cause(Causes.Cost cost, Scope place) implements Placed {}

  private record Whole(Report report) {}

  @Override
  public Set<Need> needs() {
    return Set.of(Need.TIMES);
  }

  @Override
  public Report run(Trace trace, Scope scope, Progress progress) {
    return trace.derived(Whole.class, scope, () -> new Whole(report(trace, scope, progress)))
        .report;
  }

  /** The last two names of a call path, which mostly say where it is. */
  public static String where(Trace trace, CallPath path) {
    List<String> names = trace.names(path);
    return names.isEmpty()
        ? "code between the recorded calls"
        : names.getLast() + (names.size() > 1 ? " (from " + names.get(names.size() - 2) + ")" : "");
  }

  private static Report report(Trace trace, Scope scope, Progress progress) {
    // The table by pattern needs the patterns, and much of finding those takes just one core.
    Parallel.run(
        2,
        job -> {
          if (job == 0) {
            Waits.of(trace, progress).intervals();
          } else {
            Patterns.unmeasured(trace, progress.silent());
          }
        });
    Waits waits = Waits.of(trace, progress);
    WaitTables tables = new WaitTables(waits, scope, _ -> true, progress);
    List<Causes.Cost> costs = Causes.of(waits, scope, progress);
    PathProfile critical = new PathProfile(waits, scope, progress);
    Table<Cause> causes =
        Table.rows(
                "causes",
                "Causes",
                costs.stream()
                    .filter(cost -> cost.ticks() >= 1)
                    .map(cost -> new Cause(cost, waits.causeScope(cost.worst())))
                    .toList())
            .column(
                "cost_s",
                "Waiting caused",
                Column.Type.SECONDS,
                row -> trace.seconds(row.cost.ticks()))
            .column(
                "direct_s",
                "Direct",
                Column.Type.SECONDS,
                row -> trace.seconds(row.cost.directTicks()))
            .column(
                "propagated_s",
                "Propagated",
                Column.Type.SECONDS,
                row -> trace.seconds(row.cost.propagatedTicks()))
            .column(
                "other_s",
                "In other states",
                Column.Type.SECONDS,
                row -> trace.seconds(row.cost.otherTicks()))
            .column("rank", "Rank", Column.Type.INDEX, row -> row.cost.rank())
            .column("where", "Where", Column.Type.TEXT, row -> where(trace, row.cost.path()))
            .detail("context", Column.Type.PATH, row -> trace.names(row.cost.path()));
    Table<Waits> byRank =
        Table.facts("", "", waits)
            .detail(
                "delay_cost_s_by_rank",
                Column.Type.LIST,
                _ -> byRank(trace, costs, cost -> cost.directTicks() + cost.propagatedTicks()))
            .detail(
                "other_delay_cost_s_by_rank",
                Column.Type.LIST,
                _ -> byRank(trace, costs, Causes.Cost::otherTicks))
            .detail("critical_path_s_by_rank", Column.Type.LIST, _ -> critical.secondsByRank());
    return new Report(
        List.of(
            tables.totals(),
            tables.paths(),
            causes,
            critical.table(),
            tables.patterns(),
            tables.ranks(),
            byRank),
        listFindings(waits, scope, costs, tables, progress),
        listRemarks(waits, scope, tables, progress));
  }

  /** A helper thread or a device's stream may wait while others work, which then costs nothing. */
  private static List<Finding> listFindings(
      Waits waits, Scope scope, List<Causes.Cost> costs, WaitTables tables, Progress progress) {
    IntPredicate isWorker = Workers.of(waits.trace, progress)::isWorker;
    boolean onlyWorkersWait = !hasWaitsOutsideWorkers(waits, scope, progress);
    return Stream.concat(
            CauseFindings.find(
                waits,
                scope,
                onlyWorkersWait ? costs : Causes.of(waits, scope, isWorker, progress),
                progress),
            new StateFindings(
                    waits,
                    scope,
                    onlyWorkersWait ? tables : new WaitTables(waits, scope, isWorker, progress),
                    progress)
                .find())
        .toList();
  }

  private static boolean hasWaitsOutsideWorkers(Waits waits, Scope scope, Progress progress) {
    Workers workers = Workers.of(waits.trace, progress);
    return IntStream.of(scope.locations(waits.trace))
        .anyMatch(
            location -> !workers.isWorker(location) && waits.end(location) > waits.first(location));
  }

  private static List<Double> byRank(
      Trace trace, List<Causes.Cost> costs, ToDoubleFunction<Causes.Cost> ticks) {
    double[] seconds = new double[trace.ranks()];
    costs.forEach(cost -> seconds[cost.rank()] += trace.seconds(ticks.applyAsDouble(cost)));
    return Doubles.asList(seconds);
  }

  /** Lists what cannot be known of this trace, and what the tables leave out. */
  private static List<String> listRemarks(
      Waits waits, Scope scope, WaitTables tables, Progress progress) {
    Trace trace = waits.trace;
    long unmatchedCount = trace.messages(progress).unmatchedCount();
    long backwardCount = trace.clockRepair(progress).backwardMessages();
    Map<String, Double> unanalysedSeconds = waits.getUnanalysed().sumSecondsByRegionName(scope);
    List<String> remarks = new ArrayList<>();
    if (tables.byPath().isEmpty()) {
      remarks.add(
          unanalysedSeconds.isEmpty()
              ? "No rank waits for another in this part of the run."
              : "No waiting was found in the calls that could be analysed.");
    }
    if (tables.seconds(State.WAIT_AT_INIT) > 0) {
      remarks.add("The causes add up to all waiting but that at MPI_Init.");
    }
    if (unmatchedCount > 0) {
      remarks.add(
          "Waiting for the "
              + Units.count(unmatchedCount)
              + " sends and receives that have no partner cannot be known.");
    }
    if (!unanalysedSeconds.isEmpty()) {
      remarks.add(
          "Unanalysed, and perhaps waiting too: " + describeLargest(unanalysedSeconds) + ".");
    }
    if (hasWaitsOutsideWorkers(waits, scope, progress)) {
      remarks.add(
          "Some of this waiting is on helper threads or device streams. It costs nothing while others work.");
    }
    if (!trace.isRepaired() && backwardCount > 0) {
      remarks.add(
          "The clocks are as recorded, and they disagree: "
              + Units.count(backwardCount, "message")
              + " arrive before they are sent.");
    }
    return remarks;
  }

  /** Lists the largest times, as in {@code 2.00 s in MPI_Win_fence, 5.00 ms in 2 other regions}. */
  public static String describeLargest(Map<String, Double> secondsByName) {
    List<Map.Entry<String, Double>> entries =
        secondsByName.entrySet().stream()
            .sorted(
                Map.Entry.<String, Double>comparingByValue()
                    .reversed()
                    .thenComparing(Map.Entry.comparingByKey()))
            .toList();
    int namedCount = entries.size() <= MAX_NAMED_CALLS + 1 ? entries.size() : MAX_NAMED_CALLS;
    List<String> parts = new ArrayList<>();
    entries.stream()
        .limit(namedCount)
        .forEach(entry -> parts.add(Units.seconds(entry.getValue()) + " in " + entry.getKey()));
    if (namedCount < entries.size()) {
      parts.add(
          Units.seconds(entries.stream().skip(namedCount).mapToDouble(Map.Entry::getValue).sum())
              + " in "
              + Units.count(entries.size() - namedCount, "other region"));
    }
    return String.join(", ", parts);
  }
}
