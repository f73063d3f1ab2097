package org.weft.analysis;

import org.weft.model.Search;

/**
 * Consecutive ranges of numbers, such as each rank's endpoints; it finds a number's range quickly.
 */
final class Starts {
  private final int[] firsts;
  private final int shift;

  /** The range of every {@code 1 << shift}th number. */
  private final int[] guide;

  /** Takes each range's first number, and then the end of the last. */
  Starts(int[] firsts) {
    this.firsts = firsts;
    shift = 32 - Integer.numberOfLeadingZeros(limit() / (16 * firsts.length + 1024));
    guide = new int[(limit() >> shift) + 2];
    for (int i = 0, range = 0; i < guide.length; i++) {
      while (range + 2 < firsts.length && firsts[range + 1] <= (long) i << shift) {
        range++;
      }
      guide[i] = range;
    }
  }

  int first(int range) {
    return firsts[range];
  }

  /** The end of the last range. */
  int limit() {
    return firsts[firsts.length - 1];
  }

  int rangeOf(int number) {
    int low = guide[number >> shift];
    int high = guide[(number >> shift) + 1];
    return low == high ? low : search(number, low, high);
  }

  private int search(int number, int low, int high) {
    return Search.first(low, high, range -> firsts[range + 1] > number);
  }
}
