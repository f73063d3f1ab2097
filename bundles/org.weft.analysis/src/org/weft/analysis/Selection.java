package org.weft.analysis;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Some rows of a table, which are read a column at a time. That is several times as quick as one by
 * one, above all in a young JVM. What is read of a negative row means nothing.
 */
public final class Selection {
  /** The most rows of one batch. */
  static final int BATCH = 1024;

  /** Empty if the rows follow each other; their cells are then copied in one piece. */
  private final int[] rows;

  private final int first;
  private final int size;

  private Selection(int[] rows, int first, int size) {
    this.rows = rows;
    this.first = first;
    this.size = size;
  }

  public static Selection of(int[] rows) {
    int first = rows.length == 0 ? 0 : Math.max(0, rows[0]);
    int run = 0;
    while (run < rows.length && rows[run] == first + run) {
      run++;
    }
    return new Selection(run == rows.length ? IntArrays.EMPTY_ARRAY : rows, first, rows.length);
  }

  /** Cuts a range of rows into selections that fit into the processor's cache. */
  public static List<Selection> batches(int from, int to) {
    return new AbstractList<>() {
      @Override
      public int size() {
        return Math.ceilDiv(to - from, BATCH);
      }

      @Override
      public Selection get(int index) {
        int first = from + index * BATCH;
        return new Selection(IntArrays.EMPTY_ARRAY, first, Math.min(BATCH, to - first));
      }
    };
  }

  /** Cuts any rows so. */
  public static Stream<Selection> batches(int[] rows) {
    return batches(0, rows.length).stream()
        .map(some -> of(Arrays.copyOfRange(rows, some.first, some.first + some.size)));
  }

  public int size() {
    return size;
  }

  public int row(int index) {
    return rows.length == 0 ? first + index : rows[index];
  }

  public int[] ints(Rows table, int column) {
    int[] cells = new int[size];
    if (rows.length == 0) {
      table.getInts(first, column, cells);
    }
    for (int i = 0; i < rows.length; i++) {
      cells[i] = table.getInt(Math.max(0, rows[i]), column);
    }
    return cells;
  }

  public long[] longs(Rows table, int column) {
    long[] cells = new long[size];
    if (rows.length == 0) {
      table.getLongs(first, column, cells);
    }
    for (int i = 0; i < rows.length; i++) {
      cells[i] = table.getLong(Math.max(0, rows[i]), column);
    }
    return cells;
  }

  /** The range that holds each row. */
  int[] ranges(Starts starts) {
    int[] ranges = new int[size];
    int only = onlyRange(starts);
    if (only >= 0) {
      Arrays.fill(ranges, only);
    }
    for (int i = 0; only < 0 && i < size; i++) {
      ranges[i] = starts.rangeOf(Math.max(0, row(i)));
    }
    return ranges;
  }

  /** The range that holds all the rows, or -1. */
  int onlyRange(Starts starts) {
    int range = starts.rangeOf(first);
    int from = starts.first(range);
    int to = starts.first(range + 1);
    for (int row : rows) {
      if (row >= to || row < from && row >= 0) {
        return -1;
      }
    }
    return rows.length > 0 || first + size <= to ? range : -1;
  }
}
