package org.weft.analysis;

import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.IntPredicate;
import org.weft.flowgraph.CallPath;
import org.weft.flowgraph.Events;
import org.weft.flowgraph.FlowGraph;
import org.weft.flowgraph.Walk;
import org.weft.model.Search;

/**
 * The innermost call that a location is in at some time.
 *
 * @param enterTicks empty if the call began too many events ago to look it up at once
 * @param leaveTicks likewise
 */
public record Call(CallPath path, OptionalLong enterTicks, OptionalLong leaveTicks) {
  private static final int SEARCHED_BLOCKS = 8;

  /** Empty before the location's first event and after its last. */
  public static Optional<Call> at(Trace trace, int location, long ticks, int deepest) {
    int block = trace.blockAt(location, ticks + 1);
    if (block == trace.walk(location).blocks() || ticks < trace.segmentTicks(location, 0)) {
      return Optional.empty();
    }
    FlowGraph graph = trace.walk(location).graph();
    Events events = new Events();
    trace.decode(location, block, events);
    int next = Search.first(0, events.count - 1, i -> events.ticks[i] > ticks);
    CallPath path = graph.after(graph.from(events.edges[next])).upTo(deepest);
    return Optional.of(
        new Call(
            path,
            find(
                trace,
                location,
                block,
                next - 1,
                -1,
                node -> graph.before(node).depth() < path.depth()),
            find(
                trace,
                location,
                block,
                next,
                1,
                node -> graph.after(node).depth() < path.depth())));
  }

  private static OptionalLong find(
      Trace trace, int location, int firstBlock, int firstIndex, int step, IntPredicate wanted) {
    Walk walk = trace.walk(location);
    FlowGraph graph = walk.graph();
    Events events = new Events();
    for (int block = firstBlock;
        block >= 0 && block < walk.blocks() && Math.abs(block - firstBlock) < SEARCHED_BLOCKS;
        block += step) {
      trace.decode(location, block, events);
      for (int i = block == firstBlock ? firstIndex : step > 0 ? 0 : events.count - 1;
          i >= 0 && i < events.count;
          i += step) {
        if (wanted.test(graph.to(events.edges[i]))) {
          return OptionalLong.of(events.ticks[i]);
        }
      }
    }
    return OptionalLong.empty();
  }
}
