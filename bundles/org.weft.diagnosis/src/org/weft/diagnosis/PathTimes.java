package org.weft.diagnosis;

import it.unimi.dsi.fastutil.longs.LongList;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.weft.analysis.Flushes;
import org.weft.analysis.RankSet;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.flowgraph.CallPath;
import org.weft.flowgraph.FlowGraph;
import org.weft.model.Kind;
import org.weft.model.Parallel;
import org.weft.model.Progress;
import org.weft.model.Region;

/**
 * The calls and the exclusive time of each call path in a scope. A call that the scope cuts is
 * clipped.
 */
public final class PathTimes {
  /** The sums of one call path, or of one name. */
  public static final class Sums {
    long calls;
    long exclusiveTicks;
    long inclusiveTicks;
    private long longestTicks = -1;
    private long longestEnd;
    private int longestRank;

    void add(Sums other) {
      calls += other.calls;
      exclusiveTicks += other.exclusiveTicks;
      if (other.longestTicks > longestTicks
          || other.longestTicks == longestTicks && other.longestRank < longestRank) {
        longestTicks = other.longestTicks;
        longestEnd = other.longestEnd;
        longestRank = other.longestRank;
      }
    }

    public long calls() {
      return calls;
    }

    public long exclusiveTicks() {
      return exclusiveTicks;
    }

    /** The longest stretch in the region itself. */
    public Scope longest() {
      return new Scope(longestEnd - Math.max(0, longestTicks), longestEnd, RankSet.of(longestRank));
    }

    private void spend(long ticks, long end) {
      exclusiveTicks += ticks;
      if (ticks > longestTicks) {
        longestTicks = ticks;
        longestEnd = end;
      }
    }
  }

  private PathTimes() {}

  /** Measures the ranks in parallel, and hands over one at a time. */
  static void forEachRank(
      Trace trace, Scope scope, Progress progress, ObjIntConsumer<Map<CallPath, Sums>> visitor) {
    int[] ranks = scope.ranks().stream().toArray();

    progress.begin("Profiling", trace.store().events());
    Parallel.run(
        ranks.length,
        i -> {
          Map<CallPath, Sums> byPath = new LinkedHashMap<>();
          for (int location = trace.firstLocation(ranks[i]);
              location < trace.firstLocation(ranks[i] + 1);
              location++) {
            of(trace, location, scope, progress)
                .forEach((path, sums) -> byPath.computeIfAbsent(path, _ -> new Sums()).add(sums));
          }
          synchronized (ranks) {
            visitor.accept(byPath, ranks[i]);
          }
        });
  }

  /** Measures one location. */
  public static Map<CallPath, Sums> of(Trace trace, int location, Scope scope, Progress progress) {
    Map<CallPath, Sums> byPath = new LinkedHashMap<>();
    measure(
        trace,
        location,
        scope,
        Flushes.of(trace).of(location),
        progress,
        path -> byPath.computeIfAbsent(path, _ -> new Sums()));
    byPath.values().removeIf(sums -> sums.calls == 0 && sums.exclusiveTicks == 0);
    byPath.values().forEach(sums -> sums.longestRank = trace.rank(location));
    return byPath;
  }

  private static void measure(
      Trace trace,
      int location,
      Scope scope,
      LongList flushes,
      Progress progress,
      Function<CallPath, Sums> sumsOf) {
    FlowGraph graph = trace.walk(location).graph();
    Sums[] after =
        IntStream.range(0, graph.nodes())
            .mapToObj(node -> sumsOf.apply(graph.after(node)))
            .toArray(Sums[]::new);
    int[] enters =
        IntStream.range(0, graph.nodes())
            .map(node -> graph.kind(node) == Kind.ENTER ? 1 : 0)
            .toArray();
    long first = scope.startTicks();
    long last = scope.endTicks();
    for (int i = 0; i < flushes.size(); i += 2) {
      long end = Math.min(last, flushes.getLong(i + 1));
      if (end > Math.max(first, flushes.getLong(i))) {
        Sums sums = sumsOf.apply(trace.store().root().enter(Region.FLUSH));
        sums.calls++;
        sums.spend(end - Math.max(first, flushes.getLong(i)), end);
      }
    }
    scope.forEachBlock(
        trace,
        location,
        progress,
        events -> {
          long time = events.startTicks;
          for (int i = 0; i < events.count && time <= last; time = events.ticks[i++]) {
            long next = events.ticks[i];
            if (next < first) {
              continue;
            }
            int from = graph.from(events.edges[i]);
            for (CallPath open = graph.after(from);
                time < first && open.depth() > 0;
                open = open.parent()) {
              sumsOf.apply(open).calls++;
            }
            long start = time > first ? time : first;
            long end = next < last ? next : last;
            after[from].spend(
                end - start - (flushes.isEmpty() ? 0 : Flushes.overlap(flushes, start, end)), end);
            int to = graph.to(events.edges[i]);
            after[to].calls += next <= last ? enters[to] : 0;
          }
        });
  }
}
