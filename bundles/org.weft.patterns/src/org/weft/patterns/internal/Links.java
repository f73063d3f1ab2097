package org.weft.patterns.internal;

import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.weft.patterns.Exchange;

/** Who talks to whom in an exchange, leaving out the messages from a rank to itself. */
final class Links {
  private final Long2IntOpenHashMap counts = new Long2IntOpenHashMap();
  private final int[][] neighbours;

  private Links(Exchange exchange) {
    exchange
        .sends()
        .filter(send -> exchange.peer(send) != exchange.rank(send))
        .forEach(send -> counts.addTo(key(exchange.rank(send), exchange.peer(send)), 1));
    List<IntSet> sets =
        Stream.<IntSet>generate(IntOpenHashSet::new).limit(exchange.ranks()).toList();
    counts
        .keySet()
        .forEach(key -> {
          sets.get((int) (key >> 32)).add((int) key);
          sets.get((int) key).add((int) (key >> 32));
        });
    neighbours = sets.stream().map(set -> set.intStream().sorted().toArray()).toArray(int[][]::new);
  }

  static Links of(Exchange exchange) {
    return new Links(exchange);
  }

  int ranks() {
    return neighbours.length;
  }

  /** For each rank, those that it sends to or receives from, ascending. */
  int[][] neighbours() {
    return neighbours;
  }

  /** How many pairs of ranks talk, in either direction. */
  long pairs() {
    return Arrays.stream(neighbours).mapToLong(own -> own.length).sum() / 2;
  }

  int mostNeighbours() {
    return Arrays.stream(neighbours).mapToInt(own -> own.length).max().orElse(0);
  }

  int messages(int from, int to) {
    return counts.get(key(from, to));
  }

  int mostMessages() {
    return counts.values().intStream().max().orElse(0);
  }

  int fewestMessages() {
    return counts.values().intStream().min().orElse(0);
  }

  boolean isComplete() {
    return 2 * pairs() == (long) ranks() * (ranks() - 1);
  }

  /** Whether as many messages go each way between any two ranks. */
  boolean isSymmetric() {
    return counts.long2IntEntrySet().stream()
        .allMatch(link -> counts.get(Long.rotateLeft(link.getLongKey(), 32)) == link.getIntValue());
  }

  /** Whether no two ranks send to each other. */
  boolean isOneWay() {
    return counts.size() == pairs();
  }

  private static long key(int from, int to) {
    return (long) from << 32 | to;
  }
}
