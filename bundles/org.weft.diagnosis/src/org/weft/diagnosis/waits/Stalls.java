package org.weft.diagnosis.waits;

import it.unimi.dsi.fastutil.ints.IntHeapPriorityQueue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.weft.analysis.RankSet;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.model.Parallel;
import org.weft.model.Progress;

/** The few moments at which one rank holds others up for far longer than they otherwise wait. */
public record Stalls(List<Scope> causes) {
  private static final int MOST = 4;
  private static final int LEAST_WAITS = 32;
  private static final int FACTOR = 8;

  public static Stalls of(Trace trace, Progress progress) {
    return trace.derived(Stalls.class, () -> find(Waits.of(trace, progress), progress));
  }

  private static Stalls find(Waits waits, Progress progress) {
    List<Integer> longest =
        Parallel.map(waits.trace.locations(), location -> outstanding(waits, location, progress))
            .stream()
            .flatMap(IntStream::boxed)
            .sorted(Comparator.comparingLong(wait -> -waits.ticks(wait)))
            .toList();
    List<Integer> apart = new ArrayList<>();
    for (int wait : longest) {
      if (apart.size() < MOST
          && apart.stream()
              .noneMatch(other ->
                  waits.fromTicks(wait) < waits.untilTicks(other)
                      && waits.fromTicks(other) < waits.untilTicks(wait))) {
        apart.add(wait);
      }
    }
    return new Stalls(apart.stream().map(wait -> place(waits, origin(waits, wait))).toList());
  }

  /** The awaited rank, for as long as it is waited for. */
  private static Scope place(Waits waits, int wait) {
    return new Scope(
        waits.fromTicks(wait), waits.untilTicks(wait), RankSet.of(waits.causeRank(wait)));
  }

  /** A location's longest waits, where they dwarf the next. */
  private static IntStream outstanding(Waits waits, int location, Progress progress) {
    progress.advance(0);
    if (waits.end(location) - waits.first(location) < LEAST_WAITS) {
      return IntStream.empty();
    }
    IntHeapPriorityQueue top =
        new IntHeapPriorityQueue((a, b) -> Long.compare(waits.ticks(a), waits.ticks(b)));
    long least = 0;
    for (int wait = waits.first(location); wait < waits.end(location); wait++) {
      if (waits.ticks(wait) > least
          && waits.state(wait) != State.WAIT_AT_INIT
          && waits.state(wait) != State.WAIT_AT_FINALIZE) {
        top.enqueue(wait);
        least = top.size() > MOST ? waits.ticks(top.dequeueInt()) : 0;
      }
    }
    long limit = FACTOR * least;
    return IntStream.generate(top::dequeueInt)
        .limit(top.size())
        .filter(wait -> waits.ticks(wait) > limit);
  }

  /** Goes back for as long as the awaited rank has itself spent most of that time waiting. */
  private static int origin(Waits waits, int last) {
    int wait = last;
    for (int hops = 0; hops < waits.trace.locations(); hops++) {
      long half = waits.ticks(last) / 2;
      OptionalInt earlier =
          IntStream.range(
                  waits.intervals().firstCauseWait(wait), waits.intervals().endCauseWait(wait))
              .filter(other -> waits.ticks(other) > half)
              .max();
      if (earlier.isEmpty()) {
        break;
      }
      wait = earlier.getAsInt();
    }
    return wait;
  }
}
