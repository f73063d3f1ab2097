package org.weft.flowgraph.internal;

import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;

/**
 * Many clocks advance in steps of several ticks, and not always a whole number of them: 10.015
 * nanoseconds, say. A duration is then a count of steps, and where the fraction stands says how it
 * was rounded.
 */
final class ClockStep {
  private static final long ONE = 1L << 32;
  private static final int SAMPLES = 2048;
  private static final int CLUSTERS = 32;
  private static final int LEAST_STEP = 3;

  private final long step;
  private final Coder coder;
  private final Numbers misses;
  private final int[] states = new int[2 * 64];
  private long phase = ONE / 2;

  /** Follows a clock whose step is given in units of 2^-32 ticks. */
  ClockStep(long step, Coder coder) {
    this.step = step;
    this.coder = coder;
    misses = new Numbers(coder, 1);
  }

  /** Codes a duration whose count of steps is known. */
  long code(long steps, long ticks) {
    long exact = phase + steps * step;
    long expected = exact >>> 32;
    phase = exact & ONE - 1;
    int toward = phase >= ONE / 2 ? 1 : -1;
    int nearness =
        Math.min(7, Long.numberOfLeadingZeros(toward > 0 ? ONE - 1 - phase : phase) - 33);
    int context = Math.min(7, Numbers.length(steps) + 2 >> 2) * 8 + nearness;
    if (coder.bit(states, context, ticks == expected)) {
      return expected;
    }
    if (coder.bit(states, 64 + context, ticks == expected + toward)) {
      phase = toward > 0 ? 0 : ONE - 1;
      return expected + toward;
    }
    phase = ONE / 2;
    return expected + misses.signed(0, ticks - expected);
  }

  /** The step that a run of times shows, in units of 2^-32 ticks; 0 if there is none. */
  static long detect(long[] ticks, int count) {
    LongArrayList sample = new LongArrayList();
    for (int i = 1; i < count; i += 1 + count / SAMPLES) {
      long duration = ticks[i] - ticks[i - 1];
      if (duration > 0 && duration < Integer.MAX_VALUE) {
        sample.add(duration);
      }
    }
    long[] durations = sample.toLongArray();
    Arrays.sort(durations);
    double guess = spacing(durations);
    return guess < LEAST_STEP ? 0 : Math.round(refine(durations, guess) * ONE);
  }

  /** The usual distance between the shortest durations, where neighbouring values count as one. */
  private static double spacing(long[] durations) {
    DoubleArrayList gaps = new DoubleArrayList();
    double centre = 0;
    for (int start = 0, end = 0; start < durations.length && gaps.size() < CLUSTERS; start = end) {
      double sum = 0;
      for (; end < durations.length && durations[end] <= durations[start] + 1; end++) {
        sum += durations[end];
      }
      gaps.add(sum / (end - start) - centre);
      centre = sum / (end - start);
    }
    double least = gaps.doubleStream().min().orElse(0);
    return gaps.doubleStream().filter(gap -> gap <= least + 1.5).average().orElse(0);
  }

  /** Fits ever longer durations by least squares; 0 if too many lie between the steps. */
  private static double refine(long[] durations, double guess) {
    double step = guess;
    double products = 0;
    double squares = 0;
    double longest = 1;
    int fitting = 0;
    for (long duration : durations) {
      double steps = Math.rint(duration / step);
      if (steps > 0
          && Math.abs(duration - steps * step) <= Math.min(step / 4, 1 + steps / longest)) {
        products += duration * steps;
        squares += steps * steps;
        step = products / squares;
        longest = steps;
        fitting++;
      }
    }
    return fitting >= CLUSTERS && fitting >= 0.8 * durations.length ? step : 0;
  }
}
