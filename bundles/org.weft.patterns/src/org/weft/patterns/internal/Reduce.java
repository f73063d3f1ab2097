package org.weft.patterns.internal;

import java.util.Optional;
import org.weft.patterns.Exchange;
import org.weft.patterns.Recognizer;
import org.weft.patterns.Shape;

/**
 * One rank hears from all, and the size stays the same on the way. A chain is left to {@link
 * Pipeline}.
 */
public final class Reduce implements Recognizer {
  @Override
  public Optional<Shape> recognize(Exchange exchange) {
    return Tree.up(exchange)
        .filter(tree -> tree.oneSize().isPresent() && !tree.isLinear() && !tree.isChain())
        .map(tree -> Shape.of("reduce", tree.algorithm()).rootedAt(tree.root()));
  }
}
