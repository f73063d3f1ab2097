package org.weft.patterns.internal;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.weft.patterns.Exchange;
import org.weft.patterns.Recognizer;
import org.weft.patterns.Shape;

/** All ranks of a ring or a line send to the next at once, or the even ones before the odd. */
public final class Shift implements Recognizer {
  /** The longest chain of dependent messages: even ranks, odd ranks, and an odd ring's last. */
  static final int MAX_DEPTH = 3;

  @Override
  public Optional<Shape> recognize(Exchange exchange) {
    int ranks = exchange.ranks();
    if (ranks < 3 || !isLineOrRing(exchange) || exchange.flow().depth() > MAX_DEPTH) {
      return Optional.empty();
    }
    // Two messages are a shift only in rank order: any rank with two peers is the middle of a line.
    if (exchange.messages() == 2 && exchange.firstStep(2) - exchange.firstStep(1) != 2) {
      return Optional.empty();
    }
    int[] offsets =
        exchange
            .sends()
            .map(send -> Math.floorMod(exchange.peer(send) - exchange.rank(send), ranks))
            .distinct()
            .toArray();
    String way = exchange.messages() == ranks ? "round a ring" : "along a line";
    if (offsets.length > 1) {
      return exchange.hasOneSize()
          ? Optional.of(Shape.of("shift", way + " of permuted ranks").asPartial())
          : Optional.empty();
    }
    return Optional.of(
        Shape.of(
                "shift",
                String.format(
                    Locale.ROOT,
                    "by %+d %s",
                    2 * offsets[0] > ranks ? offsets[0] - ranks : offsets[0],
                    way))
            .asPartial());
  }

  /** Whether no rank sends twice or receives twice. */
  static boolean isLineOrRing(Exchange exchange) {
    return exchange.messages() <= exchange.ranks()
        && IntStream.range(0, exchange.ranks())
            .allMatch(rank ->
                exchange.sendsOf(rank).length <= 1 && exchange.receivesOf(rank).length <= 1);
  }
}
