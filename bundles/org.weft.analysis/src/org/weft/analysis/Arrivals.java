package org.weft.analysis;

import java.util.Arrays;
import java.util.function.Consumer;

/** Some of the matched messages that a rank receives: who sent each, when, and when it arrived. */
record Arrivals(int[] senders, long[] sent, long[] received) {
  /** Takes messages with their times as recorded. */
  static void forEach(Messages messages, int rank, Consumer<Arrivals> action) {
    for (Selection batch : messages.batches(rank)) {
      Endpoints own = messages.many(batch);
      int[] partners = own.partners();
      long[] ticks = batch.longs(messages.rows, Messages.TICKS);
      int count = keepMatchedReceives(own, partners, ticks);
      if (count > 0) {
        Selection sends = Selection.of(Arrays.copyOf(partners, count));
        action.accept(
            new Arrivals(
                sends.ranges(messages.layout.endpoints()),
                sends.longs(messages.rows, Messages.TICKS),
                Arrays.copyOf(ticks, count)));
      }
    }
  }

  /** Moves them to the start of both arrays, and counts them. */
  private static int keepMatchedReceives(Endpoints own, int[] partners, long[] ticks) {
    int count = 0;
    for (int i = 0; i < partners.length; i++) {
      if (!own.isSend(i) && partners[i] >= 0) {
        partners[count] = partners[i];
        ticks[count++] = ticks[i];
      }
    }
    return count;
  }

  /** Passes on the messages that seem to arrive before they are sent, by the given times. */
  void forEachBackward(long[] sentAt, long[] receivedAt, int rank, ClockRepair.Order order) {
    for (int i = -1; (i = nextBackward(sentAt, receivedAt, i + 1)) < senders.length; ) {
      order.require(senders[i], sent[i], rank, received[i]);
    }
  }

  private static int nextBackward(long[] sentAt, long[] receivedAt, int from) {
    int i = from;
    while (i < sentAt.length && sentAt[i] <= receivedAt[i]) {
      i++;
    }
    return i;
  }
}
