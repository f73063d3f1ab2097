package org.weft.patterns.internal;

import java.util.Optional;
import org.weft.patterns.Exchange;
import org.weft.patterns.Recognizer;
import org.weft.patterns.Shape;

/** One rank collects a block from each other one: each message holds the blocks below it. */
public final class Gather implements Recognizer {
  @Override
  public Optional<Shape> recognize(Exchange exchange) {
    return Tree.up(exchange)
        .filter(tree -> tree.isLinear() || tree.carriesSubtrees())
        .map(tree ->
            (tree.oneSize().isPresent()
                    ? Shape.of("gather", "linear", "reduce")
                    : Shape.of("gather", tree.algorithm()))
                .rootedAt(tree.root()));
  }
}
