package org.weft.patterns.internal;

import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.weft.patterns.Exchange;
import org.weft.patterns.Recognizer;
import org.weft.patterns.Shape;

/**
 * Bruck's schedule: in each round, every rank sends twice as far round a ring as in the one before.
 */
public final class Dissemination implements Recognizer {
  @Override
  public Optional<Shape> recognize(Exchange exchange) {
    int ranks = exchange.ranks();
    int count = 32 - Integer.numberOfLeadingZeros(ranks - 1);
    if (exchange.messages() != count * ranks) {
      return Optional.empty();
    }
    return Rounds.of(exchange)
        .filter(rounds ->
            (doubles(rounds, round -> round) || doubles(rounds, round -> count - 1 - round))
                && exchange.flow().allHearAll())
        .flatMap(rounds -> name(rounds, ranks));
  }

  private static boolean doubles(Rounds rounds, IntUnaryOperator order) {
    return rounds
        .ring(order.applyAsInt(0))
        .filter(places ->
            IntStream.range(0, rounds.count())
                .allMatch(level ->
                    rounds.all(rank ->
                        places[rounds.target(rank, order.applyAsInt(level))]
                            == (places[rank] + (1 << level)) % places.length)))
        .isPresent();
  }

  private static Optional<Shape> name(Rounds rounds, int ranks) {
    if (rounds.exchange().hasOneSize()) {
      long bytes = rounds.exchange().bytes(0);
      // With a power of two or one less, each round of Bruck's alltoall moves equally many blocks.
      return Optional.of(
          Integer.bitCount(ranks) == 1 || Integer.bitCount(ranks + 1) == 1
              ? Rounds.ofOneSize(bytes, "dissemination", "shift", "alltoall")
              : Rounds.ofOneSize(bytes, "dissemination", "shift"));
    }
    String[] couldBe =
        rounds.count() <= Rounds.MAX_AMBIGUOUS_LEVELS ? new String[] {"shift"} : new String[0];
    IntToDoubleFunction gathered = round -> Math.min(1 << round, ranks - (1 << round));
    if (rounds.hasBlocks(gathered)) {
      return Optional.of(Shape.of("allgather", "Bruck", couldBe));
    }
    if (rounds.hasBlocks(round -> gathered.applyAsDouble(rounds.count() - 1 - round))) {
      return Optional.of(Shape.of("reduce_scatter", "Bruck", couldBe));
    }
    return rounds.hasBlocks(
            round -> IntStream.range(0, ranks).filter(block -> (block >> round & 1) == 1).count())
        ? Optional.of(Shape.of("alltoall", "Bruck", couldBe))
        : Optional.empty();
  }
}
