package org.weft.flowgraph;

import it.unimi.dsi.fastutil.longs.LongList;

/**
 * The offsets that a trace itself records for one location's clock. As in OTF2, they are
 * interpolated between measurements and extrapolated beyond them, and a single one says nothing.
 */
public final class Clock {
  private final long[] points;
  private final double[] slopes;

  /** Takes pairs of a time and its offset, in the order of time. */
  Clock(LongList measurements) {
    points = measurements.toLongArray();
    slopes = new double[Math.max(0, points.length / 2 - 1)];
    for (int i = 0; i < slopes.length; i++) {
      long span = points[2 * i + 2] - points[2 * i];
      slopes[i] = span == 0 ? 0 : (double) (points[2 * i + 3] - points[2 * i + 1]) / span;
    }
  }

  /** Whether the trace has offsets for this clock. */
  public boolean corrects() {
    return slopes.length > 0;
  }

  /** Turns a recorded time into the time that all locations share. */
  public long correct(long ticks) {
    return corrects() ? correct(ticks, intervalOf(ticks)) : ticks;
  }

  /**
   * Turns a block's recorded times into shared ones since an origin. An event that is then earlier
   * than the one before it takes that one's time.
   */
  public void correct(Events events, long originTicks) {
    long[] ticks = events.ticks;
    long time = events.startTicks = correct(events.startTicks) - originTicks;
    // Nearly every clock has two measurements or none, and so one line.
    boolean straight = slopes.length <= 1;
    long from = corrects() ? points[0] : 0;
    long offset = (corrects() ? points[1] : 0) - originTicks;
    double slope = corrects() ? slopes[0] : 0;
    for (int i = 0, count = events.count; i < count; i++) {
      long shared =
          straight ? along(ticks[i], from, offset, slope) : correct(ticks[i]) - originTicks;
      if (shared > time) {
        time = shared;
      }
      ticks[i] = time;
    }
  }

  private long correct(long ticks, int interval) {
    return along(ticks, points[2 * interval], points[2 * interval + 1], slopes[interval]);
  }

  private static long along(long ticks, long fromTicks, long offsetTicks, double slope) {
    return ticks + offsetTicks + (long) Math.rint(slope * (ticks - fromTicks));
  }

  private int intervalOf(long ticks) {
    int low = 0;
    for (int high = slopes.length - 1; low < high; ) {
      int middle = (low + high) >>> 1;
      if (ticks > points[2 * middle + 2]) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
