package org.weft.analysis;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayFIFOQueue;
import java.util.List;
import java.util.stream.Stream;
import org.weft.model.Parallel;
import org.weft.model.Progress;
import org.weft.model.Signature;

/**
 * Pairs sends with receives. Between one sender and one receiver, on one communicator and with one
 * tag, the n-th send meets the n-th receive that was posted; times play no part.
 */
final class Matching {
  private final Messages messages;

  /** By tag, the sends that a later one has overtaken. */
  private final Int2ObjectMap<IntArrayFIFOQueue> overtaken = new Int2ObjectOpenHashMap<>(2);

  private int nextSend;
  private int matched;

  private Matching(Messages messages, int firstSend) {
    this.messages = messages;
    nextSend = firstSend;
  }

  static void run(Trace trace, Messages messages, Progress progress) {
    List<Lanes> sends = Stream.generate(Lanes::new).limit(trace.ranks()).toList();
    List<Lanes> receives = Stream.generate(Lanes::new).limit(trace.ranks()).toList();
    progress.begin("Matching messages", trace.store().events() + messages.endpoints());
    Parallel.run(
        trace.ranks(),
        rank ->
            new EndpointScan(trace, messages, rank, sends.get(rank), receives.get(rank))
                .run(progress));
    Parallel.run(
        trace.ranks(),
        rank -> {
          receives
              .get(rank)
              .forEach((sender, communicator, head) -> {
                if (sender != Signature.NONE) {
                  messages.addUnmatched(
                      rank,
                      -2
                          * new Matching(messages, sends.get(sender).head(rank, communicator))
                              .matchAll(head));
                }
              });
          progress.advance(messages.first(rank + 1) - messages.first(rank));
        });
    messages.collectives().link();
  }

  /** Returns the count of messages. */
  private int matchAll(int firstReceive) {
    for (int receive = firstReceive; receive != Lanes.END; ) {
      receive = match(receive);
    }
    return matched;
  }

  /** Returns the lane's next receive. */
  private int match(int receive) {
    int next = Lanes.next(messages, receive);
    int tag = messages.tag(receive);
    int send = overtaken.isEmpty() ? Messages.UNMATCHED : takeOvertaken(tag);
    while (send == Messages.UNMATCHED && nextSend != Lanes.END) {
      int candidate = nextSend;
      nextSend = Lanes.next(messages, candidate);
      if (messages.isCancelled(candidate)) {
        continue;
      }
      int own = messages.tag(candidate);
      if (own == tag) {
        send = candidate;
      } else {
        overtaken.computeIfAbsent(own, _ -> new IntArrayFIFOQueue()).enqueue(candidate);
      }
    }
    if (send != Messages.UNMATCHED) {
      matched++;
      messages.rows.setInt(send, Messages.PARTNER, receive);
      messages.rows.setInt(receive, Messages.PARTNER, send);
    }
    return next;
  }

  private int takeOvertaken(int tag) {
    if (!overtaken.containsKey(tag)) {
      return Messages.UNMATCHED;
    }
    int send = overtaken.get(tag).dequeueInt();
    if (overtaken.get(tag).isEmpty()) {
      overtaken.remove(tag);
    }
    return send;
  }
}
