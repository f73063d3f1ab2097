package org.weft.patterns.internal;

import com.google.common.math.IntMath;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import java.util.Arrays;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.weft.model.Units;
import org.weft.patterns.Exchange;
import org.weft.patterns.Recognizer;
import org.weft.patterns.Shape;

/** Ranks on a grid exchange both ways with their neighbours, and none waits for a far rank. */
public final class Halo implements Recognizer {
  /** On four ranks, any five pairs are a 2×2 grid with one diagonal. */
  private static final int MIN_ONE_WAY_RANKS = 5;

  @Override
  public Optional<Shape> recognize(Exchange exchange) {
    return oneWay(exchange).or(() -> bothWays(exchange));
  }

  /** Half of a stencil with diagonals, sent at once: owners update the copies of shared points. */
  private static Optional<Shape> oneWay(Exchange exchange) {
    return Optional.of(exchange)
        .filter(all ->
            all.ranks() >= MIN_ONE_WAY_RANKS
                && all.messages() > all.ranks()
                && all.flow().depth() == 1)
        .map(Links::of)
        .filter(links -> links.isOneWay() && !links.isComplete())
        .flatMap(links -> Grid.inRankOrder(links).findFirst())
        .filter(grid ->
            grid.lattice().stencil().size() > 2 * grid.lattice().extents().size()
                && 2
                        * exchange
                            .sends()
                            .mapToObj(send -> grid.offset(exchange.rank(send), exchange.peer(send)))
                            .distinct()
                            .count()
                    == grid.lattice().stencil().size())
        .map(grid -> grid.place(Shape.of("halo", stencil(grid) + ", one way")));
  }

  private static String stencil(Grid grid) {
    return grid.lattice().stencil().size() + 1 + "-point";
  }

  private static Optional<Shape> bothWays(Exchange exchange) {
    return neighbourly(exchange)
        .flatMap(links ->
            links.isComplete() && links.ranks() >= Tree.LEAST_RANKS
                ? Grid.inRankOrder(links)
                    .filter(grid -> shrinksTowardCorners(exchange, grid))
                    .findFirst()
                    .map(grid -> shape(grid, links, "alltoall"))
                : // Several messages in turn along a line are passed on, and reach far ranks. A
                // 2×2 grid is a ring too.
                Grid.find(
                        links,
                        lattice ->
                            lattice.extents().size() > 1
                                    && (links.mostNeighbours() > 2 || links.mostMessages() == 2)
                                || links.mostMessages() == 1
                                || exchange.flow().depth() <= 2)
                    .map(grid -> shape(grid, links)));
  }

  /** The links of an exchange that goes both ways, once, and does not spread from one rank. */
  static Optional<Links> neighbourly(Exchange exchange) {
    if (exchange.ranks() < 3
        || IntStream.range(0, exchange.ranks())
                .filter(rank -> exchange.isSend(exchange.firstStep(rank)))
                .count()
            < 2
        || repeats(exchange)) {
      return Optional.empty();
    }
    return Optional.of(Links.of(exchange))
        .filter(links ->
            links.isSymmetric()
                && (exchange.flow().depth() == 1 || neverReturns(exchange))
                && exchange.flow().depth()
                    <= 2 * links.mostNeighbours() * Math.min(2, links.mostMessages()));
  }

  /** Whether each rank has sent all that it has for one neighbour when it turns to the next. */
  private static boolean neverReturns(Exchange exchange) {
    return IntStream.range(0, exchange.ranks())
        .allMatch(rank -> {
          int[] peers = Arrays.stream(exchange.sendsOf(rank)).map(exchange::peer).toArray();
          return IntStream.range(0, peers.length)
                  .filter(i -> i == 0 || peers[i] != peers[i - 1])
                  .count()
              == new IntOpenHashSet(peers).size();
        });
  }

  /** Whether every rank goes through the same peers several times over. */
  private static boolean repeats(Exchange exchange) {
    int common = 0;
    for (int rank = 0; rank < exchange.ranks() && common != 1; rank++) {
      int first = exchange.firstStep(rank);
      int length = exchange.firstStep(rank + 1) - first;
      int period =
          IntStream.rangeClosed(1, length)
              .filter(p ->
                  length % p == 0
                      && IntStream.range(first + p, first + length)
                          .allMatch(step ->
                              exchange.peer(step) == exchange.peer(step - p)
                                  && exchange.isSend(step) == exchange.isSend(step - p)))
              .findFirst()
              .orElse(length);
      common = IntMath.gcd(common, length / period);
    }
    return common > 1;
  }

  /**
   * On a tiny grid all ranks are neighbours; it is still a halo if faces outweigh edges, and edges
   * corners.
   */
  private static boolean shrinksTowardCorners(Exchange exchange, Grid grid) {
    double[] means =
        exchange
            .sends()
            .filter(send -> exchange.peer(send) != exchange.rank(send))
            .boxed()
            .collect(
                Collectors.groupingBy(
                    send -> Lattice.order(grid.offset(exchange.rank(send), exchange.peer(send))),
                    TreeMap::new,
                    Collectors.averagingLong(exchange::bytes)))
            .values()
            .stream()
            .mapToDouble(mean -> mean)
            .toArray();
    return means.length > 1
        && IntStream.range(1, means.length).allMatch(order -> 3 * means[order] < means[order - 1]);
  }

  private static Shape shape(Grid grid, Links links, String... couldBe) {
    Lattice lattice = grid.lattice();
    int dimensions = lattice.extents().size();
    long wrapping =
        IntStream.range(0, dimensions)
            .filter(dimension -> lattice.wraps(dimension) || isDoubled(grid, links, dimension))
            .count();
    String wrap =
        wrapping == 0
            ? "no wrap-around"
            : wrapping == dimensions
                ? "wraps around"
                : "wraps around in " + wrapping + " of " + dimensions + " dimensions";
    Shape shape =
        grid.place(
            Shape.of(
                "halo",
                stencil(grid) + ", " + wrap + ", " + Units.count(2 * links.pairs(), "pair"),
                couldBe));
    return dimensions == 1 ? shape.asPartial() : shape;
  }

  /**
   * Round a dimension of two, the same rank is the neighbour on both sides, and gets two messages.
   */
  private static boolean isDoubled(Grid grid, Links links, int dimension) {
    boolean allTwo = grid.lattice().extents().stream().allMatch(extent -> extent == 2);
    // With diagonals, wrap-around would double the messages again for each further dimension.
    boolean hasDiagonals = links.mostNeighbours() > grid.lattice().extents().size();
    int single =
        allTwo && !hasDiagonals && links.fewestMessages() == 2 ? 1 : links.fewestMessages();
    return grid.lattice().extents().get(dimension) == 2
        && Arrays.stream(links.neighbours()[0])
            .anyMatch(other ->
                Lattice.order(grid.offset(0, other)) == 1
                    && grid.offset(0, other).get(dimension) != 0
                    && links.messages(0, other) == 2 * single);
  }
}
