package org.weft.patterns.internal;

import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.weft.patterns.Exchange;
import org.weft.patterns.Recognizer;
import org.weft.patterns.Shape;

/**
 * The ranks stand in some order, and each hears from exactly those before it. A chain is left to
 * {@link Pipeline}.
 */
public final class Scan implements Recognizer {
  @Override
  public Optional<Shape> recognize(Exchange exchange) {
    int ranks = exchange.ranks();
    long doubling =
        IntStream.iterate(1, distance -> distance < ranks, distance -> 2 * distance)
            .mapToLong(distance -> ranks - distance)
            .sum();
    String algorithm =
        exchange.messages() == doubling
            ? "recursive doubling"
            : exchange.messages() == (long) ranks * (ranks - 1) / 2 ? "linear" : "";
    if (ranks < Tree.LEAST_RANKS
        || algorithm.isEmpty()
        || !exchange.hasOneSize()
        || Links.of(exchange).mostMessages() > 1) {
      return Optional.empty();
    }
    List<BitSet> heard =
        exchange.flow().heard().stream()
            .sorted(Comparator.comparingInt(BitSet::cardinality))
            .toList();
    BitSet before = new BitSet();
    for (int place = 0; place < ranks; place++) {
      before.or(heard.get(place));
      if (before.cardinality() != place + 1 || !before.equals(heard.get(place))) {
        return Optional.empty();
      }
    }
    return Optional.of(
        algorithm.equals("linear")
            ? Shape.of("scan", algorithm)
            : Shape.of("scan", algorithm, "shift"));
  }
}
