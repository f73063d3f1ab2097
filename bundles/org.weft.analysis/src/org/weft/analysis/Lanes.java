package org.weft.analysis;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;

/**
 * One rank's sends, or its receives, in posting order for each peer and communicator. The lists run
 * through the partner column, as negative numbers, so they take no heap and read as unmatched.
 */
final class Lanes {
  static final int END = -1;

  private final Long2IntMap laneOf = new Long2IntOpenHashMap();
  private final IntList heads = new IntArrayList();
  private final IntList tails = new IntArrayList();

  /** Takes the lane's peer, its communicator and its first endpoint. */
  interface Visitor {
    void visit(int peer, int communicator, int head);
  }

  /** The lane's number; it is made if it is new. */
  int lane(int peer, int communicator) {
    return laneOf.computeIfAbsent(
        key(peer, communicator),
        _ -> {
          heads.add(END);
          tails.add(END);
          return heads.size() - 1;
        });
  }

  /**
   * Returns the lane's endpoint before this one, which must get its {@link #link}, or {@link #END}.
   */
  int append(int lane, int endpoint) {
    int tail = tails.set(lane, endpoint);
    if (tail == END) {
      heads.set(lane, endpoint);
    }
    return tail;
  }

  /** Turns the next endpoint into what the partner column holds, and back. */
  static int link(int next) {
    return -2 - next;
  }

  int head(int peer, int communicator) {
    int lane = laneOf.getOrDefault(key(peer, communicator), END);
    return lane == END ? END : heads.getInt(lane);
  }

  /** The endpoint after one that has not been matched yet. */
  static int next(Messages messages, int endpoint) {
    return link(messages.rows.getInt(endpoint, Messages.PARTNER));
  }

  void forEach(Visitor visitor) {
    laneOf
        .long2IntEntrySet()
        .forEach(lane ->
            visitor.visit(
                (int) (lane.getLongKey() >> 32),
                (int) lane.getLongKey(),
                heads.getInt(lane.getIntValue())));
  }

  private static long key(int peer, int communicator) {
    return (long) peer << 32 | Integer.toUnsignedLong(communicator);
  }
}
