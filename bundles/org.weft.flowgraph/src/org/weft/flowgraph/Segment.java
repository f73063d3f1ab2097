package org.weft.flowgraph;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.weft.flowgraph.internal.Coder;
import org.weft.flowgraph.internal.Decoder;
import org.weft.flowgraph.internal.Numbers;
import org.weft.flowgraph.internal.TimeModel;
import org.weft.flowgraph.internal.WalkModel;

/**
 * Up to a million events of one location that share their coding tables. Its head holds those
 * tables and an index of its blocks, each of which then decodes alone.
 */
final class Segment {
  static final int MAX_EVENTS = 1 << 20;

  /** What a block needs of the events before it, and where its two streams lie. */
  record Block(int startNode, long spanTicks, int walkBytes, int timeBytes, int checksum) {}

  /** The tables by which the blocks of all but a cached segment are coded. */
  record Models(int[] usedEdges, WalkModel walk, TimeModel times) {
    Models(FlowGraph graph, int[] usedEdges) {
      this(usedEdges, new WalkModel(graph, usedEdges), new TimeModel(graph, usedEdges));
    }
  }

  final Optional<Models> models;
  final List<Block> blocks = new ArrayList<>();
  private final boolean timed;

  Segment(Optional<Models> models, boolean timed) {
    this.models = models;
    this.timed = timed;
  }

  /** Without times there is nothing to seek by, and one long block compresses better. */
  static int blockEvents(boolean timed) {
    return timed ? 4096 : MAX_EVENTS;
  }

  static int blocks(int events, boolean timed) {
    return Math.ceilDiv(events, blockEvents(timed));
  }

  static Segment read(byte[] head, FlowGraph graph, int events, Compressor.Mode mode) {
    Decoder coder = new Decoder(head, 0, head.length);
    boolean timed = mode.timed();
    Segment segment =
        new Segment(
            mode == Compressor.Mode.CACHE
                ? Optional.empty()
                : Optional.of(
                    new Models(graph, WalkModel.codeEdges(coder, graph, IntArrays.EMPTY_ARRAY))),
            timed);
    segment.models.ifPresent(models -> {
      models.walk.code(coder);
      if (timed) {
        models.times.code(coder);
      }
    });
    segment.blocks.addAll(Collections.nCopies(blocks(events, timed), new Block(0, 0, 0, 0, 0)));
    segment.codeIndex(coder);
    return segment;
  }

  void codeIndex(Coder coder) {
    if (models.isEmpty()) {
      blocks.replaceAll(block ->
          new Block(
              (int) coder.raw(block.startNode, 32),
              coder.raw(block.spanTicks, 64),
              (int) coder.raw(block.walkBytes, 32),
              0,
              (int) coder.raw(block.checksum, 32)));
      return;
    }
    Numbers numbers = new Numbers(coder, 4);
    blocks.replaceAll(block ->
        new Block(
            numbers.bounded(0, block.startNode, FlowGraph.MAX_EDGES),
            timed ? numbers.unsigned(1, block.spanTicks) : 0,
            numbers.bounded(2, block.walkBytes, 1 << 28),
            timed ? numbers.bounded(3, block.timeBytes, 1 << 28) : 0,
            numbers.word(block.checksum)));
  }
}
