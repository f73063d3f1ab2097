package org.weft.diagnosis.waits;

import it.unimi.dsi.fastutil.ints.Int2LongOpenHashMap;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntConsumer;
import org.weft.analysis.Rows;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.flowgraph.CallPath;
import org.weft.model.Search;

/**
 * Disjoint intervals of time with their call paths, in mapped memory. They are indexed by location
 * and then by time, with gaps between locations. Only a part of an interval's length may count.
 */
public class IntervalTable {
  private static final int START = 0;
  private static final int END = 8;

  /** The counted ticks of the location, up to and including this interval. */
  private static final int RUNNING_TOTAL = 16;

  private static final int PATH = 24;
  private static final int LOCATION = 28;
  private static final int ROW_BYTES = 32;

  /** Takes a range of time and the fraction of it that counts. */
  public interface Visitor {
    void visit(long startTicks, long endTicks, double fraction);
  }

  final Trace trace;
  final Work work;
  private final Rows rows;
  private final int[] firsts;
  private final int[] ends;

  /** {@code firsts} holds each location's first index, and then the capacity. */
  IntervalTable(Trace trace, Work work, int[] firsts) {
    this.trace = trace;
    this.work = work;
    this.firsts = firsts;
    ends = firsts.clone();
    rows = Rows.scratch(getCapacity(), ROW_BYTES);
  }

  public final int first(int location) {
    return firsts[location];
  }

  public final int end(int location) {
    return ends[location];
  }

  /** Returns the location's first interval that ends after {@code ticks}. */
  public final int firstAfter(int location, long ticks) {
    return Search.first(first(location), end(location), index -> untilTicks(index) > ticks);
  }

  /** Whether an interval of the location contains {@code ticks}. */
  public final boolean contains(int location, long ticks) {
    int index = firstAfter(location, ticks);
    return index < end(location) && fromTicks(index) <= ticks;
  }

  public final long fromTicks(int index) {
    return rows.getLong(index, START);
  }

  public final long untilTicks(int index) {
    return rows.getLong(index, END);
  }

  /** Returns the ticks that count, which exclude work between polls and the tracer's flushes. */
  public final long ticks(int index) {
    return sumTicks(location(index), index, index + 1);
  }

  /** Returns the part of {@link #ticks} that lies in the range of {@code scope}. */
  public final long ticksIn(int index, Scope scope) {
    long length = untilTicks(index) - fromTicks(index);
    long overlap =
        Math.min(untilTicks(index), scope.endTicks())
            - Math.max(fromTicks(index), scope.startTicks());
    return overlap >= length
        ? ticks(index)
        : overlap <= 0 ? 0 : Math.round((double) ticks(index) * overlap / length);
  }

  public final int location(int index) {
    return rows.getInt(index, LOCATION);
  }

  public final CallPath path(int index) {
    return work.path(pathId(index));
  }

  /** Visits the intervals that overlap {@code scope}. */
  public final void forEach(Scope scope, IntConsumer visitor) {
    for (int location : scope.locations(trace)) {
      forEach(location, scope, visitor);
    }
  }

  /** Visits one location's intervals that overlap the range of {@code scope}. */
  public final void forEach(int location, Scope scope, IntConsumer visitor) {
    for (int index = firstAfter(location, scope.startTicks());
        index < end(location) && fromTicks(index) < scope.endTicks();
        index++) {
      visitor.accept(index);
    }
  }

  /** Visits a location's intervals, merging those within {@code resolutionTicks} of each other. */
  public final void scan(
      int location, long fromTicks, long toTicks, double resolutionTicks, Visitor visitor) {
    for (int index = firstAfter(location, fromTicks), next;
        index < end(location) && fromTicks(index) <= toTicks;
        index = next) {
      long start = fromTicks(index);
      next =
          Search.near(
              index + 1, end(location), later -> untilTicks(later) > start + resolutionTicks);
      long end = untilTicks(next - 1);
      visitor.visit(start, end, (double) sumTicks(location, index, next) / (end - start));
    }
  }

  /** Sums one location's ticks in the range of {@code scope} by call path. */
  public final Map<CallPath, Long> sumByPath(int location, Scope scope) {
    Int2LongOpenHashMap byPathId = new Int2LongOpenHashMap();
    forEach(location, scope, index -> byPathId.addTo(pathId(index), ticksIn(index, scope)));
    Map<CallPath, Long> sums = new HashMap<>();
    byPathId.forEach((pathId, ticks) -> sums.put(work.path(pathId), ticks));
    return sums;
  }

  /** Sums the seconds in {@code scope} by the name of the innermost region. */
  final Map<String, Double> sumSecondsByRegionName(Scope scope) {
    Map<String, Double> sums = new HashMap<>();
    for (int location : scope.locations(trace)) {
      sumByPath(location, scope)
          .forEach(
              (path, ticks) -> sums.merge(trace.name(path), trace.seconds(ticks), Double::sum));
    }
    return sums;
  }

  /** Returns the exclusive upper bound of the indexes. */
  final int getCapacity() {
    return firsts[firsts.length - 1];
  }

  final int pathId(int index) {
    return rows.getInt(index, PATH);
  }

  /** Sums the ticks of the location's intervals from {@code from} to before {@code to}. */
  final long sumTicks(int location, int from, int to) {
    return to <= from
        ? 0
        : rows.getLong(to - 1, RUNNING_TOTAL)
            - (from == first(location) ? 0 : rows.getLong(from - 1, RUNNING_TOTAL));
  }

  /** Appends an interval and returns its index. */
  final int append(int location, int pathId, long fromTicks, long untilTicks, long ticks) {
    int index = ends[location]++;
    rows.setLong(index, START, fromTicks);
    rows.setLong(index, END, untilTicks);
    rows.setLong(index, RUNNING_TOTAL, sumTicks(location, first(location), index) + ticks);
    rows.setInt(index, PATH, pathId);
    rows.setInt(index, LOCATION, location);
    return index;
  }

  /** Extends the last interval if the new one continues it or no row is left; else appends. */
  final void merge(int location, int pathId, long fromTicks, long untilTicks, long ticks) {
    int last = end(location) - 1;
    if (end(location) == first(location + 1)
        || last >= first(location) && pathId(last) == pathId && untilTicks(last) == fromTicks) {
      rows.setLong(last, END, untilTicks);
      rows.setLong(last, RUNNING_TOTAL, rows.getLong(last, RUNNING_TOTAL) + ticks);
    } else {
      append(location, pathId, fromTicks, untilTicks, ticks);
    }
  }
}
