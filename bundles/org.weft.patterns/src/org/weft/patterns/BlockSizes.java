package org.weft.patterns;

import java.util.Set;
import java.util.stream.IntStream;

/** Derives from a collective's messages how much data belongs to each rank. */
final class BlockSizes {
  private static final Set<String> KINDS_WITH_VECTOR_CALL =
      Set.of("scatter", "gather", "allgather", "alltoall");

  private BlockSizes() {}

  /** Whether the ranks contribute or get different amounts, which takes the call's vector form. */
  static boolean areUnequal(Shape shape, Exchange example) {
    if (!KINDS_WITH_VECTOR_CALL.contains(shape.kind()) || example.hasOneSize()) {
      return false;
    }
    if (shape.kind().equals("alltoall")) {
      return !shape.algorithm().equals("Bruck");
    }
    return IntStream.range(0, example.ranks())
            .filter(rank -> rank != shape.root())
            .mapToLong(rank -> getBlockBytes(example, shape, rank))
            .distinct()
            .count()
        > 1;
  }

  /** Returns a rank's block in a tree, and the sum of the other ranks' blocks without a root. */
  private static long getBlockBytes(Exchange example, Shape shape, int rank) {
    long netBytes = 0;
    for (int step = example.firstStep(rank); step < example.firstStep(rank + 1); step++) {
      if (!example.isSend(step)) {
        netBytes += example.bytes(step);
      } else if (shape.root() != Shape.NO_ROOT) {
        netBytes -= example.bytes(step);
        if (!shape.kind().equals("scatter")) {
          break;
        }
      }
    }
    return Math.abs(netBytes);
  }
}
