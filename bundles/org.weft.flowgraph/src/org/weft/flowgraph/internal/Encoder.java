package org.weft.flowgraph.internal;

import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;

/** Writes range-coded bytes. */
public final class Encoder extends Coder {
  /** What is added to the four bytes from each place on; the carries wait until the end. */
  private long[] sums = new long[1024];

  private int length;

  @Override
  boolean split(long yesRange, boolean value) {
    if (value) {
      narrow(0, yesRange);
    } else {
      narrow(yesRange, range - yesRange);
    }
    return value;
  }

  @Override
  int uniform(int value, int bits) {
    long unit = range >>> bits;
    narrow(unit * value, unit);
    return value;
  }

  @Override
  int bucket(Distribution distribution, int bucket) {
    reserve(6);
    symbol(distribution.share(bucket), 0, 0);
    return bucket;
  }

  /** Codes a yes by a state; the caller must {@link #reserve} three bytes. */
  void yes(int state) {
    shrink((range >>> 16) * chance(state));
  }

  /**
   * Codes a {@link Distribution#share} and raw bits; the caller must {@link #reserve} six bytes.
   */
  void symbol(int share, long raw, int bits) {
    long unit = range >>> Distribution.TOTAL_BITS;
    long size = unit * (share & 0xFFFF);
    int shift = shift(size);
    long rawUnit = size << shift >>> bits;
    sums[length += shift >> 3] += (unit * (share >>> 16) << shift) + rawUnit * raw;
    shrink(rawUnit);
  }

  @Override
  public int position() {
    return length;
  }

  /**
   * Ends the stream and begins another. Zeros at its end are left out, since a decoder reads zeros
   * there.
   */
  public byte[] finish() {
    narrow(LEAST_RANGE - 1, range);
    byte[] bytes = new byte[length + 1];
    long carry = 0;
    for (int at = length + 3; at >= 0; at--) {
      carry += at >= 3 ? sums[at - 3] : 0;
      bytes[Math.min(at, length)] = (byte) carry;
      carry >>>= 8;
    }
    int end = length + 1;
    while (end > 0 && bytes[end - 1] == 0) {
      end--;
    }
    Arrays.fill(sums, 0, length + 1, 0);
    length = 0;
    range = FULL_RANGE;
    return end == bytes.length ? bytes : Arrays.copyOf(bytes, end);
  }

  private void narrow(long start, long size) {
    reserve(0);
    sums[length] += start;
    shrink(size);
  }

  void reserve(int bytes) {
    if (length + bytes >= sums.length) {
      sums = LongArrays.grow(sums, 2 * (length + bytes));
    }
  }

  /** Has no branch on whether a byte is full, since that cannot be foreseen. */
  private void shrink(long size) {
    int shift = shift(size);
    range = size << shift;
    length += shift >> 3;
  }

  /** The bits of the bytes that a range of this size settles. */
  private static int shift(long size) {
    return Long.numberOfLeadingZeros(size) & 24;
  }
}
