package org.weft.analysis;

import java.util.Arrays;

/**
 * The middle and the scatter of some durations, by measures that a few extreme ones do not move.
 */
public record Spread(long median, double deviation) {
  /** Takes at least one. The deviation is the median one, scaled to match a standard deviation. */
  public static Spread of(long[] ticks) {
    long median = Arrays.stream(ticks).sorted().toArray()[ticks.length / 2];
    return new Spread(
        median,
        1.4826
            * Arrays.stream(ticks)
                .map(own -> Math.abs(own - median))
                .sorted()
                .toArray()[ticks.length / 2]);
  }

  /** What is past both a multiple of the median and so many deviations stands out. */
  public long limit(double factor, double deviations) {
    return (long) Math.max(factor * median, median + deviations * deviation);
  }
}
