package org.weft.example;

import java.util.Optional;
import java.util.stream.IntStream;
import org.weft.patterns.Exchange;
import org.weft.patterns.Recognizer;
import org.weft.patterns.Shape;

/** One message goes round all ranks, and comes back to the rank that started it. */
public final class TokenRing implements Recognizer {
  @Override
  public Optional<Shape> recognize(Exchange exchange) {
    int ranks = exchange.ranks();
    boolean goesRound =
        ranks > 2
            && exchange.messages() == ranks
            && IntStream.range(0, ranks).allMatch(rank -> passesOn(exchange, rank))
            && exchange.flow().depth() == ranks;
    if (!goesRound) {
      return Optional.empty();
    }
    return IntStream.range(0, ranks)
        .filter(rank -> exchange.isSend(exchange.firstStep(rank)))
        .mapToObj(first -> Shape.of("token_ring", "one lap").rootedAt(first))
        .findFirst();
  }

  private static boolean passesOn(Exchange exchange, int rank) {
    return exchange.sendsOf(rank).length == 1 && exchange.receivesOf(rank).length == 1;
  }
}
