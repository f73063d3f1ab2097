package org.weft.patterns.internal;

import it.unimi.dsi.fastutil.ints.IntLinkedOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.IntStream;

/**
 * Finds a numbering under which one connected graph equals another, by backtracking. Grids are
 * rigid: once a few ranks are placed the rest follow, so the search is cut off at a multiple of
 * their size.
 */
final class Embedding {
  private static final int TRIES_PER_RANK = 200;
  private static final int LEAST_TRIES = 200_000;

  private final int[][] ranks;
  private final int[][] cells;
  private final int[] cellOf;
  private final int[] rankAt;

  private Embedding(int[][] ranks, int[][] cells) {
    this.ranks = ranks;
    this.cells = cells;
    cellOf = new int[ranks.length];
    rankAt = new int[ranks.length];
    Arrays.fill(cellOf, -1);
    Arrays.fill(rankAt, -1);
  }

  /** Each rank's cell, given the ascending neighbours of each rank and of each cell. */
  static Optional<int[]> find(int[][] ranks, int[][] cells) {
    return Arrays.equals(degrees(ranks), degrees(cells))
        ? new Embedding(ranks, cells).search()
        : Optional.empty();
  }

  private static int[] degrees(int[][] graph) {
    return Arrays.stream(graph).mapToInt(own -> own.length).sorted().toArray();
  }

  /**
   * Fills the cells in an order that closes squares early; cell 0 is a corner, and all corners are
   * alike.
   */
  private Optional<int[]> search() {
    int[] order = order();
    int[] tried = new int[order.length];
    int[] first =
        IntStream.range(0, ranks.length)
            .filter(rank -> ranks[rank].length == cells[0].length)
            .limit(1)
            .toArray();
    int depth = 0;
    for (long tries = LEAST_TRIES + (long) TRIES_PER_RANK * ranks.length;
        depth >= 0 && depth < order.length && tries > 0;
        tries--) {
      int cell = order[depth];
      if (rankAt[cell] >= 0) {
        cellOf[rankAt[cell]] = -1;
        rankAt[cell] = -1;
      }
      int[] candidates = depth == 0 ? first : ranks[placedNeighbour(cell)];
      while (tried[depth] < candidates.length && !fits(candidates[tried[depth]], cell)) {
        tried[depth]++;
      }
      if (tried[depth] == candidates.length) {
        tried[depth--] = 0;
      } else {
        rankAt[cell] = candidates[tried[depth++]++];
        cellOf[rankAt[cell]] = cell;
      }
    }
    return depth == order.length ? Optional.of(cellOf) : Optional.empty();
  }

  /**
   * Next comes the cell with the most neighbours placed, and of those the one that was met first.
   */
  private int[] order() {
    record Waiting(int cell, int placed, int met) {}
    int[] placed = new int[cells.length];
    int[] met = new int[cells.length];
    Queue<Waiting> queue =
        new PriorityQueue<>(
            Comparator.<Waiting>comparingInt(waiting -> -waiting.placed)
                .thenComparingInt(Waiting::met));
    queue.add(new Waiting(0, 0, 0));
    IntSet order = new IntLinkedOpenHashSet();
    for (int seen = 0; !queue.isEmpty(); ) {
      int cell = queue.remove().cell;
      if (order.add(cell)) {
        for (int neighbour : cells[cell]) {
          met[neighbour] = met[neighbour] == 0 ? ++seen : met[neighbour];
          queue.add(new Waiting(neighbour, ++placed[neighbour], met[neighbour]));
        }
      }
    }
    return order.toIntArray();
  }

  private int placedNeighbour(int cell) {
    return Arrays.stream(cells[cell]).map(neighbour -> rankAt[neighbour]).max().orElseThrow();
  }

  private boolean fits(int rank, int cell) {
    if (cellOf[rank] >= 0 || ranks[rank].length != cells[cell].length) {
      return false;
    }
    int balance = 0;
    for (int neighbour : cells[cell]) {
      int other = rankAt[neighbour];
      if (other >= 0
          && (Arrays.binarySearch(ranks[rank], other) < 0
              || shared(ranks[rank], ranks[other]) != shared(cells[cell], cells[neighbour]))) {
        return false;
      }
      balance += other >= 0 ? 1 : 0;
    }
    for (int neighbour : ranks[rank]) {
      balance -= cellOf[neighbour] >= 0 ? 1 : 0;
    }
    return balance == 0;
  }

  /** How many values two ascending arrays have in common. */
  static int shared(int[] some, int[] others) {
    int count = 0;
    for (int i = 0, j = 0; i < some.length && j < others.length; ) {
      int order = Integer.compare(some[i], others[j]);
      count += order == 0 ? 1 : 0;
      i += order <= 0 ? 1 : 0;
      j += order >= 0 ? 1 : 0;
    }
    return count;
  }
}
