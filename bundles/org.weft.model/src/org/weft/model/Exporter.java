package org.weft.model;

import java.io.IOException;
import java.nio.file.Path;

/** Writes a trace in one format. Register it at {@value #POINT}. */
public interface Exporter {
  String POINT = "org.weft.model.exporters";

  /**
   * Whether it wants the events exactly as they were imported. If not, it gets them as analysed:
   * times count from the first event on one clock, peers are world ranks, and each send and receive
   * has two more values at its end: 1 if the MPI library made it inside another call, else 0; and
   * last its message's number, or -1 if it has no partner.
   */
  default boolean wantsRecorded() {
    return false;
  }

  /** Fails if this machine lacks what it takes to write a trace from another format. */
  default void checkReady() {}

  /**
   * Writes the file or folder {@code target}, which does not exist yet.
   *
   * @throws WeftException if this trace cannot be put in the format
   */
  void write(TraceSource trace, Path target, Progress progress) throws IOException;
}
