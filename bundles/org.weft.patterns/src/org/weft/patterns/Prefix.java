package org.weft.patterns;

import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A guess at how far one instance reaches on a rank, from that rank's steps alone.
 *
 * @param perPeer how often a peer may be met, as {@code counted} says
 * @param sends the most sends
 * @param receives the most receives
 */
record Prefix(Counted counted, int perPeer, int sends, int receives, Set<Until> until) {
  private static final int ANY = Integer.MAX_VALUE;

  /** What makes two meetings with a peer the same. */
  enum Counted {
    PEER,
    DIRECTION,
    DIRECTION_AND_TAG
  }

  /** What else ends the prefix. */
  enum Until {
    TAG_CHANGES,
    SIZE_CHANGES,
    SEND_AFTER_RECEIVE,
    RECEIVE_AFTER_SEND,
    PEER_CHANGES
  }

  /** What belongs together unless a pattern says otherwise: one tag, and no message twice. */
  static final Prefix NATURAL = once(Counted.DIRECTION, Until.TAG_CHANGES);

  /** No message twice, whatever its tag. */
  static final Prefix UNREPEATED = once(Counted.DIRECTION);

  /** The guesses worth trying on this many ranks. */
  static List<Prefix> all(int ranks) {
    int most = 2 * ranks + 64;
    List<Prefix> all =
        new ArrayList<>(
            List.of(
                NATURAL,
                UNREPEATED,
                once(Counted.PEER),
                once(Counted.DIRECTION_AND_TAG),
                once(Counted.DIRECTION, Until.SIZE_CHANGES),
                once(Counted.DIRECTION, Until.RECEIVE_AFTER_SEND),
                new Prefix(Counted.DIRECTION, 2, ANY, ANY, Set.of()),
                new Prefix(Counted.DIRECTION, 2, ANY, ANY, Set.of(Until.TAG_CHANGES)),
                new Prefix(Counted.DIRECTION, 16, ANY, ANY, Set.of(Until.SEND_AFTER_RECEIVE)),
                new Prefix(Counted.PEER, 1, ANY, 1, Set.of(Until.RECEIVE_AFTER_SEND)),
                new Prefix(Counted.PEER, 1, 1, ANY, Set.of(Until.RECEIVE_AFTER_SEND)),
                new Prefix(Counted.DIRECTION, most, most, most, Set.of(Until.PEER_CHANGES)),
                new Prefix(
                    Counted.DIRECTION,
                    most,
                    most,
                    most,
                    Set.of(Until.PEER_CHANGES, Until.TAG_CHANGES))));
    for (int rounds = 1; 1 << rounds - 1 < ranks; rounds++) {
      all.add(new Prefix(Counted.DIRECTION, 1, rounds, rounds, Set.of()));
    }
    return all;
  }

  private static Prefix once(Counted counted, Until... until) {
    return new Prefix(
        counted,
        1,
        counted == Counted.DIRECTION_AND_TAG ? 256 : ANY,
        counted == Counted.DIRECTION_AND_TAG ? 256 : ANY,
        Set.of(until));
  }

  /**
   * The step at which the prefix that starts at {@code first} ends, at the latest at {@code end}.
   * It counts the meetings in a map that is reused.
   */
  int end(Exchange exchange, int first, int end, Long2IntOpenHashMap met) {
    met.clear();
    met.trim(16);

    int[] taken = new int[2];
    int[] peers = new int[2];
    for (int step = first; step < end; step++) {
      int side = exchange.isSend(step) ? 0 : 1;
      long key =
          2L * exchange.peer(step)
              + (counted == Counted.PEER ? 0 : side)
              + (counted == Counted.DIRECTION_AND_TAG ? (long) exchange.tag(step) << 32 : 0);
      if (met.addTo(key, 1) >= perPeer
          || taken[side] >= (side == 0 ? sends : receives)
          || exchange.tag(step) != exchange.tag(first) && until.contains(Until.TAG_CHANGES)
          || exchange.bytes(step) != exchange.bytes(first) && until.contains(Until.SIZE_CHANGES)
          || taken[1 - side] > 0
              && until.contains(side == 0 ? Until.SEND_AFTER_RECEIVE : Until.RECEIVE_AFTER_SEND)
          || taken[side] > 0
              && peers[side] != exchange.peer(step)
              && until.contains(Until.PEER_CHANGES)) {
        return step;
      }
      taken[side]++;
      peers[side] = exchange.peer(step);
    }
    return end;
  }
}
