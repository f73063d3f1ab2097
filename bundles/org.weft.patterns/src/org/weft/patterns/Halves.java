package org.weft.patterns;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The steps of a collective that consists of two others: up and then down a tree, or recursive
 * halving and then doubling.
 */
record Halves(int[] first, int[] second) {
  /** Returns the halves of {@code exchange}, an instance of {@code shape}, if it has any. */
  static Optional<Halves> find(Shape shape, Exchange exchange) {
    int rankCount = exchange.ranks();
    boolean isTree = shape.root() != Shape.NO_ROOT && exchange.messages() == 2 * (rankCount - 1);
    boolean isButterfly =
        shape.algorithm().equals("recursive halving and doubling")
            && Integer.bitCount(rankCount) == 1;
    if (!shape.isCollective() || !isTree && !isButterfly) {
      return Optional.empty();
    }
    boolean[] isInFirst = new boolean[exchange.steps()];
    for (int rank = 0; rank < rankCount; rank++) {
      int[] sends = exchange.sendsOf(rank);
      int sendCount = isButterfly ? sends.length / 2 : rank == shape.root() ? 0 : 1;
      for (int i = 0; i < sendCount; i++) {
        isInFirst[sends[i]] = true;
        isInFirst[exchange.partner(sends[i])] = true;
      }
    }
    return Optional.of(
        new Halves(
            IntStream.range(0, isInFirst.length).filter(step -> isInFirst[step]).toArray(),
            IntStream.range(0, isInFirst.length).filter(step -> !isInFirst[step]).toArray()));
  }

  List<int[]> toList() {
    return List.of(first, second);
  }
}
