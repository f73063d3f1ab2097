package org.weft.diagnosis.waits;

import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.weft.analysis.Rows;
import org.weft.analysis.Trace;
import org.weft.flowgraph.CallPath;
import org.weft.flowgraph.Events;
import org.weft.flowgraph.Walk;
import org.weft.model.Interner;
import org.weft.model.Region;

/**
 * What each location does when it is not waiting, in mapped memory. A <em>stretch</em> is the time
 * in one call path between two {@link Points}. Running totals at every so many stretches bound the
 * cost of summing any range.
 */
final class Work {
  /** The path of the tracer's flushes. */
  static final int FLUSH = 0;

  /** The path of time before a location's first event, which no stretch has. */
  static final int UNRECORDED = 1;

  /** Stands for the path id of an edge at which {@link Writer#addUntil} stops. */
  static final int NEEDS_CHECK = -1;

  private static final int PATH = 0;
  private static final int TICKS = 4;

  private final Interner<CallPath> paths = new Interner<>();

  private final int[][] pathIdsAt;
  private final int stride;
  private final long[] firsts;
  private final int[] counts;
  private final Rows stretches;
  private final Rows totals;

  /** For each point, the stretch of its location with which it begins. */
  private final Rows marks;

  Work(Trace trace, Points points) {
    Map<int[], Long> distinct = new IdentityHashMap<>();
    paths.id(trace.store().root().enter(Region.FLUSH));
    paths.id(trace.store().root().enter(Region.UNRECORDED));
    pathIdsAt =
        trace
            .store()
            .byGraph(graph ->
                IntStream.range(0, graph.nodes())
                    .map(node -> paths.id(graph.after(node)))
                    .toArray())
            .toArray(int[][]::new);
    stride = Math.max(256, 4 * paths.size());
    firsts = new long[trace.locations() + 1];
    counts = new int[trace.locations()];
    for (int location = 0; location < trace.locations(); location++) {
      Walk walk = trace.walk(location);
      long own =
          1
              + distinct.computeIfAbsent(
                  pathIdsAt[location], ids -> (long) new IntOpenHashSet(ids).size());
      long spans = 1 + points.first(location + 1) - points.first(location);
      firsts[location + 1] = firsts[location] + Math.min(own * spans, walk.events() + spans);
    }
    stretches = Rows.scratch(firsts[trace.locations()], 8);
    totals = Rows.scratch((firsts[trace.locations()] / stride + 1) * paths.size(), 8);
    marks = Rows.scratch(points.limit(), 4);
  }

  int paths() {
    return paths.size();
  }

  CallPath path(int id) {
    return paths.get(id);
  }

  /** The path after a node. */
  int pathId(int location, int node) {
    return pathIdsAt[location][node];
  }

  /** The stretch with which a point begins; none is before the location's first. */
  int start(int point) {
    return point == Points.NONE ? 0 : marks.getInt(point, 0);
  }

  int end(int location) {
    return counts[location];
  }

  /** Adds a range of a location's stretches to a tally, times a factor. */
  void sum(int location, int from, int to, double factor, Tally tally) {
    long first = firsts[location] + from;
    long end = firsts[location] + to;
    if (to - from > 2 * stride) {
      long low = first / stride + 1;
      long high = (end - 1) / stride;
      for (int path = 0; path < paths(); path++) {
        tally.add(
            path,
            factor
                * (totals.getDouble(high * paths() + path, 0)
                    - totals.getDouble(low * paths() + path, 0)));
      }
      sum(first, low * stride, factor, tally);
      first = high * stride;
    }
    sum(first, end, factor, tally);
  }

  Writer writer(int location) {
    return new Writer(location);
  }

  private void sum(long first, long end, double factor, Tally tally) {
    for (long stretch = first; stretch < end; stretch++) {
      tally.add(stretches.getInt(stretch, PATH), factor * stretches.getFloat(stretch, TICKS));
    }
  }

  /** Writes one location's stretches. */
  final class Writer {
    private final int location;
    private final double[] sums = new double[paths()];
    private final Tally span = new Tally(paths());
    private long next;
    private int untilTotal;

    private Writer(int location) {
      this.location = location;
      next = firsts[location];
      untilTotal = (int) (stride - next % stride);
    }

    void add(int path, long ticks) {
      span.add(path, ticks);
    }

    /**
     * Adds the time before each event from one on, until that starts at a limit; returns the first
     * event left.
     */
    int addUntil(long limit, Events events, int from, int[] pathOfEdge) {
      int i = from;
      for (long time = events.ticksBefore(i);
          i < events.count && time < limit && pathOfEdge[events.edges[i]] != NEEDS_CHECK;
          time = events.ticks[i++]) {
        span.add(pathOfEdge[events.edges[i]], events.ticks[i] - time);
      }
      return i;
    }

    void mark(int point) {
      close();
      marks.setInt(point, 0, (int) (next - firsts[location]));
    }

    void finish() {
      close();
      counts[location] = Math.toIntExact(next - firsts[location]);
    }

    private void close() {
      for (int i = 0; i < span.size(); i++) {
        write(span.path(i), (float) span.ticks(i));
      }
      span.clear();
    }

    private void write(int path, float ticks) {
      if (ticks > 0) {
        stretches.setInt(next, PATH, path);
        stretches.setFloat(next++, TICKS, ticks);
        sums[path] += ticks;
        if (--untilTotal == 0) {
          untilTotal = stride;
          MemorySegment.copy(
              sums,
              0,
              totals.memory(),
              ValueLayout.JAVA_DOUBLE,
              next / stride * 8 * paths(),
              sums.length);
        }
      }
    }
  }
}
