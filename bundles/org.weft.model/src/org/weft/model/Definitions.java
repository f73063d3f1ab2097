package org.weft.model;

import java.util.List;
import java.util.Map;

/**
 * The names behind the numbers in a trace's events.
 *
 * @param format the original format's name
 * @param creator the format's version and the tracer, as far as they are known
 * @param records of the input, or 0 where each is one event
 * @param locations sorted by rank, then thread; a location is known by its index here
 * @param counters the counters in each set
 */
public record Definitions(
    String format,
    String creator,
    long ticksPerSecond,
    long records,
    List<Location> locations,
    Map<Integer, Region> regions,
    Map<Integer, Communicator> communicators,
    Map<Integer, String> files,
    Map<Integer, List<Counter>> counters) {

  /** A count of ticks in nanoseconds, with no digit lost to a double. */
  public long nanoseconds(long ticks) {
    return Math.floorDiv(ticks, ticksPerSecond) * 1_000_000_000
        + Math.round(Math.floorMod(ticks, ticksPerSecond) * 1e9 / ticksPerSecond);
  }

  public int ranks() {
    return locations.isEmpty() ? 0 : locations.getLast().rank() + 1;
  }

  /** The region with this id, or a stand-in if the trace never defines it. */
  public Region region(int id) {
    Region region = regions.get(id);
    if (region != null) {
      return region;
    }
    return switch (id) {
      case Region.FLUSH -> new Region("Trace buffer flush", Category.TRACER, "", 0);
      case Region.UNRECORDED -> new Region("Unrecorded time", Category.UNANALYSED, "", 0);
      default -> new Region("region " + Integer.toUnsignedString(id), Category.APPLICATION, "", 0);
    };
  }

  /** The world rank of a signature's peer as the given rank means it, or {@link Signature#NONE}. */
  public int worldPeer(Signature signature, int rank) {
    Communicator communicator = communicators.get(signature.communicator());
    int peer =
        communicator == null ? Signature.NONE : communicator.worldRank(signature.peer(), rank);
    return peer >= 0 && peer < ranks() ? peer : Signature.NONE;
  }
}
