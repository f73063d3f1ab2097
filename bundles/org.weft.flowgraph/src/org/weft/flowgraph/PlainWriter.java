package org.weft.flowgraph;

import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Optional;
import org.weft.flowgraph.internal.Encoder;

/** Writes each block as a {@link PlainBlock} at once, while it is in the processor's cache. */
final class PlainWriter extends SegmentWriter {
  PlainWriter() {
    super(true);
  }

  @Override
  void endBlock(FlowGraph graph) {
    append(graph, 0, events.count, events.plain.write(events, values), 0);
    empty();
  }

  @Override
  Encoded encode(FlowGraph graph) {
    return finish(new Segment(Optional.empty(), true), new Encoder(), 0, 0, IntList.of());
  }
}
