package org.weft.flowgraph.internal;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;

/**
 * How often the durations of one edge fall into each bucket. Buckets are exact for small values and
 * then keep a fixed number of leading bits; the bits below are written raw.
 */
final class Distribution {
  static final int TOTAL_BITS = 15;

  /** The most leading bits that a bucket keeps after the first. */
  static final int FINEST = 6;

  static final int BUCKETS = 65 - FINEST << FINEST;

  /** The contexts that {@link #code(Numbers, Distribution)} needs. */
  static final int CONTEXTS = 3 + 2 * 4;

  static final Distribution BLANK = new Distribution(0, new int[1], new int[] {1});

  private final int precision;
  private final int[] buckets;
  private final int[] roots;
  private final char[] starts;
  private final char[] guide;
  private final int guideShift;
  private int[] shares = IntArrays.EMPTY_ARRAY;

  /** Takes the buckets in use, ascending, and the square roots of their counts. */
  Distribution(int precision, int[] buckets, int[] roots) {
    this.precision = precision;
    this.buckets = buckets;
    this.roots = roots;
    long total = 0;
    for (int root : roots) {
      total += (long) root * root;
    }
    starts = new char[buckets.length + 1];
    long sum = 0;
    for (int i = 1; i <= buckets.length; i++) {
      sum += (long) roots[i - 1] * roots[i - 1];
      starts[i] = (char) (i + sum * ((1 << TOTAL_BITS) - buckets.length) / total);
    }
    guideShift = TOTAL_BITS - Numbers.length(buckets.length);
    guide = new char[1 << TOTAL_BITS - guideShift];
    for (int slot = 0, index = 0; slot < guide.length; slot++) {
      while (starts[index + 1] <= slot << guideShift) {
        index++;
      }
      guide[slot] = (char) index;
    }
  }

  static int bucketOf(long value, int precision) {
    int shift = shift(value, precision);
    return (shift << precision) + (int) (value >>> shift);
  }

  private static int shift(long value, int precision) {
    return 63 - precision - Long.numberOfLeadingZeros(value | 1L << precision);
  }

  static int rawBits(int bucket, int precision) {
    return Math.max(0, (bucket >> precision) - 1);
  }

  static long least(int bucket, int precision) {
    int shift = rawBits(bucket, precision);
    return (long) (bucket - (shift << precision)) << shift;
  }

  /** Codes the table itself; a reader is given {@link #BLANK}. */
  static Distribution code(Numbers numbers, Distribution given) {
    int precision = numbers.bounded(0, given.precision, FINEST);
    int size = 1 + numbers.bounded(1, given.buckets.length - 1, BUCKETS - 1);
    int[] buckets = Arrays.copyOf(given.buckets, size);
    int[] roots = Arrays.copyOf(given.roots, size);
    for (int i = 0, next = 0, weight = 0; i < size; i++) {
      int gap = numbers.bounded(i == 0 ? 2 : 3 + weight, buckets[i] - next, BUCKETS);
      buckets[i] = next + gap;
      roots[i] =
          1 + numbers.bounded(7 + (i == 0 ? 3 : gap > 1 ? 0 : weight), roots[i] - 1, 1 << 10);
      next = buckets[i] + 1;
      weight = Math.min(3, Numbers.length(roots[i] - 1));
    }
    return given == BLANK ? new Distribution(precision, buckets, roots) : given;
  }

  /** Codes one value. */
  long code(Coder coder, long value) {
    int bucket = coder.bucket(this, bucketOf(value, precision));
    return least(bucket, precision) | coder.raw(value, rawBits(bucket, precision));
  }

  /** As {@link #code(Coder, long)}, into bytes that are reserved; it refuses over 16 raw bits. */
  boolean writeShort(Encoder coder, long value) {
    int bits = shift(value, precision);
    if (bits > 16) {
      return false;
    }
    coder.symbol(shares[bucketOf(value, precision)], value & (1 << bits) - 1, bits);
    return true;
  }

  /** A bucket's start in the high half and its size in the low. */
  int share(int bucket) {
    return shares[bucket];
  }

  /** Makes it fit for writing. */
  Distribution withShares() {
    shares = new int[buckets[buckets.length - 1] + 1];
    for (int i = 0; i < buckets.length; i++) {
      shares[buckets[i]] = starts[i] << 16 | starts[i + 1] - starts[i];
    }
    return this;
  }

  int indexAt(int point) {
    int index = guide[point >>> guideShift];
    while (starts[index + 1] <= point) {
      index++;
    }
    return index;
  }

  int start(int index) {
    return starts[index];
  }

  int bucketAt(int index) {
    return buckets[index];
  }
}
