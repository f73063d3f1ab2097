package org.weft.flowgraph;

import com.google.common.primitives.Bytes;
import it.unimi.dsi.fastutil.chars.CharArrays;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.stream.IntStream;
import org.weft.flowgraph.internal.Encoder;
import org.weft.flowgraph.internal.TimeShares;
import org.weft.flowgraph.internal.WalkModel;

/** Keeps a whole segment, fits its models, and then codes the blocks by them. */
final class ModelWriter extends SegmentWriter {
  private final boolean timed;
  private final Encoder coder = new Encoder();

  /** Where each block's values end. */
  private final IntList blockEnds = new IntArrayList();

  private char[] samples = CharArrays.EMPTY_ARRAY;

  ModelWriter(boolean timed) {
    super(timed);
    this.timed = timed;
  }

  @Override
  void endBlock(FlowGraph graph) {
    blockEnds.add(values);
  }

  @Override
  Encoded encode(FlowGraph graph) {
    Segment.Models models =
        new Segment.Models(
            graph,
            IntStream.range(0, graph.edges()).filter(edge -> census.edges[edge] > 0).toArray());
    Encoder head = new Encoder();
    WalkModel.codeEdges(head, graph, models.usedEdges());
    int parameterBytes = -head.position();
    models.walk().fit(events, slots, blockEnds);
    models.walk().code(head);
    parameterBytes += head.position();
    int timeBytes = -head.position();
    if (timed) {
      samples = CharArrays.grow(samples, events.count, 0);
      models.times().fit(events, census.edges, samples);
      models.times().code(head);
    }
    timeBytes += head.position();
    WalkModel.Writer walk = models.walk().new Writer(coder);
    for (int block = 0; block < blockEnds.size(); block++) {
      int from = block * blockEvents;
      int to = Math.min(events.count, from + blockEvents);
      parameterBytes +=
          walk.write(
              events,
              from,
              to,
              slots,
              block == 0 ? 0 : blockEnds.getInt(block - 1),
              blockEnds.getInt(block));
      byte[] first = coder.finish();
      if (timed) {
        models.times().write(coder, events, from, to);
      }
      byte[] second = coder.finish();
      timeBytes += second.length;
      append(graph, from, to, ByteBuffer.wrap(Bytes.concat(first, second)), second.length);
    }
    blockEnds.clear();
    return finish(
        new Segment(Optional.of(models), timed),
        head,
        parameterBytes,
        timeBytes,
        timed ? IntList.of() : TimeShares.of(events, models.usedEdges()));
  }
}
