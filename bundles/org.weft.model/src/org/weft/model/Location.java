package org.weft.model;

/**
 * One stream of events of a rank.
 *
 * @param id the number that the trace's format gives it
 * @param rank the rank in {@code MPI_COMM_WORLD}; processes outside MPI follow the last rank
 * @param thread 0 for the rank's main thread; devices and sensors follow the threads
 * @param node the machine that it ran on
 */
public record Location(long id, String name, int rank, int thread, String node, Type type) {
  /** What produces a location's events. The order is part of the {@code .weft} format. */
  public enum Type {
    /** A CPU thread. */
    THREAD,
    /** A stream or queue of an accelerator. */
    DEVICE,
    /** A track that executes nothing: a sensor, or annotations of other locations' work. */
    AUXILIARY
  }

  /** Creates a CPU thread. */
  public Location(long id, String name, int rank, int thread, String node) {
    this(id, name, rank, thread, node, Type.THREAD);
  }
}
