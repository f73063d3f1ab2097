package org.weft.flowgraph;

import it.unimi.dsi.fastutil.bytes.ByteArrays;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import org.jspecify.annotations.Nullable;

/** A run of one location's events, in columns. One instance is filled again and again. */
public final class Events {
  /** How many events the columns hold. */
  public int count;

  /** The node of the event before the first, or {@link FlowGraph#START}. */
  public int startNode;

  /** The time of the event before the first, or of the first if there is none. */
  public long startTicks;

  public long[] ticks = LongArrays.EMPTY_ARRAY;

  /** The edge that leads to each event's node. */
  public int[] edges = IntArrays.EMPTY_ARRAY;

  /** The values of all events in a row; each has as many as its signature says. */
  public long[] values = LongArrays.EMPTY_ARRAY;

  /** Its buffers are reused too. */
  final PlainBlock plain = new PlainBlock();

  byte[] coded = ByteArrays.EMPTY_ARRAY;

  /** That of the last block, which the next mostly shares. */
  Store.@Nullable Head head;

  /** The time of the event before one. */
  public long ticksBefore(int index) {
    return index == 0 ? startTicks : ticks[index - 1];
  }

  /** Makes room for this many events and keeps those that are there. */
  void reserve(int capacity) {
    ticks = LongArrays.grow(ticks, capacity);
    edges = IntArrays.grow(edges, capacity);
  }
}
