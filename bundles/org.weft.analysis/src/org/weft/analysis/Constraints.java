package org.weft.analysis;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Comparator;
import java.util.Queue;
import java.util.concurrent.PriorityBlockingQueue;
import org.weft.model.Parallel;
import org.weft.model.Progress;

/**
 * Moves each event that still comes before its cause forward, as a controlled logical clock does.
 * After one pass to find them, the work follows the count of moves and not that of events.
 */
final class Constraints {
  /** Gives a rank's recorded time as it stands. */
  interface Times {
    long of(int rank, long ticks);
  }

  private record Violation(long wantedTicks, int rank, long ticks) {}

  private final Trace trace;
  private final Messages messages;
  private final Correction[] corrections;
  private final Queue<Violation> violations =
      new PriorityBlockingQueue<>(
          16,
          Comparator.comparingLong(Violation::wantedTicks)
              .thenComparingInt(Violation::rank)
              .thenComparingLong(Violation::ticks));
  private long moved;
  private long largestMoveTicks;

  /** Takes the recorded trace. */
  Constraints(Trace trace, Messages messages, Correction[] corrections) {
    this.trace = trace;
    this.messages = messages;
    this.corrections = corrections;
  }

  /**
   * No share ends before the last starts; {@code implied} also gets what ties each to the first
   * share.
   */
  static void ofCollective(
      Messages messages,
      int instance,
      Times times,
      ClockRepair.Order order,
      ClockRepair.Order implied) {
    Collectives collectives = messages.collectives();
    Operations operations = messages.operations();
    int[] shares =
        collectives.synchronises(instance) ? collectives.shares(instance) : IntArrays.EMPTY_ARRAY;
    if (shares.length > 1 && collectives.agree(shares)) {
      int last = Operations.NONE;
      long latest = Long.MIN_VALUE;
      for (int share : shares) {
        int start = collectives.start(share);
        long ticks = times.of(operations.rank(start), operations.enterTicks(start));
        last = ticks > latest ? start : last;
        latest = Math.max(latest, ticks);
      }
      for (int share : shares) {
        require(operations, last, collectives.done(share), order);
        require(operations, collectives.start(share), collectives.done(instance), implied);
        require(operations, collectives.start(instance), collectives.done(share), implied);
      }
    }
  }

  long moved() {
    return moved;
  }

  long largestMoveTicks() {
    return largestMoveTicks;
  }

  /**
   * Says whether it succeeded. Messages that wait for each other in a circle would move on for
   * ever.
   */
  boolean enforce(Progress progress) {
    Parallel.run(
        trace.ranks(), rank -> Arrivals.forEach(messages, rank, some -> check(rank, some)));
    messages.collectives().instances().forEach(this::check);
    long budget = 100_000 + 16L * messages.operations().limit();
    while (!violations.isEmpty() && budget-- > 0) {
      progress.advance(0);
      Violation next = violations.remove();
      long move = next.wantedTicks - corrections[next.rank].apply(next.ticks);
      if (move > 0 && next.wantedTicks <= 2 * trace.endTicks()) {
        moved++;
        largestMoveTicks = Math.max(largestMoveTicks, move);
        budget -=
            recheck(
                next.rank, next.ticks, corrections[next.rank].jump(next.ticks, next.wantedTicks));
      } else if (move > 0) {
        return false;
      }
    }
    return violations.isEmpty();
  }

  private static void require(Operations operations, int start, int done, ClockRepair.Order order) {
    order.require(
        operations.rank(start),
        operations.enterTicks(start),
        operations.rank(done),
        operations.leaveTicks(done));
  }

  /** Checks what depends on a rank's events in a range, and returns how many there were. */
  private long recheck(int rank, long fromTicks, long toTicks) {
    long work = 0;
    for (int send = messages.firstAt(rank, fromTicks);
        send < messages.first(rank + 1) && messages.ticks(send) <= toTicks;
        send++, work++) {
      if (messages.isSend(send) && messages.partner(send) != Messages.UNMATCHED) {
        check(
            rank,
            messages.ticks(send),
            messages.peer(send),
            messages.ticks(messages.partner(send)));
      }
    }
    Operations operations = messages.operations();
    for (int location = trace.firstLocation(rank);
        location < trace.firstLocation(rank + 1);
        location++) {
      for (int operation = operations.firstAt(location, fromTicks);
          operation < operations.end(location) && operations.enterTicks(operation) <= toTicks;
          operation++) {
        int share = operations.collective(operation);
        if (share != Operations.NONE
            && operations.enterTicks(operation) >= fromTicks
            && messages.collectives().synchronises(share)) {
          check(messages.collectives().instance(share));
          work++;
        }
      }
    }
    return work;
  }

  private void check(int rank, Arrivals some) {

    some.forEachBackward(
        Correction.apply(corrections, some.senders(), some.sent().clone()),
        corrections[rank].apply(some.received().clone(), some.received().length),
        rank,
        this::check);
  }

  private void check(int instance) {
    ofCollective(
        messages,
        instance,
        (rank, ticks) -> corrections[rank].apply(ticks),
        this::check,
        (_, _, _, _) -> {});
  }

  private void check(int earlierRank, long earlierTicks, int laterRank, long laterTicks) {
    long wanted = corrections[earlierRank].apply(earlierTicks);
    if (wanted > corrections[laterRank].apply(laterTicks)) {
      violations.add(new Violation(wanted, laterRank, laterTicks));
    }
  }
}
