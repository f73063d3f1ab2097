package org.weft.analysis;

import org.weft.model.Category;
import org.weft.model.Signature;

/**
 * What a location did for a while, packed in a {@code long}: either one region throughout, or the
 * share of each {@link Category} in 6 bits. A share that is not zero never rounds to zero. Idle
 * time has no share.
 */
public final class Slice {
  public static final int CATEGORIES = Category.IDLE.ordinal();

  /** A thread with no region open, which has no share in any category. */
  static final long IDLE = 0;

  private static final int SHARE_BITS = 6;
  private static final int FULL = (1 << SHARE_BITS) - 1;

  private Slice() {}

  static long of(Category category, int region) {
    return category == Category.IDLE
        ? IDLE
        : Long.MIN_VALUE | (long) category.ordinal() << 32 | Integer.toUnsignedLong(region);
  }

  /** Packs the time in each category, and clears it. */
  static long drain(double[] ticks, long spanTicks) {
    long slice = 0;
    double scale = FULL / (double) spanTicks;
    for (int category = 0; category < CATEGORIES; category++) {
      if (ticks[category] > 0) {
        slice |=
            Math.max(1, Math.min(FULL, (long) (ticks[category] * scale + 0.5)))
                << SHARE_BITS * category;
        ticks[category] = 0;
      }
    }
    return slice;
  }

  /** Whether the slice is one region throughout. */
  public static boolean isPure(long slice) {
    return slice < 0;
  }

  /** The ordinal of a pure slice's category. */
  public static int category(long slice) {
    return (int) (slice >>> 32) & 0xFF;
  }

  /** A pure slice's region, or {@link Signature#NONE} for code outside all regions. */
  public static int region(long slice) {
    return (int) slice;
  }

  /** Adds {@code weight} times each category's share to the sums that start at {@code offset}. */
  public static void addTo(double[] sums, int offset, long slice, double weight) {
    if (isPure(slice)) {
      sums[offset + category(slice)] += weight;
      return;
    }
    double unit = weight * (1.0 / FULL);
    int at = offset;
    for (long rest = slice; rest != 0; rest >>>= SHARE_BITS) {
      sums[at++] += unit * (int) (rest & FULL);
    }
  }
}
