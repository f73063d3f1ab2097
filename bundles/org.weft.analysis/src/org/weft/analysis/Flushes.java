package org.weft.analysis;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.weft.flowgraph.FlowGraph;
import org.weft.model.Kind;
import org.weft.model.Parallel;
import org.weft.model.Progress;
import org.weft.model.Search;

/**
 * When the tracer stopped each location to write its buffer out. That time is not the program's.
 */
public final class Flushes {
  private final List<LongList> bounds;

  private Flushes(Trace trace) {
    bounds = Stream.<LongList>generate(LongArrayList::new).limit(trace.locations()).toList();
    Parallel.run(
        trace.locations(),
        location -> {
          if (trace.store().timed() && trace.walk(location).events(Kind.FLUSH) > 0) {
            find(trace, location, bounds.get(location));
          }
        });
  }

  public static Flushes of(Trace trace) {
    return trace.derived(Flushes.class, () -> new Flushes(trace));
  }

  /** The start and the end of each of a location's flushes. */
  public LongList of(int location) {
    return bounds.get(location);
  }

  /** The parts of the flushes that lie in a scope. */
  public List<Scope> within(Trace trace, Scope scope) {
    List<Scope> found = new ArrayList<>();
    for (int location : scope.locations(trace)) {
      LongList own = of(location);
      for (int i = 0; i < own.size(); i += 2) {
        found.add(
            new Scope(
                Math.max(scope.startTicks(), own.getLong(i)),
                Math.min(scope.endTicks(), own.getLong(i + 1)),
                RankSet.of(trace.rank(location))));
      }
    }
    found.removeIf(flush -> flush.ticks() <= 0);
    return found;
  }

  /** How much of a range a location spent flushing. */
  public static long overlap(LongList bounds, long fromTicks, long toTicks) {
    long sum = 0;
    for (int i =
            bounds.isEmpty()
                ? 0
                : 2
                    * Search.first(
                        0, bounds.size() / 2, k -> bounds.getLong(2 * k + 1) > fromTicks);
        i < bounds.size() && bounds.getLong(i) < toTicks;
        i += 2) {
      sum += Math.min(toTicks, bounds.getLong(i + 1)) - Math.max(fromTicks, bounds.getLong(i));
    }
    return sum;
  }

  private static void find(Trace trace, int location, LongList found) {
    FlowGraph graph = trace.walk(location).graph();
    long last = trace.segmentTicks(location, trace.walk(location).segments());
    Scope.whole(trace)
        .forEachBlock(
            trace,
            location,
            Progress.NONE,
            events -> {
              for (int i = 0, value = 0; i < events.count; i++) {
                int node = graph.to(events.edges[i]);
                if (graph.kind(node) == Kind.FLUSH) {
                  long start =
                      Math.max(
                          events.ticks[i], found.isEmpty() ? 0 : found.getLong(found.size() - 1));
                  found.add(start);
                  found.add(
                      Math.max(
                          start,
                          events.ticks[i]
                              + Math.clamp(events.values[value], 0, last - events.ticks[i])));
                }
                value += graph.signature(node).values();
              }
            });
  }
}
