package org.weft.patterns.internal;

import java.util.Optional;
import java.util.stream.IntStream;
import org.weft.patterns.Exchange;
import org.weft.patterns.Recognizer;
import org.weft.patterns.Shape;

/**
 * Each rank forwards what it got to the next, once round the ring for each block, or twice. Each
 * round is a {@link Shift}, so a single token that circulates is refused.
 */
public final class Ring implements Recognizer {
  @Override
  public Optional<Shape> recognize(Exchange exchange) {
    long lap = (long) exchange.ranks() * (exchange.ranks() - 1);
    if (exchange.messages() != lap && exchange.messages() != 2 * lap) {
      return Optional.empty();
    }
    return Rounds.of(exchange)
        .filter(rounds ->
            rounds.ring(0).isPresent()
                && forwards(rounds)
                && exchange.flow().depth() >= rounds.count()
                && exchange.flow().depth() <= Shift.MAX_DEPTH * rounds.count())
        .map(rounds -> {
          if (exchange.hasOneSize() && exchange.bytes(0) == 0) {
            return Shape.of("barrier", "ring");
          }
          return exchange.messages() == lap
              ? Shape.of("allgather", "ring", "reduce_scatter", "pipeline", "shift")
              : Shape.of("allreduce", "ring", "allgather", "pipeline", "shift");
        });
  }

  private static boolean forwards(Rounds rounds) {
    Exchange exchange = rounds.exchange();
    return rounds.all(rank -> {
      int next = rounds.target(rank, 0);
      return IntStream.range(1, rounds.count())
          .allMatch(round -> {
            int send = rounds.sends()[next][round];
            int before = rounds.sends()[rank][round - 1];
            return rounds.target(rank, round) == next
                && exchange.bytes(send) == exchange.bytes(before)
                && exchange.partner(before) < send;
          });
    });
  }
}
