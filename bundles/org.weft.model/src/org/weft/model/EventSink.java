package org.weft.model;

/** Takes the events of one location, in their order. */
public interface EventSink {
  /** Returns the number by which events name this signature. */
  int declare(Signature signature);

  /**
   * Takes one event.
   *
   * @param ticks the time as recorded
   * @param values holds the event's values at its start; it is not kept
   */
  void event(long ticks, int signature, long[] values);

  /**
   * Takes several events, each a repeat of one from a table. A sink may take them faster so.
   *
   * @param repeats each event's index in {@code signatures} and {@code values}
   */
  default void events(int count, long[] ticks, int[] repeats, int[] signatures, long[][] values) {
    for (int i = 0; i < count; i++) {
      event(ticks[i], signatures[repeats[i]], values[repeats[i]]);
    }
  }

  /** Says that this location's clock was measured to need {@code offsetTicks} added at a time. */
  default void clockOffset(long ticks, long offsetTicks) {}

  /** Takes the bytes that the format needs to write this location again, before any event. */
  default void keep(byte[] bytes) {}

  default void anomaly(Anomaly anomaly) {}
}
