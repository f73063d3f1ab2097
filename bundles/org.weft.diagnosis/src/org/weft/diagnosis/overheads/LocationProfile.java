package org.weft.diagnosis.overheads;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.weft.analysis.RankSet;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.diagnosis.PathTimes;
import org.weft.diagnosis.RankCoverage;
import org.weft.diagnosis.waits.CallType;
import org.weft.diagnosis.waits.RankWork;
import org.weft.diagnosis.waits.Waits;
import org.weft.diagnosis.waits.Workers;
import org.weft.flowgraph.CallPath;
import org.weft.model.Category;
import org.weft.model.Location;
import org.weft.model.Progress;
import org.weft.model.Region;

/** Classifies one location's time by call path. The accounts add up to the scope's length. */
final class LocationProfile {
  /**
   * The parts of a location's time that the efficiencies need, in seconds.
   *
   * @param rankWork see {@link RankWork}
   * @param runtime in the runtime of threads or devices
   * @param unrecorded in gaps of the trace
   * @param idle before the first event and in idle states, apart from any in {@code rankWork}
   */
  record Times(double rankWork, double runtime, double unrecorded, double idle) {}

  private final Trace trace;
  private final int location;
  private final Scope scope;
  private final boolean mainThread;
  private final Map<CallPath, Account> accounts = new LinkedHashMap<>();
  private long rankWorkTicks;
  private long runtimeTicks;
  private long unrecordedTicks;
  private long idleTicks;

  LocationProfile(Trace trace, int location, Scope scope, Progress progress) {
    this.trace = trace;
    this.location = location;
    this.scope = scope;
    Location definition = trace.walk(location).location();
    mainThread = definition.thread() == 0 && definition.type() == Location.Type.THREAD;
    Workers workers = Workers.of(trace, progress);
    if (mainThread && !RankCoverage.isRecorded(trace, location)) {
      addUnrecorded(scope.startTicks());
      return;
    }
    Map<CallPath, PathTimes.Sums> times = PathTimes.of(trace, location, scope, progress);
    addPaths(times, Waits.of(trace, progress));
    long startTicks = clampToScope(trace.segmentTicks(location, 0));
    long endTicks = clampToScope(trace.segmentTicks(location, trace.walk(location).segments()));
    long absentTicks =
        scope.ticks() - times.values().stream().mapToLong(PathTimes.Sums::exclusiveTicks).sum();
    if (mainThread && workers.isTruncated(definition.rank())) {
      addUnrecorded(endTicks);
      absentTicks -= scope.endTicks() - endTicks;
    }
    idleTicks += startTicks - scope.startTicks();
    getAccount(trace.store().root())
        .spend(
            Optional.of(Overhead.LOSS),
            trace.seconds(Math.max(0, absentTicks)),
            0,
            createScope(scope.startTicks(), startTicks));
    Increments.forEach(
        trace,
        location,
        scope,
        progress,
        (path, counter, amount) -> {
          if (classify(path).isEmpty()) {
            getAccount(path).count(counter, amount);
          }
        });
  }

  Map<CallPath, Account> getAccounts() {
    return accounts;
  }

  Times getTimes() {
    return new Times(
        trace.seconds(rankWorkTicks),
        trace.seconds(runtimeTicks),
        trace.seconds(unrecordedTicks),
        trace.seconds(idleTicks));
  }

  private void addPaths(Map<CallPath, PathTimes.Sums> times, Waits waits) {
    Map<CallPath, Long> unanalysedTicks = waits.getUnanalysed().sumByPath(location, scope);
    Map<CallPath, Long> waitTicks = waits.sumByPath(location, scope);
    // A wait is recorded on its MPI call, and may lie in the regions that this call contains.
    Map<CallPath, Long> analysedTicksByCall = new HashMap<>();
    times.forEach((path, sums) ->
        analysedTicksByCall.merge(
            CallType.getEnclosingCall(trace, path),
            sums.exclusiveTicks() - unanalysedTicks.getOrDefault(path, 0L),
            Long::sum));
    RankWork rankWork = RankWork.of(trace, trace.rank(location));
    times.forEach((path, sums) -> {
      long unanalysed = Math.min(sums.exclusiveTicks(), unanalysedTicks.getOrDefault(path, 0L));
      long analysed = sums.exclusiveTicks() - unanalysed;
      CallPath call = CallType.getEnclosingCall(trace, path);
      double waitFraction =
          (double) waitTicks.getOrDefault(call, 0L)
              / Math.max(1, analysedTicksByCall.getOrDefault(call, 0L));
      Account account = getAccount(path);
      account.spend(
          classify(path),
          trace.seconds(analysed),
          trace.seconds(waitFraction * analysed),
          sums.longest());
      account.spend(Optional.of(Overhead.UNANALYSED), trace.seconds(unanalysed), 0, sums.longest());
      account.call(sums.calls());
      Category category = trace.definitions().region(call.region()).category();
      boolean idle = path.depth() > 0 && classify(path).equals(Optional.of(Overhead.LOSS));
      rankWorkTicks += rankWork.includes(path) ? sums.exclusiveTicks() : 0;
      idleTicks += idle && !rankWork.hybrid() ? sums.exclusiveTicks() : 0;
      runtimeTicks += category == Category.RUNTIME && !idle ? sums.exclusiveTicks() : 0;
      unrecordedTicks += category == Category.UNANALYSED ? sums.exclusiveTicks() : 0;
    });
  }

  private void addUnrecorded(long fromTicks) {
    if (fromTicks < scope.endTicks()) {
      unrecordedTicks += scope.endTicks() - fromTicks;
      getAccount(trace.store().root().enter(Region.UNRECORDED))
          .spend(
              Optional.of(Overhead.UNANALYSED),
              trace.seconds(scope.endTicks() - fromTicks),
              0,
              createScope(fromTicks, scope.endTicks()));
    }
  }

  /** Only a main thread is known to work while none of its regions is open. */
  private Optional<Overhead> classify(CallPath path) {
    return path.depth() == 0 && !mainThread ? Optional.of(Overhead.LOSS) : Overhead.of(trace, path);
  }

  private Account getAccount(CallPath path) {
    return accounts.computeIfAbsent(path, _ -> new Account());
  }

  private long clampToScope(long ticks) {
    return Math.clamp(ticks, scope.startTicks(), scope.endTicks());
  }

  private Scope createScope(long startTicks, long endTicks) {
    return new Scope(startTicks, endTicks, RankSet.of(trace.rank(location)));
  }
}
