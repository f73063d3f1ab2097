package org.weft.patterns.internal;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * A grid with a stencil. Cells are numbered with the first dimension running fastest.
 *
 * @param wraps one bit for each dimension that wraps around
 * @param stencil the offsets to a cell's neighbours, each -1, 0 or 1 in each dimension
 */
record Lattice(List<Integer> extents, int wraps, Set<List<Integer>> stencil) {
  private static final Map<List<Integer>, Set<List<Integer>>> REGULAR = new ConcurrentHashMap<>();

  /** The stencil of all offsets that move in at most {@code reach} dimensions at once. */
  static Lattice regular(List<Integer> extents, int wraps, int reach) {
    return new Lattice(
        extents,
        wraps,
        REGULAR.computeIfAbsent(
            List.of(extents.size(), reach),
            _ ->
                Lists.cartesianProduct(Collections.nCopies(extents.size(), List.of(-1, 0, 1)))
                    .stream()
                    .filter(offset -> order(offset) > 0 && order(offset) <= reach)
                    .collect(Collectors.toSet())));
  }

  /** In how many dimensions an offset moves: 1 across a face, 2 across an edge, and so on. */
  static int order(List<Integer> offset) {
    return offset.size() - Collections.frequency(offset, 0);
  }

  boolean wraps(int dimension) {
    return (wraps >> dimension & 1) == 1;
  }

  int cells() {
    return extents.stream().reduce(1, (a, b) -> a * b);
  }

  /** The offset from one cell to another, the short way round where the grid wraps. */
  List<Integer> offset(int from, int to) {
    List<Integer> offset = new ArrayList<>();
    for (int dimension = 0, stride = 1;
        dimension < extents.size();
        stride *= extents.get(dimension++)) {
      int extent = extents.get(dimension);
      int distance = to / stride % extent - from / stride % extent;
      offset.add(
          wraps(dimension) && Math.abs(distance) == extent - 1
              ? -Integer.signum(distance)
              : distance);
    }
    return offset;
  }

  /** A cell's neighbours, ascending. */
  int[] neighbours(int cell) {
    return stencil.stream()
        .mapToInt(offset -> moved(cell, offset))
        .filter(other -> other >= 0)
        .sorted()
        .toArray();
  }

  /** How many pairs of cells are neighbours. */
  long pairs() {
    long ends = 0;
    for (List<Integer> offset : stencil) {
      long cells = 1;
      for (int dimension = 0; dimension < extents.size(); dimension++) {
        cells *= extents.get(dimension) - (offset.get(dimension) == 0 || wraps(dimension) ? 0 : 1);
      }
      ends += cells;
    }
    return ends / 2;
  }

  private int moved(int cell, List<Integer> offset) {
    int moved = 0;
    for (int dimension = 0, stride = 1;
        dimension < extents.size();
        stride *= extents.get(dimension++)) {
      int extent = extents.get(dimension);
      int place = cell / stride % extent + offset.get(dimension);
      if (!wraps(dimension) && (place < 0 || place == extent)) {
        return -1;
      }
      moved += Math.floorMod(place, extent) * stride;
    }
    return moved;
  }
}
