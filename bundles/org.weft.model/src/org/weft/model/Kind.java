package org.weft.model;

import java.util.List;

/**
 * What an event means. The order of the constants is part of the {@code .weft} format.
 *
 * <p>A kind names the leading values of its events; an importer may append more.
 */
public enum Kind {
  /** A record that the model has no use for, kept for export. */
  OTHER,
  /** The subject is the region. */
  ENTER,
  /** The subject is the region. */
  LEAVE,
  SEND(Field.TAG, Field.BYTES),
  ISEND(Field.TAG, Field.BYTES, Field.NEW_REQUEST),
  ISEND_COMPLETE(Field.REQUEST),
  RECEIVE(Field.TAG, Field.BYTES),
  IRECEIVE_POST(Field.NEW_REQUEST),
  /** The completion of a posted receive. */
  IRECEIVE(Field.TAG, Field.BYTES, Field.REQUEST),
  CANCEL(Field.REQUEST),
  COLLECTIVE_BEGIN,
  /** The subject is the {@link Collective}'s ordinal and the peer is the root. */
  COLLECTIVE_END(Field.BYTES, Field.BYTES_RECEIVED),
  /** A write begins. The subject is the file, and the offset is -1 if it is not known. */
  WRITE(Field.BYTES, Field.IO_OPERATION, Field.OFFSET),
  /** The subject is the file. */
  IO_END(Field.BYTES, Field.IO_OPERATION),
  /** The subject is a set of counters, and the values are their readings. */
  COUNTERS,
  /** The tracer wrote its buffer out. */
  FLUSH(Field.DURATION_TICKS),
  ICOLLECTIVE_POST(Field.NEW_REQUEST),
  /**
   * The completion of a non-blocking collective; subject and peer as in {@link #COLLECTIVE_END}.
   */
  ICOLLECTIVE_END(Field.BYTES, Field.BYTES_RECEIVED, Field.REQUEST),
  /** A read begins; as {@link #WRITE}. */
  READ(Field.BYTES, Field.IO_OPERATION, Field.OFFSET),
  /** A hash of what the next send carries. */
  PAYLOAD(Field.HASH);

  /** The meaning of one value of an event. */
  public enum Field {
    TAG,
    BYTES,
    BYTES_RECEIVED,
    NEW_REQUEST,
    REQUEST,
    IO_OPERATION,
    DURATION_TICKS,
    OFFSET,
    HASH
  }

  private final List<Field> fields;

  Kind(Field... fields) {
    this.fields = List.of(fields);
  }

  public List<Field> fields() {
    return fields;
  }

  public boolean sends() {
    return this == SEND || this == ISEND;
  }

  public boolean receives() {
    return this == RECEIVE || this == IRECEIVE;
  }
}
