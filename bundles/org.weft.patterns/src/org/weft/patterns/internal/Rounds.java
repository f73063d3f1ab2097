package org.weft.patterns.internal;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.weft.patterns.Exchange;
import org.weft.patterns.Shape;

/**
 * An exchange in which every rank sends as often as it receives, and a rank's n-th send is its
 * peer's n-th receive. Each round is then a permutation of the ranks.
 *
 * @param sends for each rank, its send in each round
 */
record Rounds(Exchange exchange, int[][] sends) {
  /** A message this small may be no more than a token. */
  private static final int TOKEN_BYTES = 4;

  /** The sizes of so few rounds may fit a collective by chance, as the faces of a 3-D block do. */
  static final int MAX_AMBIGUOUS_LEVELS = 3;

  static Optional<Rounds> of(Exchange exchange) {
    int ranks = exchange.ranks();
    int count = exchange.messages() / ranks;
    if (ranks < Tree.LEAST_RANKS
        || count * ranks != exchange.messages()
        || IntStream.range(0, ranks)
            .anyMatch(rank -> exchange.firstStep(rank) != 2 * count * rank)) {
      return Optional.empty();
    }
    int[][] sends = IntStream.range(0, ranks).mapToObj(exchange::sendsOf).toArray(int[][]::new);
    int[][] receives =
        IntStream.range(0, ranks).mapToObj(exchange::receivesOf).toArray(int[][]::new);
    boolean lockstep =
        Arrays.stream(sends).allMatch(own -> own.length == count)
            && Arrays.stream(sends)
                .allMatch(own ->
                    IntStream.range(0, count)
                        .allMatch(round ->
                            exchange.partner(own[round])
                                == receives[exchange.peer(own[round])][round]));
    return lockstep ? Optional.of(new Rounds(exchange, sends)) : Optional.empty();
  }

  /** What it is when all hear all in messages of one size. */
  static Shape ofOneSize(long bytes, String algorithm, String... couldBe) {
    if (bytes == 0) {
      return Shape.of("barrier", algorithm);
    }
    return Shape.of(
        "allreduce",
        algorithm,
        Stream.concat(
                bytes <= TOKEN_BYTES ? Stream.of("barrier") : Stream.<String>empty(),
                Stream.of(couldBe))
            .limit(3)
            .toArray(String[]::new));
  }

  int count() {
    return sends[0].length;
  }

  int target(int rank, int round) {
    return exchange.peer(sends[rank][round]);
  }

  double meanBytes(int round) {
    return Arrays.stream(sends).mapToLong(own -> exchange.bytes(own[round])).average().orElse(0);
  }

  /**
   * Whether the rounds' sizes are in proportion to the given counts of blocks, but for rounding.
   */
  boolean hasBlocks(IntToDoubleFunction blocks) {
    double unit = meanBytes(0) / blocks.applyAsDouble(0);
    return unit > 0
        && IntStream.range(0, count())
            .allMatch(round ->
                Math.abs(meanBytes(round) / blocks.applyAsDouble(round) - unit) <= 0.02 * unit);
  }

  /**
   * Each rank's distance from rank 0 along one round's targets; empty unless they form one ring.
   */
  Optional<int[]> ring(int round) {
    int[] places = new int[sends.length];
    int length = 1;
    for (int rank = target(0, round); rank != 0; rank = target(rank, round)) {
      places[rank] = length++;
    }
    return length == sends.length ? Optional.of(places) : Optional.empty();
  }

  boolean all(IntPredicate rank) {
    return IntStream.range(0, sends.length).allMatch(rank);
  }
}
