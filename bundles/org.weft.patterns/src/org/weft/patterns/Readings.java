package org.weft.patterns;

import java.util.List;
import org.weft.analysis.Messages;
import org.weft.analysis.Selection;

/**
 * Reads endpoints as instances. A program repeats itself, so what the same ranks have done before
 * is recognized by its hash, and no {@link Exchange} is made of it.
 */
final class Readings {

  /** The exchange may be that of other endpoints, whose tags all differ by one number. */
  record Reading(Exchange exchange, List<Claim> claims) {}

  private final Messages messages;
  private final Stretches stretches;
  private final Reader reader;
  private final boolean hasSizes;
  private final Memo<Reading> known = new Memo<>(1 << 21);

  Readings(Messages messages, Stretches stretches, Reader reader, boolean hasSizes) {
    this.hasSizes = hasSizes;
    this.messages = messages;
    this.stretches = stretches;
    this.reader = reader;
  }

  /** Takes endpoints by rank and then in its order, with both ends of each message. */
  Reading of(int[] endpoints) {
    stretches.number(endpoints);
    return messages.hasPayloads()
        ? read(endpoints)
        : known.get(key(endpoints), endpoints.length, () -> read(endpoints));
  }

  private Reading read(int[] endpoints) {
    Exchange exchange =
        Exchange.of(
            messages, endpoints, stretches.steps(messages.many(endpoints).partners()), hasSizes);
    return new Reading(exchange, reader.read(exchange));
  }

  private Digest.Key key(int[] endpoints) {

    Digest digest = new Digest(endpoints.length, messages.tag(endpoints[0]));
    Selection.batches(endpoints)
        .map(messages::many)
        .forEach(own ->
            digest.add(
                own.ranks(),
                stretches.steps(own.partners()),
                own.areSends(),
                own.bytes(),
                own.tags()));
    return digest.key();
  }
}
