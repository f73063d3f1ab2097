package org.weft.patterns.internal;

import java.util.BitSet;
import java.util.Optional;
import java.util.stream.IntStream;
import org.weft.patterns.Exchange;
import org.weft.patterns.Recognizer;
import org.weft.patterns.Shape;

/**
 * Recursive doubling or halving: in each round, ranks swap in pairs. Where their count is no power
 * of two, the extra ones hand their data to a partner first, perhaps after reducing half of it, and
 * get the result at the end.
 */
public final class Butterfly implements Recognizer {
  @Override
  public Optional<Shape> recognize(Exchange exchange) {
    int core = Integer.highestOneBit(exchange.ranks());
    int levels = Integer.numberOfTrailingZeros(core);
    int most = exchange.messages() - 2 * (exchange.ranks() - core);
    if (most != core * levels
        && most != 2 * core * levels
        && most - 2 * (exchange.ranks() - core) != 2 * core * levels) {
      return Optional.empty();
    }
    BitSet extra =
        IntStream.range(0, exchange.ranks())
            .filter(rank -> isExtra(exchange, rank))
            .collect(BitSet::new, BitSet::set, BitSet::or);
    int[] steps =
        IntStream.range(0, exchange.steps())
            .filter(step -> !extra.get(exchange.rank(step)) && !extra.get(exchange.peer(step)))
            .toArray();
    if (steps.length != 2 * core * levels && steps.length != 4 * core * levels
        || steps.length == 0) {
      return Optional.empty();
    }
    return Rounds.of(exchange.part(steps))
        .filter(rounds ->
            rounds.sends().length == core
                && IntStream.range(0, rounds.count())
                    .allMatch(round ->
                        rounds.all(
                            rank -> rounds.target(rounds.target(rank, round), round) == rank)))
        .flatMap(rounds -> name(rounds, levels, core == exchange.ranks()))
        .filter(_ -> exchange.flow().allHearAll());
  }

  private static boolean isExtra(Exchange exchange, int rank) {
    int first = exchange.firstStep(rank);
    int end = exchange.firstStep(rank + 1);
    return (end == first + 2 || end == first + 4)
        && exchange.isSend(first)
        && !exchange.isSend(end - 1)
        && IntStream.range(first, end)
            .allMatch(step -> exchange.peer(step) == exchange.peer(first));
  }

  private static Optional<Shape> name(Rounds rounds, int levels, boolean powerOfTwo) {
    boolean fitsGrid = powerOfTwo && levels <= Rounds.MAX_AMBIGUOUS_LEVELS;
    String[] couldBe = fitsGrid ? new String[] {"halo"} : new String[0];
    if (rounds.count() == 2 * levels) {
      boolean mirrored =
          IntStream.range(0, levels)
              .allMatch(round ->
                  rounds.all(rank ->
                      rounds.target(rank, round) == rounds.target(rank, 2 * levels - 1 - round)));
      return mirrored
              && rounds.hasBlocks(round -> Math.pow(0.5, Math.min(round, 2 * levels - 1 - round)))
          ? Optional.of(Shape.of("allreduce", "recursive halving and doubling", couldBe))
          : Optional.empty();
    }
    if (rounds.exchange().hasOneSize()) {
      String[] others =
          powerOfTwo
              ? new String[] {fitsGrid ? "halo" : "pairs", "scan", "alltoall"}
              : new String[0];
      return Optional.of(
          Rounds.ofOneSize(rounds.exchange().bytes(0), "recursive doubling", others));
    }
    if (rounds.hasBlocks(round -> Math.pow(2, round))) {
      return Optional.of(Shape.of("allgather", "recursive doubling", couldBe));
    }
    return rounds.hasBlocks(round -> Math.pow(0.5, round))
        ? Optional.of(Shape.of("reduce_scatter", "recursive halving", couldBe))
        : Optional.empty();
  }
}
