package org.weft.model;

import java.util.List;

/** A trace whose definitions are known and whose locations can be read, each on its own thread. */
public interface TraceSource {
  Definitions definitions();

  /** The bytes that the format needs to write the definitions again. */
  default byte[] kept() {
    return new byte[0];
  }

  /** What is irregular in the definitions. */
  default List<Anomaly> anomalies() {
    return List.of();
  }

  /** The sum of the work that reading all locations reports. */
  default long work() {
    return 0;
  }

  /** Reads one location as far as it is whole; damage becomes an {@link Anomaly}. */
  void read(int location, EventSink sink, Progress progress);
}
