package org.weft.diagnosis.outliers;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.weft.analysis.Analysis;
import org.weft.analysis.Finding;
import org.weft.analysis.Occurrences;
import org.weft.analysis.RankSet;
import org.weft.analysis.Report;
import org.weft.analysis.Scope;
import org.weft.analysis.Spread;
import org.weft.analysis.Trace;
import org.weft.analysis.structure.RankClasses;
import org.weft.analysis.structure.Structure;
import org.weft.diagnosis.waits.CallType;
import org.weft.diagnosis.waits.Causes;
import org.weft.diagnosis.waits.Stalls;
import org.weft.diagnosis.waits.WaitAnalysis;
import org.weft.diagnosis.waits.Waits;
import org.weft.flowgraph.loops.Block;
import org.weft.flowgraph.loops.Loop;
import org.weft.flowgraph.loops.Site;
import org.weft.model.Progress;
import org.weft.model.Units;

/** Finds the iterations of the main loop, and the ranks, that take much longer than the rest. */
public final class Outliers implements Analysis {
  private static final int MIN_ITERATION_COUNT = 8;
  private static final double MIN_LOOP_FRACTION = 0.2;

  @Override
  public Set<Need> needs() {
    return Set.of(Need.TIMES);
  }

  @Override
  public Report run(Trace trace, Scope scope, Progress progress) {
    int rank =
        RankClasses.of(trace).stream()
            .flatMapToInt(row -> row.ranks().stream())
            .filter(scope.ranks()::contains)
            .findFirst()
            .orElse(0);
    Structure structure =
        new Structure(
            trace, new Scope(scope.startTicks(), scope.endTicks(), RankSet.of(rank)), progress);
    List<Finding> findings =
        Stream.concat(
                findMainLoops(structure, structure.nest().root())
                    .filter(loop -> !isPollingLoop(trace, loop))
                    .flatMap(loop -> findSlowIterations(structure, loop, scope, progress).stream()),
                new RankOutliers(trace, scope, progress).find())
            .toList();
    return new Report(
        List.of(),
        findings,
        findings.isEmpty() ? List.of("No iteration and no rank stands out.") : List.of());
  }

  private static Stream<Loop> findMainLoops(Structure structure, Block block) {
    if (structure.share(block) < MIN_LOOP_FRACTION) {
      return Stream.empty();
    }
    return block instanceof Loop loop && loop.count() >= MIN_ITERATION_COUNT
        ? Stream.of(loop)
        : block.body().stream().flatMap(part -> findMainLoops(structure, part));
  }

  /** The first iteration also holds what is computed before the loop, so it is not judged. */
  private static Optional<Finding> findSlowIterations(
      Structure structure, Loop loop, Scope scope, Progress progress) {
    Trace trace = structure.trace();
    Occurrences all = structure.occurrences(loop);
    Spread spread =
        Spread.of(IntStream.range(1, all.size()).mapToLong(i -> all.scope(i).ticks()).toArray());
    List<Scope> stalls = Stalls.of(trace, progress).causes();
    IntPredicate stalled =
        i -> stalls.stream().anyMatch(stall -> all.scope(i).contains(stall.startTicks()));
    int[] slow =
        IntStream.range(1, all.size())
            .filter(i -> all.scope(i).ticks() > spread.limit(stalled.test(i) ? 1.02 : 1.5, 6))
            .toArray();
    if (slow.length == 0 || slow.length > Math.max(1, all.size() / 20)) {
      return Optional.empty();
    }
    int worst =
        IntStream.of(slow)
            .reduce((a, b) -> all.scope(b).ticks() > all.scope(a).ticks() ? b : a)
            .orElseThrow();
    Waits waits = Waits.of(trace, progress);
    Scope range = all.scope(worst);
    double excess = range.ticks() - spread.median();
    Optional<Causes.Cost> cause =
        Causes.of(waits, range, progress).stream()
            .findFirst()
            .filter(cost -> 2 * cost.ticks() >= excess);
    String function = trace.name(loop.header().path().parent());
    return Optional.of(
        new Finding(
            "slow_iteration",
            "Iteration "
                + Units.count(worst + 1)
                + " of the loop"
                + (function.isEmpty() ? "" : " in " + function)
                + " is slow"
                + (slow.length > 1 ? ", and " + (slow.length - 1) + " more" : ""),
            trace.seconds(
                    IntStream.of(slow).mapToLong(i -> all.scope(i).ticks() - spread.median()).sum())
                * scope.ranks().size(),
            cause.map(cost -> waits.causeScope(cost.worst())).orElse(range),
            trace.names(loop.header().path().parent()),
            "On rank "
                + structure.rank(0)
                + " it takes "
                + Units.seconds(trace.seconds(range.ticks()))
                + "; the median of "
                + Units.count(all.size())
                + " is "
                + Units.seconds(trace.seconds(spread.median()))
                + "."
                + cause
                    .map(cost ->
                        " Rank "
                            + cost.rank()
                            + " holds the others up in "
                            + WaitAnalysis.where(trace, cost.path())
                            + ".")
                    .orElse(""),
            "Look at what happens only then: output, rebalancing, or noise from the system."));
  }

  /**
   * Whether most iterations only test or probe. Such a loop waits, and an iteration in which it
   * finds something to do is not slow.
   */
  private static boolean isPollingLoop(Trace trace, Loop loop) {
    return 2 * countCalls(trace, loop, CallType::isTestOrProbe) >= loop.count()
        && 2 * countCalls(trace, loop, CallType::needsRecord) < loop.count();
  }

  private static long countCalls(Trace trace, Block block, Predicate<CallType> filter) {
    return block instanceof Site site && filter.test(CallType.of(trace, site.path()))
        ? site.count()
        : block.body().stream().mapToLong(part -> countCalls(trace, part, filter)).sum();
  }
}
