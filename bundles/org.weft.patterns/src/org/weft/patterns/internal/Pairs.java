package org.weft.patterns.internal;

import java.util.Optional;
import org.weft.patterns.Exchange;
import org.weft.patterns.Recognizer;
import org.weft.patterns.Shape;

/** Two ranks swap one message each way, or one sends to the other, or a rank to itself. */
public final class Pairs implements Recognizer {
  static final String SWAP = "swap";

  @Override
  public Optional<Shape> recognize(Exchange exchange) {
    if (exchange.ranks() > 2 || !Shift.isLineOrRing(exchange)) {
      return Optional.empty();
    }
    return Optional.of(
        Shape.of("pairs", exchange.messages() == exchange.ranks() ? SWAP : "one way").asPartial());
  }
}
