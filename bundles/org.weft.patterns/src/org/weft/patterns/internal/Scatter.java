package org.weft.patterns.internal;

import java.util.Optional;
import org.weft.patterns.Exchange;
import org.weft.patterns.Recognizer;
import org.weft.patterns.Shape;

/** One rank's data is dealt out: each message holds the blocks of the ranks below it. */
public final class Scatter implements Recognizer {
  @Override
  public Optional<Shape> recognize(Exchange exchange) {
    return Tree.down(exchange)
        .filter(tree ->
            (tree.oneSize().isEmpty() || !exchange.hasOnePayload().orElse(true))
                && tree.carriesSubtrees())
        .map(tree -> Shape.of("scatter", tree.algorithm()).rootedAt(tree.root()));
  }
}
