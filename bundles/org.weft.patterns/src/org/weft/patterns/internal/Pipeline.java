package org.weft.patterns.internal;

import java.util.Optional;
import java.util.stream.IntStream;
import org.weft.patterns.Exchange;
import org.weft.patterns.Recognizer;
import org.weft.patterns.Shape;

/**
 * Each rank of a line receives from the one before and then sends to the next, perhaps back to the
 * first. With one size, that is also how a chain broadcasts, reduces and scans, and no trace tells
 * them apart.
 */
public final class Pipeline implements Recognizer {
  @Override
  public Optional<Shape> recognize(Exchange exchange) {
    int ranks = exchange.ranks();
    if (ranks < 3
        || !Shift.isLineOrRing(exchange)
        || exchange.flow().depth() != exchange.messages()) {
      return Optional.empty();
    }
    boolean closed = exchange.messages() == ranks;
    Shape shape =
        closed || ranks < Tree.LEAST_RANKS || !exchange.hasOneSize()
            ? Shape.of("pipeline", closed ? "once round a ring" : "chain")
            : Shape.of("pipeline", "chain", "broadcast", "reduce", "scan");
    return IntStream.range(0, ranks)
        .filter(rank -> exchange.isSend(exchange.firstStep(rank)))
        .mapToObj(first -> shape.rootedAt(first).asPartial())
        .findFirst();
  }
}
