package org.weft.analysis;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.stream.IntStream;
import org.weft.model.Search;
import org.weft.model.Spans;

/** Consecutive {@link Slice}s, as pairs of an end time and the slice. */
final class Slices {
  private static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG_UNALIGNED;

  private final LongArrayList pairs;
  private final long startTicks;

  Slices(long startTicks, LongArrayList pairs) {
    this.startTicks = startTicks;
    this.pairs = pairs;
  }

  Slices copy() {
    return new Slices(startTicks, new LongArrayList(pairs));
  }

  /** Some of the pairs that {@link #pairs} gave: those that reach into a range. */
  static Slices within(MemorySegment pairs, long startTicks, long fromTicks, long toTicks) {
    int count = (int) (pairs.byteSize() / 16);
    int first = Search.first(0, count, i -> pairs.get(LONG, 16L * i) >= fromTicks);
    int end =
        Math.min(count, Search.near(first, count, i -> pairs.get(LONG, 16L * i) > toTicks) + 1);
    return new Slices(
        first == 0 ? startTicks : pairs.get(LONG, 16L * first - 16),
        LongArrayList.wrap(pairs.asSlice(16L * first, 16L * (end - first)).toArray(LONG)));
  }

  /** Visits the slices that reach into a range, and returns the end of the last. */
  long visit(long fromTicks, long toTicks, Activity.Visitor visitor) {
    long[] array = pairs.elements();
    int first = Search.first(0, size(), i -> array[2 * i] >= fromTicks);
    long time = first == 0 ? startTicks : array[2 * first - 2];
    for (int i = 2 * first, end = pairs.size(); i < end && time <= toTicks; i += 2) {
      visitor.slice(time, array[i], array[i + 1]);
      time = array[i];
    }
    return time;
  }

  int size() {
    return pairs.size() / 2;
  }

  MemorySegment pairs() {
    return MemorySegment.ofArray(pairs.elements()).asSlice(0, 8L * pairs.size());
  }

  /** The time that {@code count} slices take where they are dense: the first quartile. */
  long denseSpan(int count) {
    int window = 256;
    long[] spans =
        IntStream.range(1, size() / window)
            .mapToLong(i -> pairs.getLong(2 * i * window) - pairs.getLong(2 * (i - 1) * window))
            .sorted()
            .toArray();
    return Math.max(
        1,
        spans.length == 0
            ? (pairs.getLong(pairs.size() - 2) - startTicks) / size() * count
            : spans[spans.length / 4] / window * count);
  }

  /**
   * Merges runs of slices shorter than a width into slices of about that width; longer ones stay.
   */
  Slices merged(long widthTicks) {
    Slices coarse = new Slices(startTicks, new LongArrayList());
    double[] sums = new double[Slice.CATEGORIES];
    long[] open = {startTicks};
    Spans.forEach(
        0, size(), (from, to) -> open[0] = merge(from, to, widthTicks, open[0], sums, coarse));
    long end = pairs.getLong(pairs.size() - 2);
    if (end > open[0]) {
      coarse.add(end, Slice.drain(sums, end - open[0]));
    }
    return coarse;
  }

  /** Takes when the slice that is being summed began, and returns that. */
  private long merge(
      int from, int to, long widthTicks, long openTicks, double[] sums, Slices coarse) {
    long[] array = pairs.elements();
    long open = openTicks;
    long time = from == 0 ? startTicks : array[2 * from - 2];
    for (int i = 2 * from; i < 2 * to; i += 2) {
      long end = array[i];
      if (end - time >= widthTicks) {
        if (time > open) {
          coarse.add(time, Slice.drain(sums, time - open));
        }
        coarse.add(open = end, array[i + 1]);
      } else {
        Slice.addTo(sums, 0, array[i + 1], end - time);
        if (end - open >= widthTicks) {
          coarse.add(end, Slice.drain(sums, end - open));
          open = end;
        }
      }
      time = end;
    }
    return open;
  }

  private void add(long endTicks, long slice) {
    pairs.add(endTicks);
    pairs.add(slice);
  }
}
