package org.weft.diagnosis.waits;

import java.util.BitSet;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.weft.analysis.Operations;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.model.Progress;

/**
 * The run replayed on a network that takes no time: only {@link RankWork} lasts, and each call
 * waits only for its partners.
 */
public final class IdealRun extends Causal {
  /** What the replay assumes about unanalysed time; the two assumptions bound its length. */
  public enum Assumption {
    UNANALYSED_IS_TRANSFER,
    UNANALYSED_IS_WAITING
  }

  private final Trace trace;
  private final Scope scope;
  private final Useful useful;
  private final DependencyTable dependencies;
  private final IntervalTable unanalysed;
  private final long[] replayedWorkTicks;

  /** By location, the next unanalysed interval to replay. */
  private final int[] nextUnanalysed;

  /** The unanalysed paths that a hybrid rank replays as work already. */
  private final BitSet hybridWorkPathIds = new BitSet();

  private final BitSet hybridRanks = new BitSet();

  private IdealRun(Trace trace, Scope scope, Assumption assumption, Progress progress) {
    // The selected ranks also wait for the others, so all are replayed.
    super(trace, Scope.whole(trace).during(scope.startTicks(), scope.endTicks()), progress);
    this.trace = trace;
    this.scope = scope;
    useful = Useful.of(trace, progress);
    Waits waits = Waits.of(trace, progress);
    dependencies = waits.dependencies;
    unanalysed = waits.getUnanalysed();
    replayedWorkTicks = new long[trace.locations()];
    nextUnanalysed = IntStream.range(0, trace.locations()).map(unanalysed::end).toArray();
    if (assumption == Assumption.UNANALYSED_IS_WAITING) {
      for (int location = 0; location < trace.locations(); location++) {
        nextUnanalysed[location] = unanalysed.firstAfter(location, scope.startTicks());
      }
      IntStream.range(0, trace.ranks())
          .filter(rank -> RankWork.of(trace, rank).hybrid())
          .forEach(hybridRanks::set);
      RankWork hybridWork = new RankWork(trace, true);
      IntStream.range(0, hybridRanks.isEmpty() ? 0 : waits.work.paths())
          .filter(pathId -> hybridWork.includes(waits.work.path(pathId)))
          .forEach(hybridWorkPathIds::set);
    }
  }

  /**
   * Returns the length of the replay of {@code scope} on {@code locations}.
   *
   * @param workTicks gives each location's work in the scope
   */
  public static long replay(
      Trace trace,
      Scope scope,
      int[] locations,
      IntToLongFunction workTicks,
      Assumption assumption,
      Progress progress) {
    IdealRun run = new IdealRun(trace, scope, assumption, progress);
    run.run(progress);
    return IntStream.of(locations)
        .mapToLong(location ->
            (run.limit(location) == run.first(location) ? 0 : run.end(run.limit(location) - 1))
                + Math.max(0, workTicks.applyAsLong(location) - run.replayedWorkTicks[location])
                + run.takeUnanalysed(location, scope.endTicks()))
        .max()
        .orElse(0);
  }

  @Override
  long start(int location, int operation, long before) {
    long ticks = useful.ticksBefore(operation);
    long ticksInScope =
        operation == first(location)
            ? Math.clamp(operations.enterTicks(operation) - scope.startTicks(), 0, ticks)
            : ticks;
    replayedWorkTicks[location] += ticksInScope;
    boolean hasUnanalysed = nextUnanalysed[location] < unanalysed.end(location);
    return before
        + ticksInScope
        + (hasUnanalysed ? takeUnanalysed(location, operations.enterTicks(operation)) : 0);
  }

  @Override
  long latency() {
    return 0;
  }

  @Override
  boolean follows(State state) {
    return state != State.EARLY_SCAN && state != State.WAIT_AT_FINALIZE;
  }

  /**
   * No network shortens a wait for a late receiver, member or completion, so those that occurred
   * are kept.
   */
  @Override
  int getObservedCause(int operation) {
    int cause = dependencies.getSecondCause(operation);
    if (cause == Operations.NONE && dependencies.isPolling(operations.location(operation))) {
      cause =
          dependencies.getCallType(operation) == CallType.TEST
              ? dependencies.getPolledCause(operation)
              : Operations.NONE;
    }
    if (cause == Operations.NONE && dependencies.hasState(operation)) {
      State state = dependencies.getState(operation);
      if (state == State.LATE_RECEIVER || state == State.EARLY_SCAN) {
        cause = dependencies.getCause(operation);
      }
    }
    return cause;
  }

  /** Sums the location's remaining unanalysed intervals that start before {@code untilTicks}. */
  private long takeUnanalysed(int location, long untilTicks) {
    boolean hybrid = hybridRanks.get(trace.rank(location));
    long ticks = 0;
    int index = nextUnanalysed[location];
    for (; index < unanalysed.end(location) && unanalysed.fromTicks(index) < untilTicks; index++) {
      if (!hybrid || !hybridWorkPathIds.get(unanalysed.pathId(index))) {
        ticks += unanalysed.ticksIn(index, scope);
      }
    }
    nextUnanalysed[location] = index;
    return ticks;
  }
}
