package org.weft.patterns.internal;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.weft.patterns.Exchange;
import org.weft.patterns.Recognizer;
import org.weft.patterns.Shape;

/** Every rank sends one message straight to every other. */
public final class AllPairs implements Recognizer {
  @Override
  public Optional<Shape> recognize(Exchange exchange) {
    int ranks = exchange.ranks();
    long pairs = (long) ranks * (ranks - 1);
    if (ranks < Tree.LEAST_RANKS
        || exchange.messages() != pairs && exchange.messages() != pairs + ranks) {
      return Optional.empty();
    }
    Links links = Links.of(exchange);
    if (!links.isComplete() || links.mostMessages() > 1 || !links.isSymmetric()) {
      return Optional.empty();
    }
    String algorithm = exchange.flow().depth() == 1 ? "linear" : "pairwise";
    if (exchange.hasOneSize()) {
      return Optional.of(
          exchange.bytes(0) == 0
              ? Shape.of("barrier", algorithm)
              : Shape.of("alltoall", algorithm, "allgather", "allreduce", "reduce_scatter"));
    }
    if (eachHasOneSize(exchange, exchange::sendsOf)) {
      return Optional.of(Shape.of("allgather", algorithm, "alltoall"));
    }
    return Optional.of(
        eachHasOneSize(exchange, exchange::receivesOf)
            ? Shape.of("reduce_scatter", algorithm, "alltoall")
            : Shape.of("alltoall", algorithm, "halo"));
  }

  private static boolean eachHasOneSize(Exchange exchange, IntFunction<int[]> steps) {
    return IntStream.range(0, exchange.ranks())
        .allMatch(rank ->
            Arrays.stream(steps.apply(rank)).mapToLong(exchange::bytes).distinct().count() == 1);
  }
}
