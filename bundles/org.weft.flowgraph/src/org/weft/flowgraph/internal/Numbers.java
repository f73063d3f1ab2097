package org.weft.flowgraph.internal;

import java.util.Arrays;
import java.util.Objects;

/** Codes 64-bit numbers, learning their lengths and their two leading bits per context. */
public final class Numbers {
  private static final int LEADING = 64;
  private static final int STATES = LEADING + 64 * 4;

  private final Coder coder;
  private final int[] states;

  public Numbers(Coder coder, int contexts) {
    this.coder = coder;
    states = new int[contexts * STATES];
  }

  /** Forgets what it has learned. */
  void reset() {
    Arrays.fill(states, 0);
  }

  public long unsigned(int context, long value) {
    int base = context * STATES;
    if (coder.bit(states, base, value == 0)) {
      return 0;
    }
    int below = tree(base, 63 - Long.numberOfLeadingZeros(value), 6) - 64;
    int rest = Math.max(0, below - 2);
    return (long) tree(base + LEADING + 4 * below, value >>> rest, below - rest) << rest
        | coder.raw(value, rest);
  }

  public long signed(int context, long value) {
    return fromZigzag(unsigned(context, toZigzag(value)));
  }

  /** Codes a number that must not pass a limit, so that it may size an array. */
  public int bounded(int context, int value, int limit) {
    return (int) Objects.checkIndex(unsigned(context, value), limit + 1L);
  }

  /** Codes 32 bits that have no pattern. */
  public int word(int value) {
    return (int) coder.raw(value, 32);
  }

  static long toZigzag(long value) {
    return value << 1 ^ value >> 63;
  }

  static long fromZigzag(long value) {
    return value >>> 1 ^ -(value & 1);
  }

  static int length(long value) {
    return 64 - Long.numberOfLeadingZeros(value);
  }

  /** Codes the low bits of a value and returns them behind a leading one. */
  private int tree(int base, long value, int bits) {
    int node = 1;
    for (int bit = bits - 1; bit >= 0; bit--) {
      node = 2 * node + (coder.bit(states, base + node, (value >>> bit & 1) != 0) ? 1 : 0);
    }
    return node;
  }
}
