package org.weft.flowgraph;

import it.unimi.dsi.fastutil.bytes.ByteArrays;
import it.unimi.dsi.fastutil.chars.CharArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;

/**
 * Codes blocks without a model, which makes them ten times as large and as quick. Each event's edge
 * and duration and then each value takes two bytes; what does not fit follows in eight.
 */
final class PlainBlock {
  private static final char WIDE = 0xFFFF;

  private char[] cells = CharArrays.EMPTY_ARRAY;
  private long[] wide = LongArrays.EMPTY_ARRAY;
  private int nextWide;

  /** Takes events and the count of their values; the bytes last until the next. */
  ByteBuffer write(Events events, int values) {
    int count = 2 * events.count + values;
    reserve(count, count);
    putEvents(events.edges, events.ticks, events.count, events.startTicks);
    putValues(events.values, 2 * events.count, count);
    int length = 4 + 2 * count + 8 * nextWide;
    events.coded = ByteArrays.grow(events.coded, length);
    ByteBuffer bytes = ByteBuffer.wrap(events.coded, 0, length).order(ByteOrder.LITTLE_ENDIAN);
    bytes.putInt(count).asCharBuffer().put(cells, 0, count);
    bytes.position(4 + 2 * count).asLongBuffer().put(wide, 0, nextWide);
    return bytes;
  }

  /** Fills events whose count and start are set. */
  void read(byte[] content, int length, Events into) {
    ByteBuffer bytes = ByteBuffer.wrap(content, 0, length).order(ByteOrder.LITTLE_ENDIAN);
    int count = Objects.checkIndex(bytes.getInt(), length / 2);
    int wideCount = (bytes.remaining() - 2 * count) / 8;
    reserve(count, wideCount);
    bytes.asCharBuffer().get(cells, 0, count);
    bytes.position(4 + 2 * count).asLongBuffer().get(wide, 0, wideCount);
    into.values = LongArrays.grow(into.values, count - 2 * into.count);
    getEvents(into.edges, into.ticks, into.count, into.startTicks);
    getValues(into.values, 2 * into.count, count);
  }

  private void reserve(int count, int wideCount) {
    cells = CharArrays.grow(cells, count);
    wide = LongArrays.grow(wide, wideCount);
    nextWide = 0;
  }

  private void putEvents(int[] edges, long[] ticks, int count, long startTicks) {
    long time = startTicks;
    for (int i = 0; i < count; time = ticks[i++]) {
      cells[2 * i] = cell(edges[i]);
      cells[2 * i + 1] = cell(ticks[i] - time);
    }
  }

  private void putValues(long[] values, int fromCell, int toCell) {
    for (int cell = fromCell; cell < toCell; cell++) {
      cells[cell] = cell(values[cell - fromCell]);
    }
  }

  private void getEvents(int[] edges, long[] ticks, int count, long startTicks) {
    long time = startTicks;
    for (int i = 0; i < count; i++) {
      edges[i] = (int) number(cells[2 * i]);
      ticks[i] = time += number(cells[2 * i + 1]);
    }
  }

  private void getValues(long[] values, int fromCell, int toCell) {
    for (int cell = fromCell; cell < toCell; cell++) {
      values[cell - fromCell] = number(cells[cell]);
    }
  }

  private char cell(long number) {
    if (Long.compareUnsigned(number, WIDE) < 0) {
      return (char) number;
    }
    wide[nextWide++] = number;
    return WIDE;
  }

  private long number(char cell) {
    return cell == WIDE ? wide[nextWide++] : cell;
  }
}
