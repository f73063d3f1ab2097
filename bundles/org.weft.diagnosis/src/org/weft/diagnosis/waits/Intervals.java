package org.weft.diagnosis.waits;

import it.unimi.dsi.fastutil.ints.Int2LongLinkedOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2LongMap;
import it.unimi.dsi.fastutil.ints.Int2LongOpenHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.weft.analysis.Collectives;
import org.weft.analysis.Operations;
import org.weft.analysis.RankSet;
import org.weft.analysis.Rows;
import org.weft.analysis.Scope;
import org.weft.model.Parallel;

/**
 * For each wait, when the two locations were last in step: where one waited for the other, or both
 * were in a collective that waits for all. What they did since then explains the wait.
 */
final class Intervals {
  /** The points that began the interval, on the waiting side and on the awaited. */
  private static final int OWN_START = 0;

  private static final int CAUSE_START = 4;

  /** The range of the awaited location's own waits in its interval. */
  private static final int FIRST_WAIT = 8;

  private static final int END_WAIT = 12;
  private static final int NEXT_OF_CAUSE = 16;

  private final Waits waits;
  private final Operations operations;
  private final Collectives collectives;
  private final Rows rows;
  private final Map<Integer, Optional<RankSet>> members = new ConcurrentHashMap<>();

  Intervals(Waits waits, Collectives collectives) {
    this.waits = waits;
    this.collectives = collectives;
    operations = waits.operations;
    rows = Rows.scratch(waits.getCapacity(), 20);
    Rows caused = Rows.scratch(waits.points.limit(), 4);
    waits.forEach(
        Scope.whole(waits.trace),
        wait -> {
          rows.setInt(wait, NEXT_OF_CAUSE, caused.getInt(waits.cause(wait), 0) - 1);
          caused.setInt(waits.cause(wait), 0, wait + 1);
        });
    Parallel.run(waits.trace.locations(), location -> follow(location, caused));
  }

  int ownStart(int wait) {
    return rows.getInt(wait, OWN_START);
  }

  int causeStart(int wait) {
    return rows.getInt(wait, CAUSE_START);
  }

  int firstCauseWait(int wait) {
    return rows.getInt(wait, FIRST_WAIT);
  }

  int endCauseWait(int wait) {
    return rows.getInt(wait, END_WAIT);
  }

  Scope causeScope(int wait) {
    int location = waits.causeLocation(wait);
    int start = causeStart(wait);
    long from =
        start == Points.NONE
            ? waits.trace.segmentTicks(location, 0)
            : operations.enterTicks(waits.points.operation(start));
    int before = firstCauseWait(wait) - 1;
    long to = waits.causeTicks(wait);
    return new Scope(
        Math.min(
            to, before < waits.first(location) ? from : Math.max(from, waits.untilTicks(before))),
        to,
        RankSet.of(waits.causeRank(wait)));
  }

  /** A point, and the first wait after the moment in it at which two were in step. */
  private static long moment(int point, int nextWait) {
    return (long) point << 32 | nextWait;
  }

  private void follow(int location, Rows caused) {
    Int2LongMap byLocation = new Int2LongOpenHashMap();
    byLocation.defaultReturnValue(moment(Points.NONE, waits.first(location)));
    Int2LongLinkedOpenHashMap byCommunicator = new Int2LongLinkedOpenHashMap();
    int nextWait = waits.first(location);
    for (int point = waits.points.first(location);
        point < waits.points.first(location + 1);
        point++) {
      int firstWait = nextWait;
      for (; nextWait < waits.end(location) && waits.point(nextWait) == point; nextWait++) {
        rows.setInt(
            nextWait,
            OWN_START,
            (int) (latest(waits.causeLocation(nextWait), byLocation, byCommunicator) >> 32));
      }
      for (int wait = caused.getInt(point, 0) - 1;
          wait >= 0;
          wait = rows.getInt(wait, NEXT_OF_CAUSE)) {
        long start = latest(waits.location(wait), byLocation, byCommunicator);
        rows.setInt(wait, CAUSE_START, (int) (start >> 32));
        rows.setInt(wait, FIRST_WAIT, (int) start);
        rows.setInt(wait, END_WAIT, firstWait);
      }
      for (int wait = caused.getInt(point, 0) - 1;
          wait >= 0;
          wait = rows.getInt(wait, NEXT_OF_CAUSE)) {
        byLocation.put(waits.location(wait), moment(point, firstWait));
      }
      for (int wait = firstWait; wait < nextWait; wait++) {
        byLocation.put(waits.causeLocation(wait), moment(point, wait + 1));
      }
      int share = operations.collective(waits.points.operation(point));
      if (share != Operations.NONE && aligns(share)) {
        byCommunicator.putAndMoveToFirst(
            collectives.communicatorId(share), moment(point, nextWait));
      }
    }
  }

  /** Whether a collective puts its members in step; if so, they are noted. */
  private boolean aligns(int share) {
    boolean aligns =
        collectives.start(share) == collectives.done(share)
            && CollectiveWaitDetector.getState(collectives, share)
                .filter(State::alignsAll)
                .isPresent();
    if (aligns) {
      members.computeIfAbsent(
          collectives.communicatorId(share),
          _ ->
              collectives
                  .communicator(share)
                  .map(own ->
                      RankSet.of(
                          IntStream.concat(own.group().intStream(), own.remote().intStream())
                              .filter(rank -> rank >= 0)
                              .toArray())));
    }
    return aligns;
  }

  private long latest(int other, Int2LongMap byLocation, Int2LongLinkedOpenHashMap byCommunicator) {
    long point = byLocation.get(other);
    if (!byCommunicator.isEmpty() && byCommunicator.get(byCommunicator.firstIntKey()) > point) {
      for (Int2LongMap.Entry last : byCommunicator.int2LongEntrySet()) {
        if (last.getLongValue() <= point
            || members
                .getOrDefault(last.getIntKey(), Optional.empty())
                .map(ranks -> ranks.contains(waits.trace.rank(other)))
                .orElse(true)) {
          return Math.max(point, last.getLongValue());
        }
      }
    }
    return point;
  }
}
