package org.weft.model;

import java.util.function.IntPredicate;

/** Binary search in anything that is sorted. */
public final class Search {
  private Search() {}

  /** As {@link #first}, but quicker where the answer lies near the range's start. */
  public static int near(int from, int to, IntPredicate test) {
    int low = from;
    long step = 1;
    for (; low + step < to && !test.test((int) (low + step)); step *= 2) {
      low += (int) step;
    }
    return first(low, (int) Math.min(to, low + step), test);
  }

  /** The first index in a range from which the test holds on, or the range's end. */
  public static int first(int from, int to, IntPredicate test) {
    int low = from;
    for (int high = to; low < high; ) {
      int middle = (low + high) >>> 1;
      if (test.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
