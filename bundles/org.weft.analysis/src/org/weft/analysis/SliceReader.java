package org.weft.analysis;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.stream.IntStream;
import org.weft.flowgraph.Events;
import org.weft.flowgraph.FlowGraph;
import org.weft.model.Category;
import org.weft.model.Progress;
import org.weft.model.Signature;

/** Turns blocks of events into {@link Slices}, in buffers that it reuses. */
final class SliceReader {
  private final Trace trace;
  private final Events events = new Events();
  private final LongArrayList pairs = new LongArrayList();

  SliceReader(Trace trace) {
    this.trace = trace;
  }

  /** The slices of a range of a location's blocks; they last until the next. */
  Slices read(int location, int firstBlock, int endBlock, Progress progress) {
    long[] afterNodes = afterNodes(location);
    long startTicks = 0;
    pairs.clear();
    for (int block = firstBlock; block < endBlock; block++) {
      trace.decode(location, block, events);
      startTicks = block == firstBlock ? events.startTicks : startTicks;
      add(trace.walk(location).graph(), afterNodes);
      progress.advance(events.count);
    }
    return new Slices(startTicks, pairs);
  }

  /** The slice that holds from each node's event on. */
  private long[] afterNodes(int location) {
    FlowGraph graph = trace.walk(location).graph();
    // Only a main thread is sure to be running when none of its regions is open.
    long outside =
        trace.walk(location).location().thread() == 0
            ? Slice.of(Category.APPLICATION, Signature.NONE)
            : Slice.IDLE;
    return IntStream.range(0, graph.nodes())
        .mapToObj(graph::after)
        .mapToLong(path ->
            path.depth() == 0
                ? outside
                : Slice.of(trace.definitions().region(path.region()).category(), path.region()))
        .toArray();
  }

  /** Appends the time up to a block's last event; events within one region make one slice. */
  private void add(FlowGraph graph, long[] afterNodes) {
    int size = pairs.size();
    pairs.ensureCapacity(
        size + 2 * events.count > pairs.elements().length ? 2 * (size + events.count) : 0);
    pairs.size(size + 2 * events.count);
    long[] array = pairs.elements();
    for (int i = 0; i < events.count; i++) {
      long slice = afterNodes[graph.from(events.edges[i])];
      size += size > 0 && array[size - 1] == slice ? 0 : 2;
      array[size - 2] = events.ticks[i];
      array[size - 1] = slice;
    }
    pairs.size(size);
  }
}
