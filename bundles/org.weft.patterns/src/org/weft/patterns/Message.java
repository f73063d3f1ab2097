package org.weft.patterns;

import java.util.List;

/** A message between two world ranks, by which the examples of series are compared. */
record Message(int sender, int receiver, long bytes) {
  static List<Message> listAll(Exchange exchange) {
    return exchange
        .sends()
        .mapToObj(send ->
            new Message(
                exchange.worldRank(exchange.rank(send)),
                exchange.worldRank(exchange.peer(send)),
                exchange.bytes(send)))
        .toList();
  }

  Message withoutSize() {
    return new Message(sender, receiver, Exchange.UNKNOWN_BYTES);
  }
}
