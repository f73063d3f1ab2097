package org.weft.flowgraph;

import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.io.FastByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.weft.flowgraph.internal.Encoder;
import org.weft.model.Spans;

/** Takes the events of one segment and encodes them. One thread reuses it for many locations. */
abstract sealed class SegmentWriter permits PlainWriter, ModelWriter {
  static final int MOST_AT_ONCE = 256;
  private static final int MAX_VALUES = 1 << 21;

  /**
   * A finished segment: a head that ends with its checksum, then the blocks, whose buffer the next
   * segment reuses.
   */
  record Encoded(byte[] head, ByteBuffer blocks, Sizes sizes, IntList shares) {}

  /** What is known of a segment's events without decoding them. */
  static final class Census {
    long startTicks;
    long endTicks;
    int events;
    int values;

    /** The events that are earlier than the one before. */
    int backward;

    /** How often each edge is taken; it may be longer than the graph. */
    int[] edges = IntArrays.EMPTY_ARRAY;
  }

  /** The events that are not encoded yet. */
  final Events events = new Events();

  /** The slot of each of their values. */
  int[] slots = IntArrays.EMPTY_ARRAY;

  int values;
  Census census = new Census();
  final int blockEvents;
  private final FastByteArrayOutputStream blocks = new FastByteArrayOutputStream();
  private final List<Segment.Block> index = new ArrayList<>();

  /** Where the block that is being filled begins. */
  private int blockStart;

  private int firstValue;

  SegmentWriter(boolean timed) {
    blockEvents = Segment.blockEvents(timed);
    events.reserve(1024);
  }

  static SegmentWriter of(Compressor.Mode mode) {
    return mode == Compressor.Mode.CACHE ? new PlainWriter() : new ModelWriter(mode.timed());
  }

  /** Takes the block that was filled last; it may empty the buffer. */
  abstract void endBlock(FlowGraph graph);

  /** Encodes the segment, whose last block has ended. */
  abstract Encoded encode(FlowGraph graph);

  final void start(long ticks) {
    census = new Census();
    census.startTicks = census.endTicks = ticks;
    blocks.reset();
    index.clear();
    empty();
    blockStart = firstValue = 0;
  }

  /** Drops the buffered events. */
  final void empty() {
    events.count = values = 0;
    events.startTicks = census.endTicks;
  }

  /** Adds the values of the next event. */
  final void addValues(long[] given, int firstSlot, int count) {
    if (values + count > slots.length) {
      slots = IntArrays.grow(slots, values + count);
      events.values = Arrays.copyOf(events.values, slots.length);
    }
    // Most have two, for which a loop's preparations cost more than its work.
    events.values[values] = given[0];
    slots[values++] = firstSlot;
    if (count > 1) {
      events.values[values] = given[1];
      slots[values++] = firstSlot + 1;
    }
    for (int i = 2; i < count; i++) {
      events.values[values] = given[i];
      slots[values++] = firstSlot + i;
    }
  }

  /** How many events may be put in before the next {@link #advance}; at least one. */
  final int room() {
    return Math.min(
        MOST_AT_ONCE, Math.min(events.ticks.length, blockStart + blockEvents) - events.count);
  }

  /** Counts the events that were put in, and says whether the segment is full. */
  final boolean advance(int count, FlowGraph graph) {
    events.count += count;
    if (events.count == blockStart + blockEvents) {
      closeBlock(graph);
    }
    if (events.count == events.ticks.length && events.count < Segment.MAX_EVENTS) {
      events.reserve(4 * events.count);
    }
    return census.events == Segment.MAX_EVENTS || census.values + values - firstValue >= MAX_VALUES;
  }

  /** Ends the block that is being filled, if it has any events. */
  final void closeBlock(FlowGraph graph) {
    if (events.count > blockStart) {
      census.edges = IntArrays.grow(census.edges, graph.edges());
      Spans.forEach(blockStart, events.count, this::count);
      census.events += events.count - blockStart;
      census.values += values - firstValue;
      census.endTicks = events.ticks[events.count - 1];
      endBlock(graph);
      blockStart = events.count;
      firstValue = values;
    }
  }

  /** Adds the bytes of a range of the buffered events; those of their times come last. */
  final void append(FlowGraph graph, int from, int to, ByteBuffer bytes, int timeBytes) {
    blocks.write(bytes.array(), 0, bytes.limit());
    index.add(
        new Segment.Block(
            graph.from(events.edges[from]),
            events.ticks[to - 1] - events.ticksBefore(from),
            bytes.limit() - timeBytes,
            timeBytes,
            StoreFile.checksum(bytes.array(), 0, bytes.limit())));
  }

  final Encoded finish(
      Segment segment, Encoder head, int parameterBytes, int timeBytes, IntList shares) {
    segment.blocks.addAll(index);
    segment.codeIndex(head);
    byte[] sealed = StoreFile.seal(head.finish());
    return new Encoded(
        sealed,
        ByteBuffer.wrap(blocks.array, 0, blocks.length),
        new Sizes(
            sealed.length + blocks.length - parameterBytes - timeBytes,
            parameterBytes,
            timeBytes,
            0),
        shares);
  }

  private void count(int from, int to) {
    long[] ticks = events.ticks;
    int[] edges = events.edges;
    int[] counts = census.edges;
    int backward = 0;
    long time = events.ticksBefore(from);
    for (int i = from; i < to; time = ticks[i++]) {
      counts[edges[i]]++;
      backward += ticks[i] < time ? 1 : 0;
    }
    census.backward += backward;
  }
}
