package org.weft.analysis;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.function.IntConsumer;

/**
 * A table in mapped memory. A column is known by its offset in a row, but lies in one piece, so
 * that a pass reads only the columns that it uses.
 *
 * @param capacity the count of rows
 */
public record Rows(MemorySegment memory, long capacity) {
  private static final byte[] ZEROS = new byte[1 << 14];

  /** Zeroed rows in the cache's folder, which last for as long as they are reachable. */
  public static Rows scratch(long count, int rowBytes) {
    return new Rows(Cache.scratch(count * rowBytes, Arena.ofAuto()), count);
  }

  public byte getByte(long row, int column) {
    return memory.get(ValueLayout.JAVA_BYTE, column * capacity + row);
  }

  /** Visits the rows of a range whose byte is not 0. */
  public void forEachNonZero(int from, int to, int column, IntConsumer visitor) {
    byte[] cells = new byte[Math.min(ZEROS.length, to - from)];
    for (int first = from, count; first < to; first += count) {
      count = Math.min(cells.length, to - first);
      MemorySegment.copy(memory, ValueLayout.JAVA_BYTE, column * capacity + first, cells, 0, count);
      for (int i = 0, gap;
          (gap = Arrays.mismatch(cells, i, count, ZEROS, i, count)) >= 0;
          i += gap + 1) {
        visitor.accept(first + i + gap);
      }
    }
  }

  public int getInt(long row, int column) {
    return memory.get(ValueLayout.JAVA_INT_UNALIGNED, column * capacity + 4 * row);
  }

  public long getLong(long row, int column) {
    return memory.get(ValueLayout.JAVA_LONG_UNALIGNED, column * capacity + 8 * row);
  }

  /** Fills an array with the cells from a row on. */
  void getInts(int first, int column, int[] cells) {
    MemorySegment.copy(
        memory,
        ValueLayout.JAVA_INT_UNALIGNED,
        column * capacity + 4L * first,
        cells,
        0,
        cells.length);
  }

  void getLongs(int first, int column, long[] cells) {
    MemorySegment.copy(
        memory,
        ValueLayout.JAVA_LONG_UNALIGNED,
        column * capacity + 8L * first,
        cells,
        0,
        cells.length);
  }

  public float getFloat(long row, int column) {
    return Float.intBitsToFloat(getInt(row, column));
  }

  public double getDouble(long row, int column) {
    return Double.longBitsToDouble(getLong(row, column));
  }

  public void setByte(long row, int column, byte value) {
    memory.set(ValueLayout.JAVA_BYTE, column * capacity + row, value);
  }

  public void setInt(long row, int column, int value) {
    memory.set(ValueLayout.JAVA_INT_UNALIGNED, column * capacity + 4 * row, value);
  }

  public void setLong(long row, int column, long value) {
    memory.set(ValueLayout.JAVA_LONG_UNALIGNED, column * capacity + 8 * row, value);
  }

  /** Sets a count of rows from the first on. */
  public void setInts(int first, int column, int[] cells, int count) {
    MemorySegment.copy(
        cells, 0, memory, ValueLayout.JAVA_INT_UNALIGNED, column * capacity + 4L * first, count);
  }

  /** As {@link #setInts}. */
  public void setLongs(int first, int column, long[] cells, int count) {
    MemorySegment.copy(
        cells, 0, memory, ValueLayout.JAVA_LONG_UNALIGNED, column * capacity + 8L * first, count);
  }

  public void setFloat(long row, int column, float value) {
    setInt(row, column, Float.floatToRawIntBits(value));
  }

  public void addDouble(long row, int column, double value) {
    setLong(row, column, Double.doubleToRawLongBits(getDouble(row, column) + value));
  }
}
