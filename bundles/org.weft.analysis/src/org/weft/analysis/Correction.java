package org.weft.analysis;

import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import org.weft.model.Search;

/**
 * Turns one rank's recorded times into repaired ones: by an offset, a drift, and jumps forward that
 * each fade away. It never changes the order of two times.
 */
final class Correction {
  /** After a jump, the clock runs this much slower until it has given the jump back. */
  static final double FADE = 0.01;

  private final double drift;
  private long offsetTicks;

  /** A guess at the jump before the next time that is asked for; threads may race. */
  private int guess;

  /**
   * When each jump is made, and the shift that it would have had at time 0. Both ascend, from a
   * jump that is long past to one that never comes.
   */
  private final LongArrayList jumpTicks = LongArrayList.of(Long.MIN_VALUE, Long.MAX_VALUE);

  private final DoubleArrayList reaches =
      DoubleArrayList.of(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

  Correction(long offsetTicks, double drift) {
    this.offsetTicks = offsetTicks;
    this.drift = drift;
  }

  /** Corrects times in place, each by the correction that has its index. */
  static long[] apply(Correction[] all, int[] indices, long[] ticks) {
    for (int i = 0; i < ticks.length; i++) {
      ticks[i] = all[indices[i]].apply(ticks[i]);
    }
    return ticks;
  }

  long apply(long ticks) {
    int jump = guess;
    long[] times = jumpTicks.elements();
    if (times[jump] > ticks || times[jump + 1] <= ticks) {
      guess = jump = jumpBefore(ticks);
    }
    return apply(ticks, reaches.elements()[jump]);
  }

  /** Corrects times in place; it is quickest if they ascend. */
  long[] apply(long[] ticks, int count) {
    for (int i = 0; i < count; ) {
      i = applyAfter(jumpBefore(ticks[i]), ticks, i, count);
    }
    return ticks;
  }

  void move(long ticks) {
    offsetTicks += ticks;
  }

  /** Makes a recorded time come out at a later one, and returns when that has faded. */
  long jump(long ticks, long wantedTicks) {
    double reach = wantedTicks - ticks - offsetTicks - drift * ticks + FADE * ticks;
    int at = jumpBefore(ticks - 1) + 1;
    int end = Search.first(at, reaches.size(), i -> reaches.getDouble(i) > reach);
    jumpTicks.removeElements(at, end);
    reaches.removeElements(at, end);
    jumpTicks.add(at, ticks);
    reaches.add(at, reach);
    guess = at;
    return (long) (reach / FADE) + 1;
  }

  /**
   * Corrects times for as long as they lie between a jump and the next, and returns the first left.
   */
  private int applyAfter(int jump, long[] ticks, int from, int to) {
    long start = jumpTicks.getLong(jump);
    long end = jumpTicks.getLong(jump + 1);
    double reach = reaches.getDouble(jump);
    int i = from;
    do {
      ticks[i] = apply(ticks[i], reach);
    } while (++i < to && ticks[i] >= start && ticks[i] < end);
    return i;
  }

  private long apply(long ticks, double reach) {
    double shift = reach - FADE * ticks;
    return ticks + offsetTicks + (long) Math.floor(drift * ticks + (shift > 0 ? shift : 0) + 0.5);
  }

  /** The last jump at or before a time. */
  private int jumpBefore(long ticks) {
    int found = Arrays.binarySearch(jumpTicks.elements(), 0, jumpTicks.size() - 1, ticks);
    return found >= 0 ? found : -found - 2;
  }
}
