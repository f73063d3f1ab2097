package org.weft.patterns.internal;

import java.util.Optional;
import org.weft.patterns.Exchange;
import org.weft.patterns.Recognizer;
import org.weft.patterns.Shape;

/**
 * One rank's data reaches all the others, in messages of one size. A chain is left to {@link
 * Pipeline}.
 */
public final class Broadcast implements Recognizer {
  @Override
  public Optional<Shape> recognize(Exchange exchange) {
    return Tree.down(exchange)
        .filter(tree ->
            tree.oneSize().isPresent() && !tree.isChain() && exchange.hasOnePayload().orElse(true))
        .map(tree ->
            (tree.isLinear() && exchange.hasOnePayload().isEmpty()
                    ? Shape.of("broadcast", "linear", "scatter")
                    : Shape.of("broadcast", tree.algorithm()))
                .rootedAt(tree.root()));
  }
}
