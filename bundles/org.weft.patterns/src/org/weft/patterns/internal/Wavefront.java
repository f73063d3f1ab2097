package org.weft.patterns.internal;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.weft.patterns.Exchange;
import org.weft.patterns.Recognizer;
import org.weft.patterns.Shape;

/**
 * A sweep from one corner of a grid: each rank receives from upstream before it sends downstream.
 */
public final class Wavefront implements Recognizer {
  @Override
  public Optional<Shape> recognize(Exchange exchange) {
    return source(exchange).stream()
        .boxed()
        .findFirst()
        .flatMap(source ->
            Optional.of(Links.of(exchange))
                .filter(Links::isOneWay)
                .flatMap(links ->
                    Grid.find(
                        links, lattice -> lattice.wraps() == 0 && lattice.extents().size() > 1))
                .filter(grid -> leadsAway(exchange, grid, source))
                .map(grid ->
                    grid.place(
                        Shape.of(
                                "wavefront",
                                "fills in "
                                    + grid.lattice().extents().stream()
                                        .mapToInt(extent -> extent - 1)
                                        .sum()
                                    + " steps")
                            .rootedAt(source))));
  }

  /** The one rank that receives nothing, if all others receive before they send. */
  static OptionalInt source(Exchange exchange) {
    int[] sources =
        IntStream.range(0, exchange.ranks())
            .filter(rank -> exchange.isSend(exchange.firstStep(rank)))
            .toArray();
    return sources.length == 1
            && IntStream.range(0, exchange.ranks()).allMatch(exchange::receivesFirst)
        ? OptionalInt.of(sources[0])
        : OptionalInt.empty();
  }

  private static boolean leadsAway(Exchange exchange, Grid grid, int source) {
    List<Integer> place = grid.lattice().offset(0, grid.cells()[source]);
    IntPredicate away =
        dimension ->
            exchange
                .sends()
                .allMatch(send ->
                    grid.offset(exchange.rank(send), exchange.peer(send)).get(dimension)
                        != (place.get(dimension) == 0 ? -1 : 1));
    return IntStream.range(0, place.size()).allMatch(away);
  }
}
