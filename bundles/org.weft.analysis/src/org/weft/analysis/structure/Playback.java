package org.weft.analysis.structure;

import java.util.stream.IntStream;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.flowgraph.CallPath;
import org.weft.flowgraph.FlowGraph;
import org.weft.flowgraph.Walk;
import org.weft.flowgraph.loops.Calls;
import org.weft.model.Kind;
import org.weft.model.Progress;

/** One location's events as calls, clipped to a scope. */
record Playback(Trace trace, int location, Scope scope, Progress progress) implements Calls {
  /** Calls that nest deeper count as part of their caller. */
  private static final int DEEPEST = 100;

  @Override
  public void play(Calls.Listener listener) {
    Walk walk = trace.walk(location);
    FlowGraph graph = walk.graph();
    CallPath[] paths =
        IntStream.range(0, graph.nodes())
            .mapToObj(node -> graph.after(node).upTo(DEEPEST))
            .toArray(CallPath[]::new);
    int[] sizeAt =
        IntStream.range(0, graph.nodes())
            .map(node ->
                switch (graph.kind(node)) {
                  case SEND, ISEND, COLLECTIVE_END, ICOLLECTIVE_END, IO_END ->
                      graph.kind(node).fields().indexOf(Kind.Field.BYTES);
                  default -> -1;
                })
            .toArray();
    long first = Math.max(scope.startTicks(), trace.segmentTicks(location, 0));
    long last =
        Math.max(first, Math.min(scope.endTicks(), trace.segmentTicks(location, walk.segments())));
    CallPath[] open = {trace.store().root()};
    listener.enter(open[0], first);
    scope.forEachBlock(
        trace,
        location,
        progress,
        events -> {
          CallPath path = open[0];
          long time = events.startTicks;
          for (int i = 0, value = 0; i < events.count && time <= last; time = events.ticks[i++]) {
            int node = graph.to(events.edges[i]);
            if (time < first && events.ticks[i] >= first) {
              path = move(path, paths[graph.from(events.edges[i])], first, listener);
            }
            if (events.ticks[i] >= first && events.ticks[i] <= last) {
              path = move(path, paths[node], events.ticks[i], listener);
              if (sizeAt[node] >= 0) {
                listener.moved(Math.max(0, events.values[value + sizeAt[node]]));
              }
            }
            value += graph.firstSlot(node + 1) - graph.firstSlot(node);
          }
          open[0] = path;
        });
    move(open[0], trace.store().root(), last, listener);
    listener.leave(last);
  }

  private static CallPath move(CallPath from, CallPath to, long ticks, Calls.Listener listener) {
    if (from != to && from.depth() >= to.depth()) {
      listener.leave(ticks);
      move(from.parent(), to, ticks, listener);
    } else if (from != to) {
      move(from, to.parent(), ticks, listener);
      listener.enter(to, ticks);
    }
    return to;
  }
}
