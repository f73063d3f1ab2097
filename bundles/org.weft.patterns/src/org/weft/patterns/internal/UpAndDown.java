package org.weft.patterns.internal;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.stream.IntStream;
import org.weft.patterns.Exchange;
import org.weft.patterns.Recognizer;
import org.weft.patterns.Shape;

/**
 * All hear all through one root: up a tree and then down one. The sizes say which collective it is.
 */
public final class UpAndDown implements Recognizer {
  @Override
  public Optional<Shape> recognize(Exchange exchange) {
    int ranks = exchange.ranks();
    int[] roots =
        exchange.messages() == 2 * (ranks - 1)
            ? IntStream.range(0, ranks).filter(exchange::receivesFirst).toArray()
            : IntArrays.EMPTY_ARRAY;
    if (roots.length != 1
        || IntStream.range(0, ranks).anyMatch(rank -> exchange.sendsOf(rank).length == 0)) {
      return Optional.empty();
    }
    BitSet rising = new BitSet();
    IntStream.range(0, ranks)
        .filter(rank -> rank != roots[0])
        .map(rank -> exchange.sendsOf(rank)[0])
        .forEach(send -> {
          rising.set(send);
          rising.set(exchange.partner(send));
        });
    Optional<Tree> up =
        Tree.up(exchange.part(rising.stream().toArray()))
            .filter(tree -> tree.parents().length == ranks && tree.root() == roots[0]);
    rising.flip(0, exchange.steps());
    Optional<Tree> down =
        Tree.down(exchange.part(rising.stream().toArray()))
            .filter(tree -> tree.parents().length == ranks && tree.root() == roots[0]);
    return up.isPresent() && down.isPresent() && exchange.flow().allHearAll()
        ? name(up.get(), down.get()).map(shape -> shape.rootedAt(roots[0]))
        : Optional.empty();
  }

  private static Optional<Shape> name(Tree up, Tree down) {
    String algorithm =
        up.algorithm().equals(down.algorithm())
            ? up.algorithm()
            : up.algorithm() + " up, " + down.algorithm() + " down";
    // A root that answers each rank directly may answer each differently.
    String[] couldBe =
        up.isLinear() && down.isLinear() ? new String[] {"master_worker"} : new String[0];
    long upSize = up.oneSize().orElse(Exchange.UNKNOWN_BYTES);
    long downSize = down.oneSize().orElse(Exchange.UNKNOWN_BYTES);
    if (up.oneSize().isPresent() && up.oneSize().equals(down.oneSize())) {
      // Equal messages along a line and back are more often a solver's two sweeps.
      if (upSize != 0 && up.isChain() && down.isChain()) {
        return Optional.of(Shape.of("pipeline", "there and back", "allreduce").asPartial());
      }
      return Optional.of(Rounds.ofOneSize(upSize, algorithm, couldBe));
    }
    if (up.carriesSubtrees() && downSize > up.rootBytes()) {
      return Optional.of(Shape.of("allgather", algorithm, couldBe));
    }
    return down.carriesSubtrees() && upSize > down.rootBytes()
        ? Optional.of(Shape.of("reduce_scatter", algorithm, couldBe))
        : Optional.empty();
  }
}
