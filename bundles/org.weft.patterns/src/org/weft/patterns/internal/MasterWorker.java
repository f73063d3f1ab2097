package org.weft.patterns.internal;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.stream.IntStream;
import org.weft.patterns.Exchange;
import org.weft.patterns.Recognizer;
import org.weft.patterns.Shape;

/**
 * One rank talks both ways with all the others, who do not talk among themselves. If it just
 * alternates between sending to all and hearing from all, those are collectives instead.
 */
public final class MasterWorker implements Recognizer {
  @Override
  public Optional<Shape> recognize(Exchange exchange) {
    int workers = exchange.ranks() - 1;
    return IntStream.rangeClosed(0, workers)
        .filter(rank ->
            workers >= 2
                && exchange.firstStep(rank + 1) - exchange.firstStep(rank) == exchange.messages()
                && exchange.messages() > 2 * workers)
        .filter(
            master -> servesAll(exchange, master) && !hasOtherReading(exchange, master, workers))
        .mapToObj(master -> Shape.of("master_worker", "").rootedAt(master))
        .findFirst();
  }

  private static boolean servesAll(Exchange exchange, int master) {
    return Arrays.stream(exchange.sendsOf(master))
                .map(exchange::peer)
                .filter(peer -> peer != master)
                .distinct()
                .count()
            == exchange.ranks() - 1
        && 2 * Arrays.stream(exchange.receivesOf(master)).map(exchange::peer).distinct().count()
            >= exchange.ranks();
  }

  /** Two workers form no collective, but they form a line with the master. */
  private static boolean hasOtherReading(Exchange exchange, int master, int workers) {
    return workers == 2 && !hasOneInitiatingSide(exchange, master)
        || (workers > 2 || master == 1) && isLockstep(exchange, master, workers);
  }

  /**
   * Whether only the master sends first to each worker, or only each worker to the master. In a
   * halo or a shift, some link starts at both ends, or the links start on different sides.
   */
  private static boolean hasOneInitiatingSide(Exchange exchange, int master) {
    int[] firstSteps =
        IntStream.range(0, exchange.ranks())
            .filter(rank -> rank != master)
            .map(exchange::firstStep)
            .toArray();
    return IntStream.of(firstSteps)
        .allMatch(step ->
            exchange.isSend(step) == exchange.isSend(firstSteps[0])
                && IntStream.range(exchange.firstStep(master), exchange.partner(step))
                    .noneMatch(earlier -> exchange.peer(earlier) == exchange.rank(step)));
  }

  /**
   * Whether the master's steps fall into blocks that go one way and meet each worker once. The last
   * block may be incomplete, since a long episode is cut into windows.
   */
  private static boolean isLockstep(Exchange exchange, int master, int workers) {
    int first = exchange.firstStep(master);
    BitSet peersInBlock = new BitSet();
    for (int i = 0; i < exchange.messages(); i++) {
      if (i % workers == 0) {
        peersInBlock.clear();
      }
      if (exchange.isSend(first + i) != exchange.isSend(first + i - i % workers)
          || peersInBlock.get(exchange.peer(first + i))) {
        return false;
      }
      peersInBlock.set(exchange.peer(first + i));
    }
    return true;
  }
}
