package org.weft.analysis;

import com.google.common.collect.SetMultimap;
import com.google.common.collect.TreeMultimap;
import com.google.common.primitives.Longs;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Estimates offsets and drifts from the fact that nothing arrives before it is sent. The quickest
 * messages each way between two clocks bound their difference; the clocks are then placed one by
 * one, the most tightly bound first, and one that fits as it is stays.
 */
final class ClockBounds {
  private static final int PERIODS = 16;
  private static final int MOST_SENDERS = 64;
  private static final double MOST_DRIFT = 1e-3;

  /** What must be added to a clock. */
  record Line(double offsetTicks, double drift) {
    static final Line NONE = new Line(0, 0);

    double at(double ticks) {
      return offsetTicks + drift * ticks;
    }
  }

  /** In each period of the run, the shortest time from one clock's send to another's receive. */
  private record Quickest(long[] ticks, long[] latency) {
    long least() {
      return Longs.min(latency);
    }
  }

  private record Point(double ticks, double offset) {}

  private record Candidate(int clock, double roundTrip) {}

  private final long periodTicks;

  /** By receiving clock, then by sending clock. */
  private final List<Int2ObjectMap<Quickest>> quickest;

  ClockBounds(int clocks, long endTicks) {
    periodTicks = endTicks / PERIODS + 1;
    quickest =
        Stream.<Int2ObjectMap<Quickest>>generate(Int2ObjectOpenHashMap::new).limit(clocks).toList();
  }

  /**
   * Notes that one clock's time is no later than another's. Only one thread may write to a
   * receiver.
   */
  void add(int sender, long sendTicks, int receiver, long receiveTicks) {
    Int2ObjectMap<Quickest> senders = quickest.get(receiver);
    Quickest own = senders.get(sender);
    if (own == null) {
      if (sender == receiver || senders.size() == MOST_SENDERS) {
        return;
      }
      own = new Quickest(new long[PERIODS], new long[PERIODS]);
      Arrays.fill(own.latency, Long.MAX_VALUE);
      senders.put(sender, own);
    }
    int period = Math.clamp(receiveTicks / periodTicks, 0, PERIODS - 1);
    if (receiveTicks - sendTicks < own.latency[period]) {
      own.latency[period] = receiveTicks - sendTicks;
      own.ticks[period] = receiveTicks;
    }
  }

  /**
   * As {@link #add}. Few messages are quicker than all before them, and the rest need no look at
   * the tables.
   */
  void addAll(Arrivals some, int[] clockOf, int receiver) {
    int[] senders = some.senders();
    int[] known = new int[MOST_SENDERS];
    long[] least = new long[MOST_SENDERS];
    for (int i = 0; i < senders.length; ) {
      long periodEnd = (some.received()[i] / periodTicks + 1) * periodTicks;
      Arrays.fill(known, -1);
      do {
        add(clockOf[senders[i]], some.sent()[i], receiver, some.received()[i]);
        known[senders[i] % MOST_SENDERS] = senders[i];
        least[senders[i] % MOST_SENDERS] = some.received()[i] - some.sent()[i];
        i = nextQuicker(some, i + 1, periodEnd, known, least);
      } while (i < senders.length && some.received()[i] < periodEnd);
    }
  }

  private static int nextQuicker(
      Arrivals some, int from, long endTicks, int[] known, long[] least) {
    int i = from;
    for (; i < some.senders().length; i++) {
      int slot = some.senders()[i] & MOST_SENDERS - 1;
      long received = some.received()[i];
      if (received >= endTicks
          || known[slot] != some.senders()[i]
          || received - some.sent()[i] < least[slot]) {
        break;
      }
    }
    return i;
  }

  /** Each clock's line, so that the median clock stays as it is. */
  List<Line> solve() {
    SetMultimap<Integer, Integer> neighbours = TreeMultimap.create();
    IntStream.range(0, quickest.size())
        .forEach(receiver ->
            quickest
                .get(receiver)
                .keySet()
                .forEach(sender -> {
                  neighbours.put(receiver, sender);
                  neighbours.put(sender, receiver);
                }));
    SortedMap<Integer, Line> placed = new TreeMap<>();
    Queue<Candidate> queue =
        new PriorityQueue<>(
            Comparator.comparingDouble(Candidate::roundTrip).thenComparingInt(Candidate::clock));
    IntStream.range(0, quickest.size())
        .forEach(clock -> queue.add(new Candidate(clock, Double.POSITIVE_INFINITY)));
    while (!queue.isEmpty()) {
      int clock = queue.remove().clock;
      if (!placed.containsKey(clock)) {
        placed.put(
            clock,
            fit(
                points(clock, placed, neighbours.get(clock), true),
                points(clock, placed, neighbours.get(clock), false)));
        neighbours
            .get(clock)
            .forEach(other ->
                queue.add(new Candidate(other, least(clock, other) + least(other, clock))));
      }
    }
    Line median =
        placed.values().stream()
            .sorted(Comparator.comparingDouble(line -> line.at(periodTicks * (PERIODS / 2.0))))
            .toList()
            .get((placed.size() - 1) / 2);
    Line base =
        2 * Collections.frequency(placed.values(), Line.NONE) >= placed.size() ? Line.NONE : median;
    return placed.values().stream()
        .map(line -> new Line(line.offsetTicks - base.offsetTicks, line.drift - base.drift))
        .toList();
  }

  private double least(int sender, int receiver) {
    return quickest.get(receiver).containsKey(sender)
        ? quickest.get(receiver).get(sender).least()
        : Long.MAX_VALUE;
  }

  /** The lower bounds on a clock's line that those placed already give, or the upper ones. */
  private List<Point> points(
      int clock, Map<Integer, Line> placed, Set<Integer> others, boolean lower) {
    List<Point> points = new ArrayList<>();
    for (int other : others) {
      Line line = placed.get(other);
      Quickest own = quickest.get(lower ? clock : other).get(lower ? other : clock);
      for (int period = 0; line != null && own != null && period < PERIODS; period++) {
        if (own.latency[period] < Long.MAX_VALUE) {
          points.add(
              new Point(
                  own.ticks[period],
                  line.at(own.ticks[period])
                      + (lower ? -own.latency[period] : own.latency[period])));
        }
      }
    }
    return points;
  }

  /**
   * A drift is assumed only if no offset fits; bounds that are far apart say less than the nearer
   * one.
   */
  private static Line fit(List<Point> lower, List<Point> upper) {
    DoubleUnaryOperator low =
        drift ->
            lower.stream()
                .mapToDouble(point -> point.offset - drift * point.ticks)
                .max()
                .orElse(Double.NEGATIVE_INFINITY);
    DoubleUnaryOperator high =
        drift ->
            upper.stream()
                .mapToDouble(point -> point.offset - drift * point.ticks)
                .min()
                .orElse(Double.POSITIVE_INFINITY);
    DoubleUnaryOperator room = drift -> high.applyAsDouble(drift) - low.applyAsDouble(drift);
    double drift = room.applyAsDouble(0) < 0 ? peak(room) : 0;
    double from = low.applyAsDouble(drift);
    double to = high.applyAsDouble(drift);
    double nearest = from > to ? 0 : Math.clamp(0, from, to);
    return new Line(
        drift != 0 || from > to || to - from < 2 * Math.abs(nearest)
            ? (from + to) / 2
            : nearest + 0.0,
        drift);
  }

  /** Where a concave function is highest, or 0 if that is at an unlikely drift. */
  private static double peak(DoubleUnaryOperator function) {
    double left = -MOST_DRIFT;
    double right = MOST_DRIFT;
    for (int round = 0; round < 50; round++) {
      double third = (right - left) / 3;
      if (function.applyAsDouble(left + third) < function.applyAsDouble(right - third)) {
        left += third;
      } else {
        right -= third;
      }
    }
    return Math.abs(left) < 0.99 * MOST_DRIFT ? left : 0;
  }
}
