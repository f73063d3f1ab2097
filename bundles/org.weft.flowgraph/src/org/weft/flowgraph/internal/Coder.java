package org.weft.flowgraph.internal;

import java.util.stream.IntStream;

/**
 * One direction of a range coder. Each method takes the value to write and returns the value
 * written or read; a decoder ignores the value that it is given.
 */
public abstract sealed class Coder permits Encoder, Decoder {
  static final long FULL_RANGE = 0xFFFF_FFFFL;
  static final long LEAST_RANGE = 1 << 24;

  private static final int SLOWEST = 62;
  private static final int[] RATES =
      IntStream.rangeClosed(0, SLOWEST).map(n -> 65_536 / (2 * n + 3)).toArray();

  long range = FULL_RANGE;

  /** Codes a yes or no that is learned in {@code states[context]}; a state of 0 knows nothing. */
  final boolean bit(int[] states, int context, boolean value) {
    int state = states[context];
    boolean bit = split((range >>> 16) * chance(state), value);
    states[context] = learned(state, bit);
    return bit;
  }

  /** How likely a state takes a yes to be, in 65,536ths. */
  static int chance(int state) {
    return (state >> 8) + 32_768;
  }

  static int learned(int state, boolean bit) {
    int seen = state & 0xFF;
    int change = ((bit ? 65_504 : 32) - chance(state)) * RATES[seen] >> 15;
    return state + (change << 8) + (seen < SLOWEST ? 1 : 0);
  }

  /** Codes the low bits of a value, all equally likely, the highest 16 first. */
  public final long raw(long value, int bits) {
    return bits <= 16
        ? uniform((int) value & (1 << bits) - 1, bits)
        : raw(value >>> bits - 16, 16) << bits - 16 | raw(value, bits - 16);
  }

  /** Gives yes the first {@code yesRange} of the range. */
  abstract boolean split(long yesRange, boolean value);

  abstract int uniform(int value, int bits);

  /** Codes one of a distribution's buckets. */
  abstract int bucket(Distribution distribution, int bucket);

  /** The bytes that have been written or read. */
  public abstract int position();
}
