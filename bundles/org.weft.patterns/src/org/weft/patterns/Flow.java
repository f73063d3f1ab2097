package org.weft.patterns;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How information travels through an exchange. Each rank starts out knowing of itself alone, and a
 * message carries all that its sender has heard by then. So the right edges in the wrong order
 * reach fewer ranks.
 */
public final class Flow {
  private final Exchange exchange;

  /** The steps in an order in which each send precedes its receive. */
  private final IntList order = new IntArrayList();

  private int depth;

  Flow(Exchange exchange) {
    this.exchange = exchange;
    int[] next = IntStream.range(0, exchange.ranks()).map(exchange::firstStep).toArray();
    int[] depthOfRank = new int[exchange.ranks()];
    int[] depthOfReceive = new int[exchange.steps()];
    IntArrayList ready = IntArrayList.toList(IntStream.range(0, exchange.ranks()));
    while (!ready.isEmpty()) {
      int rank = ready.popInt();
      for (int step;
          (step = next[rank]) < exchange.firstStep(rank + 1)
              && (exchange.isSend(step) || depthOfReceive[step] > 0);
          next[rank]++) {
        order.add(step);
        if (exchange.isSend(step)) {
          depthOfReceive[exchange.partner(step)] = depthOfRank[rank] + 1;
          if (next[exchange.peer(step)] == exchange.partner(step)) {
            ready.push(exchange.peer(step));
          }
        } else {
          depthOfRank[rank] = Math.max(depthOfRank[rank], depthOfReceive[step]);
          depth = Math.max(depth, depthOfRank[rank]);
        }
      }
    }
    depth = order.size() == exchange.steps() ? depth : Integer.MAX_VALUE;
  }

  /**
   * The longest chain of messages that each wait for the one before; huge if they wait in a circle.
   */
  public int depth() {
    return depth;
  }

  /** For each rank, the ranks that it has heard from in the end. Costs ranks times messages. */
  public List<BitSet> heard() {
    List<BitSet> heard = new ArrayList<>();
    for (int rank = 0; rank < exchange.ranks(); rank++) {
      heard.add(new BitSet());
      heard.getLast().set(rank);
    }
    Int2ObjectMap<BitSet> underway = new Int2ObjectOpenHashMap<>();
    for (int step : order) {
      BitSet own = heard.get(exchange.rank(step));
      if (exchange.isSend(step)) {
        underway.put(exchange.partner(step), own);
      } else {
        BitSet more = (BitSet) own.clone();
        more.or(underway.remove(step));
        heard.set(exchange.rank(step), more);
      }
    }
    return heard;
  }

  public boolean allHearAll() {
    return heard().stream().allMatch(origins -> origins.cardinality() == exchange.ranks());
  }
}
