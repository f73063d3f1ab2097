package org.weft.diagnosis.waits;

import java.util.Comparator;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.weft.analysis.Collectives;
import org.weft.analysis.Operations;
import org.weft.analysis.Rows;
import org.weft.analysis.Trace;
import org.weft.model.Progress;
import org.weft.model.Search;

/**
 * The chain of work that sets the run's length. It is walked back from the last to enter {@code
 * MPI_Finalize}, and at each wait it goes on at the cause. Its <em>legs</em> are numbered in the
 * order of time.
 */
public final class CriticalPath {
  private static final int START = 0;
  private static final int END = 8;
  private static final int LOCATION = 16;
  private static final int FIRST_STRETCH = 20;
  private static final int END_STRETCH = 24;

  private final Waits waits;
  private final Rows rows;
  private int legs;

  private CriticalPath(Waits waits, Collectives collectives) {
    this.waits = waits;
    Trace trace = waits.trace;
    Operations operations = waits.operations;
    rows = Rows.scratch(waits.getCapacity() + 1L, 28);
    IntToLongFunction lastTicks =
        location ->
            trace.walk(location).segments() == 0
                ? Long.MIN_VALUE
                : trace.segmentTicks(location, trace.walk(location).segments());
    Optional<Integer> finalize =
        collectives
            .starts(Collectives.FINALIZE)
            .boxed()
            .max(Comparator.comparingLong(operations::enterTicks));
    int location =
        finalize
            .map(operations::location)
            .orElseGet(() ->
                IntStream.range(0, trace.locations())
                    .boxed()
                    .max(Comparator.comparingLong(lastTicks::applyAsLong))
                    .orElse(0));
    int[] unvisited = IntStream.range(0, trace.locations()).map(waits::end).toArray();
    long endTicks =
        finalize.map(operations::enterTicks).orElse(Math.max(0, lastTicks.applyAsLong(location)));
    for (int endStretch =
            finalize.map(waits.points::of).map(waits.work::start).orElse(waits.work.end(location));
        ; ) {
      int wait = unvisited[location] - 1;
      while (wait >= waits.first(location) && !isOnPath(wait)) {
        wait--;
      }
      boolean first = wait < waits.first(location);
      add(
          location,
          Math.min(
              endTicks,
              first ? Math.max(0, trace.segmentTicks(location, 0)) : waits.untilTicks(wait)),
          endTicks,
          first ? 0 : waits.work.start(waits.point(wait)),
          endStretch);
      if (first) {
        return;
      }
      unvisited[location] = wait;
      location = waits.causeLocation(wait);
      unvisited[location] = Math.min(unvisited[location], waits.intervals().endCauseWait(wait));
      endTicks = Math.min(endTicks, waits.causeTicks(wait));
      endStretch = waits.work.start(waits.cause(wait));
    }
  }

  public static CriticalPath of(Trace trace, Progress progress) {
    return trace.derived(
        CriticalPath.class,
        () -> new CriticalPath(Waits.of(trace, progress), trace.messages(progress).collectives()));
  }

  public int legs() {
    return legs;
  }

  /** The first leg that ends after a time. */
  public int legAfter(long ticks) {
    return Search.first(0, legs, leg -> endTicks(leg) > ticks);
  }

  public long startTicks(int leg) {
    return rows.getLong(legs - 1 - leg, START);
  }

  public long endTicks(int leg) {
    return rows.getLong(legs - 1 - leg, END);
  }

  public int location(int leg) {
    return rows.getInt(legs - 1 - leg, LOCATION);
  }

  /** Adds a leg's work to a tally. */
  void sum(int leg, Tally tally) {
    waits.work.sum(
        location(leg),
        rows.getInt(legs - 1 - leg, FIRST_STRETCH),
        rows.getInt(legs - 1 - leg, END_STRETCH),
        1,
        tally);
  }

  /**
   * Polling between longer stretches of work has not held its rank up. The path also stays on its
   * location at the states whose cause is only inferred from the times, as Scalasca's does.
   */
  private boolean isOnPath(int wait) {
    return switch (waits.state(wait)) {
      case WAIT_IN_ROOTED_COLLECTIVE, FURTHER_LATE_RECEIVER, MISSING_PROGRESS -> false;
      default -> 2 * waits.ticks(wait) >= waits.untilTicks(wait) - waits.fromTicks(wait);
    };
  }

  private void add(int location, long startTicks, long endTicks, int firstStretch, int endStretch) {
    rows.setLong(legs, START, startTicks);
    rows.setLong(legs, END, endTicks);
    rows.setInt(legs, LOCATION, location);
    rows.setInt(legs, FIRST_STRETCH, firstStretch);
    rows.setInt(legs++, END_STRETCH, endStretch);
  }
}
