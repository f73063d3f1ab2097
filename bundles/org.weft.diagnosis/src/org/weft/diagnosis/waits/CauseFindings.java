package org.weft.diagnosis.waits;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ObjDoubleConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.weft.analysis.Finding;
import org.weft.analysis.RankSet;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.diagnosis.PathTimes;
import org.weft.flowgraph.CallPath;
import org.weft.model.Category;
import org.weft.model.Progress;
import org.weft.model.Region;
import org.weft.model.Units;

/**
 * Makes a finding for each call path whose load imbalance causes much waiting, and one for each
 * function whose other call paths together do.
 */
final class CauseFindings {
  private static final int MAX_NAMED_RANKS = 4;

  /** A call that has this fraction of its time unanalysed is not blamed for being slow. */
  private static final double MAX_UNANALYSED_FRACTION = 0.25;

  private static final String LOAD_IMBALANCE = "load_imbalance";

  private record Diagnosis(String rule, String summary, String reason, String remedy) {}

  private final Waits waits;
  private final Trace trace;

  /** For the call paths that may get a finding, each rank's time there without waiting. */
  private final Map<CallPath, double[]> workTicksByPath = new HashMap<>();

  private final Map<CallPath, Long> unanalysedTicksByPath = new HashMap<>();

  /** The ranks that have work; the cause of a wait may lie outside the scope's ranks. */
  private final int[] ranks;

  private CauseFindings(Waits waits, Scope scope, List<Causes.Cost> costs, Progress progress) {
    this.waits = waits;
    trace = waits.trace;
    costs.forEach(
        cost -> workTicksByPath.computeIfAbsent(cost.path(), _ -> new double[trace.ranks()]));
    Scope allRanks = Scope.whole(trace).during(scope.startTicks(), scope.endTicks());
    int[] workers =
        costs.isEmpty() ? new int[0] : Workers.of(trace, progress).listWorkers(allRanks);
    ranks = IntStream.of(workers).map(trace::rank).distinct().toArray();
    for (int location : workers) {
      waits
          .getUnanalysed()
          .sumByPath(location, scope)
          .forEach((path, ticks) -> unanalysedTicksByPath.merge(path, ticks, Long::sum));
      int rank = trace.rank(location);
      visitWork(
          location,
          scope,
          progress,
          (path, ticks) -> {
            double[] ticksByRank = workTicksByPath.get(path);
            if (ticksByRank != null) {
              ticksByRank[rank] = Math.max(ticksByRank[rank], ticks);
            }
          });
    }
  }

  /** Visits a location's time without waiting by call path; only a range needs the events. */
  private void visitWork(
      int location, Scope scope, Progress progress, ObjDoubleConsumer<CallPath> visitor) {
    if (scope.coversAllTime(trace)) {
      Tally tally = new Tally(waits.work.paths());
      waits.work.sum(location, 0, waits.work.end(location), 1, tally);
      IntStream.range(0, tally.size())
          .forEach(i -> visitor.accept(waits.work.path(tally.path(i)), tally.ticks(i)));
    } else {
      Map<CallPath, Long> waitTicks = waits.sumByPath(location, scope);
      PathTimes.of(trace, location, scope, progress.silent())
          .forEach((path, sums) ->
              visitor.accept(path, sums.exclusiveTicks() - waitTicks.getOrDefault(path, 0L)));
    }
  }

  /** Takes {@code costs} in descending order. */
  static Stream<Finding> find(
      Waits waits, Scope scope, List<Causes.Cost> costs, Progress progress) {
    Trace trace = waits.trace;
    Predicate<List<Causes.Cost>> isSignificant =
        group -> Finding.isSignificant(trace.seconds(sumTicks(group)), trace, scope);
    List<List<Causes.Cost>> functions =
        groupBy(
                costs.stream().filter(cost -> !isInitOrFinalize(trace, cost.path())),
                cost -> trace.name(CallType.getEnclosingCall(trace, cost.path())))
            .filter(isSignificant)
            .toList();
    CauseFindings findings =
        new CauseFindings(
            waits, scope, functions.stream().flatMap(List::stream).toList(), progress);
    return functions.stream()
        .flatMap(function -> {
          Set<CallPath> imbalancedPaths =
              groupBy(function.stream(), Causes.Cost::path)
                  .filter(isSignificant)
                  .filter(group -> findings.diagnose(group).rule.equals(LOAD_IMBALANCE))
                  .map(group -> group.getFirst().path())
                  .collect(Collectors.toSet());
          return groupBy(
              function.stream(),
              cost -> Optional.of(cost.path()).filter(imbalancedPaths::contains));
        })
        .filter(isSignificant)
        .map(findings::createFinding);
  }

  private static Stream<List<Causes.Cost>> groupBy(
      Stream<Causes.Cost> costs, Function<Causes.Cost, Object> key) {
    return costs
        .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream();
  }

  private Finding createFinding(List<Causes.Cost> costs) {
    CallPath path = CallType.getEnclosingCall(trace, costs.getFirst().path());
    int worst = Collections.max(costs, Comparator.comparingDouble(Causes.Cost::worstTicks)).worst();
    Diagnosis diagnosis = diagnose(costs);
    long pathCount =
        costs.stream()
            .map(cost -> CallType.getEnclosingCall(trace, cost.path()))
            .distinct()
            .count();
    return new Finding(
        diagnosis.rule,
        diagnosis.summary,
        trace.seconds(sumTicks(costs)),
        waits.scope(worst),
        trace.names(path),
        (path.region() == Region.UNRECORDED
                ? ""
                : "This waiting arises in "
                    + WaitAnalysis.where(trace, path)
                    + (pathCount > 1 ? " and " + Units.count(pathCount - 1, "more call path") : "")
                    + ". ")
            + diagnosis.reason
            + " At worst, rank "
            + waits.rank(worst)
            + " waits "
            + Units.seconds(trace.seconds(waits.ticks(worst)))
            + (waits.path(worst).depth() == 0 ? "" : " in " + trace.name(waits.path(worst)))
            + ".",
        diagnosis.remedy);
  }

  private Diagnosis diagnose(List<Causes.Cost> costs) {
    CallPath path = CallType.getEnclosingCall(trace, costs.getFirst().path());
    List<CallPath> paths = costs.stream().map(Causes.Cost::path).distinct().toList();
    String name = path.depth() == 0 ? "the computation" : trace.name(path);
    double[] workTicks = new double[trace.ranks()];
    for (CallPath each : paths) {
      double[] ticks = Objects.requireNonNull(workTicksByPath.get(each));
      Arrays.setAll(workTicks, rank -> workTicks[rank] + ticks[rank]);
    }
    double[] costTicks = new double[trace.ranks()];
    costs.forEach(cost -> costTicks[cost.rank()] += cost.ticks());
    RankSet causes = findDominantRanks(costTicks);
    boolean concentrated = causes.size() > 0;
    String onRanks = concentrated ? " on " + causes.named("rank") : "";
    String spread = describeSpread(costTicks, causes);
    Category category = trace.definitions().region(path.region()).category();
    if (path.region() == Region.UNRECORDED) {
      return new Diagnosis(
          "late_start",
          "Others wait for " + (concentrated ? causes.named("rank") : "ranks") + " to start",
          "The trace does not show what the late side did before its first event.",
          "Leave the start out of the analysed range, or synchronise the ranks before tracing.");
    }
    if (paths.stream().mapToLong(each -> unanalysedTicksByPath.getOrDefault(each, 0L)).sum()
        > MAX_UNANALYSED_FRACTION * DoubleStream.of(workTicks).sum()) {
      return new Diagnosis(
          "unanalysed_time",
          "Others wait for unanalysed time in " + name + onRanks,
          spread + " Why that time is spent is unknown.",
          "Look at the worst case on the timeline, to see what ends the delay.");
    }
    return switch (category) {
      case TRACER ->
          new Diagnosis(
              "tracer_overhead",
              "Others wait for the tracer, in " + name + onRanks,
              spread,
              "Record fewer events; this waiting is not the program's.");
      case IO ->
          new Diagnosis(
              "io",
              "Others wait for file access in " + name + onRanks,
              spread,
              "Read and write less, or spread it evenly over the ranks.");
      case SEND, RECEIVE, WAIT, COLLECTIVE ->
          new Diagnosis(
              "transfer",
              "Slow " + name + " calls" + onRanks + " hold others up",
              "The delay is inside these calls, after their partners were ready. " + spread,
              "Check that no two ranks share a core; if none do, look for large messages or a busy network.");
      case IDLE ->
          new Diagnosis(
              "idle_ranks",
              "Others wait during the state " + name + onRanks,
              spread,
              "Look at the worst case on the timeline, to see what ends the delay.");
      default -> diagnoseWork(name, workTicks, DoubleStream.of(costTicks).sum(), spread);
    };
  }

  /** The waiting is load imbalance if the ranks' totals differ by enough to explain it. */
  private Diagnosis diagnoseWork(String name, double[] workTicks, double costTicks, String spread) {
    double maxTicks = IntStream.of(ranks).mapToDouble(rank -> workTicks[rank]).max().orElse(0);
    double meanTicks = IntStream.of(ranks).mapToDouble(rank -> workTicks[rank]).average().orElse(0);
    if (2 * (maxTicks - meanTicks) * ranks.length < costTicks) {
      return new Diagnosis(
          "serialisation",
          "Ranks wait for each other's work in " + name,
          "The ranks' totals there differ too little to explain it: they work in turn, or their time varies from step to step. "
              + spread,
          "The network is not the cause of this waiting. Start dependent ranks sooner with smaller pieces, or synchronise less often.");
    }
    RankSet busiest =
        RankSet.of(
            IntStream.of(ranks)
                .filter(rank -> 2 * workTicks[rank] >= maxTicks + meanTicks)
                .toArray());
    String busiestText =
        busiest.size() <= MAX_NAMED_RANKS
            ? busiest.named("rank")
            : Units.count(busiest.size(), "rank");
    return new Diagnosis(
        LOAD_IMBALANCE,
        "Load imbalance: " + busiestText + " in " + name,
        "The busiest rank spends "
            + Units.seconds(trace.seconds(maxTicks))
            + " there, and the mean rank "
            + Units.seconds(trace.seconds(meanTicks))
            + ".",
        "The network is not the cause of this waiting. Give "
            + (busiest.size() <= MAX_NAMED_RANKS ? busiestText : "the busiest ranks")
            + " less of this work, or let the others work on while they wait.");
  }

  /** Returns the few ranks that cause three quarters of the waiting, or none. */
  private static RankSet findDominantRanks(double[] costTicks) {
    double maxTicks = DoubleStream.of(costTicks).max().orElse(0);
    int[] ranks =
        IntStream.range(0, costTicks.length)
            .filter(rank -> 4 * costTicks[rank] >= maxTicks)
            .toArray();
    boolean dominant =
        ranks.length <= Math.clamp(costTicks.length / 2, 1, MAX_NAMED_RANKS)
            && IntStream.of(ranks).mapToDouble(rank -> costTicks[rank]).sum()
                >= 0.75 * DoubleStream.of(costTicks).sum();
    return dominant ? RankSet.of(ranks) : RankSet.of();
  }

  private static String describeSpread(double[] costTicks, RankSet dominantRanks) {
    RankSet ranks =
        dominantRanks.size() > 0
            ? dominantRanks
            : RankSet.of(
                IntStream.range(0, costTicks.length)
                    .reduce((a, b) -> costTicks[b] > costTicks[a] ? b : a)
                    .orElse(0));
    return ranks.named("Rank")
        + (ranks.size() == 1 ? " causes " : " cause ")
        + (dominantRanks.size() > 0 ? "" : "the most, ")
        + Units.percent(
            ranks.stream().mapToDouble(rank -> costTicks[rank]).sum()
                / DoubleStream.of(costTicks).sum())
        + " of it.";
  }

  private static double sumTicks(List<Causes.Cost> costs) {
    return costs.stream().mapToDouble(Causes.Cost::ticks).sum();
  }

  private static boolean isInitOrFinalize(Trace trace, CallPath path) {
    Region region = trace.definitions().region(CallType.getEnclosingCall(trace, path).region());
    return region.starts() || region.finishes();
  }
}
