package org.weft.patterns.internal;

import it.unimi.dsi.fastutil.ints.IntList;
import java.util.List;
import java.util.Optional;
import org.weft.analysis.RankSet;
import org.weft.patterns.Exchange;
import org.weft.patterns.Recognizer;
import org.weft.patterns.Shape;

/**
 * On a square of ranks, (i, j) swaps with (j, i); a place in the square may be a block of
 * consecutive ranks.
 */
public final class Transpose implements Recognizer {
  @Override
  public Optional<Shape> recognize(Exchange exchange) {
    return Optional.empty();
  }

  @Override
  public Optional<Shape> recognizeTogether(Shape each, List<RankSet> groups, int worldRanks) {
    List<RankSet> pairs = groups.stream().filter(group -> group.size() == 2).toList();
    if (!each.kind().equals("pairs") || !each.algorithm().equals(Pairs.SWAP) || groups.size() < 3) {
      return Optional.empty();
    }
    for (int side = 2; side * side <= worldRanks; side++) {
      int block = worldRanks / (side * side);
      int extent = side;
      if (block * side * side == worldRanks
          && pairs.size() == block * side * (side - 1) / 2
          && groups.stream()
              .allMatch(group -> mirror(group.first(), extent, block) == group.last())) {
        return Optional.of(
            Shape.of("transpose", block == 1 ? "" : "in blocks of " + block + " ranks")
                .onGrid(List.of(side, side), IntList.of()));
      }
    }
    return Optional.empty();
  }

  private static int mirror(int rank, int side, int block) {
    int place = rank / block;
    return (place % side * side + place / side) * block + rank % block;
  }
}
