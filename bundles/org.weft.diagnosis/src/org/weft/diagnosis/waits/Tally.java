package org.weft.diagnosis.waits;

/** Sums by call path, which cost only as much to read and to clear as there are paths in use. */
final class Tally {
  private final double[] sums;
  private final boolean[] used;
  private final int[] paths;
  private int size;

  Tally(int paths) {
    sums = new double[paths];
    used = new boolean[paths];
    this.paths = new int[paths];
  }

  void add(int path, double ticks) {
    if (!used[path]) {
      used[path] = true;
      paths[size++] = path;
    }
    sums[path] += ticks;
  }

  int size() {
    return size;
  }

  int path(int index) {
    return paths[index];
  }

  double ticks(int index) {
    return sums[paths[index]];
  }

  void clear() {
    while (size > 0) {
      sums[paths[--size]] = 0;
      used[paths[size]] = false;
    }
  }
}
