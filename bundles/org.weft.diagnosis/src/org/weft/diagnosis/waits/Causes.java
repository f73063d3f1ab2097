package org.weft.diagnosis.waits;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.weft.analysis.Rows;
import org.weft.analysis.Scope;
import org.weft.flowgraph.CallPath;
import org.weft.model.Progress;

/**
 * Charges waiting to the work that caused it. Since two locations were last in step, the awaited
 * one spent more time in some call paths, and waited itself; each gets its share, and the share of
 * its own waits is passed on to their causes. So waits are visited from the last to the first.
 */
public final class Causes {
  /** The waiting that one call path on one rank is to blame for. */
  public static final class Cost {
    private final int rank;
    private final CallPath path;
    private double direct;
    private double propagated;
    private double other;
    private double worstTicks;
    private int worst;

    private Cost(int rank, CallPath path) {
      this.rank = rank;
      this.path = path;
    }

    public int rank() {
      return rank;
    }

    public CallPath path() {
      return path;
    }

    /** The waiting of those who wait for this rank, in the states that Scalasca charges. */
    public double directTicks() {
      return direct;
    }

    /** The waiting of those who then wait for them, in the same states. */
    public double propagatedTicks() {
      return propagated;
    }

    /** Both, in all other states but the wait at {@code MPI_Init}. */
    public double otherTicks() {
      return other;
    }

    public double ticks() {
      return direct + propagated + other;
    }

    /** The wait through which it costs the most. */
    public int worst() {
      return worst;
    }

    public double worstTicks() {
      return worstTicks;
    }
  }

  /** What later waits pass on per tick of waiting, as its change from the next wait to this one. */
  private static final int CLASSIC = 0;

  private static final int OTHER = 8;

  /** How many waits have still to pass on to a range that ends with this one. */
  private static final int PENDING = 16;

  private final Waits waits;
  private final Intervals intervals;
  private final Scope scope;
  private final IntPredicate locationFilter;
  private final Rows rows;
  private final Tally tally;
  private final int[] next;
  private final double[] passed;
  private final IntArrayList ready = new IntArrayList();
  private final Long2ObjectMap<Cost> costs = new Long2ObjectOpenHashMap<>();

  private Causes(Waits waits, Scope scope, IntPredicate locationFilter, Progress progress) {
    this.locationFilter = locationFilter;
    this.waits = waits;
    this.scope = scope;
    intervals = waits.intervals();
    rows = Rows.scratch(waits.getCapacity(), 20);
    tally = new Tally(waits.work.paths());
    next =
        IntStream.range(0, waits.trace.locations())
            .map(location -> waits.end(location) - 1)
            .toArray();
    passed = new double[2 * next.length];
    waits.forEach(Scope.whole(waits.trace), wait -> announce(wait, 1));
    progress.begin("Finding the causes", waits.getCapacity());
    IntStream.range(0, next.length).forEach(ready::push);

    drain(progress);
    // Only wrong clocks make waits wait for each other; the circle is then broken anywhere.
    for (int location = 0; location < next.length; location++) {
      while (next[location] >= waits.first(location)) {
        rows.setInt(next[location], PENDING, 0);
        ready.push(location);
        drain(progress);
      }
    }
  }

  /**
   * The causes of the waiting in a scope, which may lie before it and on other ranks; the worst
   * first.
   */
  public static List<Cost> of(Waits waits, Scope scope, Progress progress) {
    return of(waits, scope, _ -> true, progress);
  }

  /** The same for the waiting on only the locations that {@code locationFilter} accepts. */
  static List<Cost> of(Waits waits, Scope scope, IntPredicate locationFilter, Progress progress) {
    return new Causes(waits, scope, locationFilter, progress)
        .costs.values().stream()
            .sorted(
                Comparator.comparingDouble((Cost cost) -> -cost.ticks())
                    .thenComparingInt(Cost::worst))
            .toList();
  }

  private void drain(Progress progress) {
    int visited = 0;
    while (!ready.isEmpty()) {
      int location = ready.popInt();
      while (next[location] >= waits.first(location) && rows.getInt(next[location], PENDING) <= 0) {
        visit(location, next[location]--);
        if (++visited % 4096 == 0) {
          progress.advance(4096);
        }
      }
    }
  }

  private void announce(int wait, int change) {
    int last = intervals.endCauseWait(wait) - 1;
    if (last >= intervals.firstCauseWait(wait)) {
      rows.setInt(last, PENDING, rows.getInt(last, PENDING) + change);
      if (change < 0 && next[waits.location(last)] == last && rows.getInt(last, PENDING) == 0) {
        ready.push(waits.location(last));
      }
    }
  }

  private void visit(int location, int wait) {
    passed[2 * location] += rows.getDouble(wait, CLASSIC);
    passed[2 * location + 1] += rows.getDouble(wait, OTHER);
    long own =
        waits.state(wait) != State.WAIT_AT_INIT
                && scope.ranks().contains(waits.rank(wait))
                && locationFilter.test(location)
            ? waits.ticksIn(wait, scope)
            : 0;
    boolean classic = waits.state(wait).isClassic();
    double propagated = Math.max(0, passed[2 * location]) * waits.ticks(wait);
    double other = Math.max(0, passed[2 * location + 1]) * waits.ticks(wait) + (classic ? 0 : own);
    if (own + propagated + other >= 0.01) {
      charge(wait, classic ? own : 0, propagated, other);
    }
    announce(wait, -1);
  }

  private void charge(int wait, double direct, double propagated, double other) {
    Work work = waits.work;
    int awaited = waits.causeLocation(wait);
    int first = intervals.firstCauseWait(wait);
    int end = intervals.endCauseWait(wait);
    boolean propagates = end > first && end - 1 <= next[awaited];
    double awaitedWaitTicks = propagates ? waits.sumTicks(awaited, first, end) : 0;
    double all = awaitedWaitTicks + tallyDelay(wait, -1);
    boolean sinceStart = intervals.causeStart(wait) == Points.NONE;
    if (!sinceStart && 2 * all < waits.ticks(wait)) {
      // Work between polls can cancel most of the delay; the awaited side's work then explains it.
      all = awaitedWaitTicks + tallyDelay(wait, 0);
    }
    if (all == 0 || sinceStart && all < waits.ticks(wait)) {
      // A rank that started late has done too little to explain the whole wait.
      tally.add(Work.UNRECORDED, waits.ticks(wait) - all);
      all = waits.ticks(wait);
    }
    int rank = waits.trace.rank(awaited);
    for (int i = 0; i < tally.size(); i++) {
      double share = tally.ticks(i) / all;
      if (share > 0) {
        CallPath path = work.path(tally.path(i));
        Cost cost =
            costs.computeIfAbsent((long) rank << 32 | tally.path(i), _ -> new Cost(rank, path));
        cost.direct += share * direct;
        cost.propagated += share * propagated;
        cost.other += share * other;
        if (share * (direct + propagated + other) > cost.worstTicks) {
          cost.worstTicks = share * (direct + propagated + other);
          cost.worst = wait;
        }
      }
    }
    if (propagates) {
      pass(awaited, first, end, CLASSIC, (direct + propagated) / all);
      pass(awaited, first, end, OTHER, other / all);
    }
  }

  /**
   * Tallies the awaited location's work since the two were in step, plus {@code waitingSideFactor}
   * times the waiting location's, and returns the sum of the positive entries.
   */
  private double tallyDelay(int wait, double waitingSideFactor) {
    Work work = waits.work;
    tally.clear();
    work.sum(
        waits.causeLocation(wait),
        work.start(intervals.causeStart(wait)),
        work.start(waits.cause(wait)),
        1,
        tally);
    work.sum(
        waits.location(wait),
        work.start(intervals.ownStart(wait)),
        work.start(waits.point(wait)),
        waitingSideFactor,
        tally);
    double ticks = 0;
    for (int i = 0; i < tally.size(); i++) {
      ticks += Math.max(0, tally.ticks(i));
    }
    return ticks;
  }

  private void pass(int location, int first, int end, int column, double perTick) {
    rows.addDouble(end - 1, column, perTick);
    if (first > waits.first(location)) {
      rows.addDouble(first - 1, column, -perTick);
    }
  }
}
