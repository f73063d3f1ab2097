package org.weft.analysis;

import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.weft.flowgraph.Events;
import org.weft.model.Progress;
import org.weft.model.Units;

/** A part of a trace: a range of time, both ends included, on some ranks. */
public record Scope(long startTicks, long endTicks, RankSet ranks) {
  public static Scope whole(Trace trace) {
    return new Scope(0, trace.endTicks(), RankSet.range(0, trace.ranks()));
  }

  public Scope during(long otherStart, long otherEnd) {
    return new Scope(otherStart, otherEnd, ranks);
  }

  /** The length of the range. */
  public long ticks() {
    return endTicks - startTicks;
  }

  public boolean contains(long ticks) {
    return ticks >= startTicks && ticks <= endTicks;
  }

  public boolean overlaps(Scope other) {
    return startTicks <= other.endTicks
        && endTicks >= other.startTicks
        && ranks.intersects(other.ranks);
  }

  /** How many of a location's blocks reach into the range. */
  public int blocks(Trace trace, int location) {
    return trace.blockAt(location, endTicks) - trace.blockAt(location, startTicks) + 1;
  }

  public boolean coversAllTime(Trace trace) {
    return startTicks <= 0 && endTicks >= trace.endTicks();
  }

  /** The locations of the ranks. */
  public int[] locations(Trace trace) {
    return IntStream.range(0, trace.locations())
        .filter(i -> ranks.contains(trace.rank(i)))
        .toArray();
  }

  /** Decodes each of a location's blocks that may reach into the range. */
  public void forEachBlock(Trace trace, int location, Progress progress, Consumer<Events> action) {
    Events events = new Events();
    boolean all = coversAllTime(trace);
    for (int block = all ? 0 : trace.blockAt(location, startTicks);
        block < trace.walk(location).blocks();
        block++) {
      trace.decode(location, block, events);
      if (!all && events.startTicks > endTicks) {
        return;
      }
      action.accept(events);
      progress.advance(events.count);
    }
  }

  /** In words, such as {@code 1.20 s to 1.50 s, ranks 0-3}. */
  public String describe(Trace trace) {
    return (coversAllTime(trace)
            ? "whole run"
            : Units.range(trace.seconds(startTicks), trace.seconds(endTicks)))
        + (ranks.size() == trace.ranks() ? "" : ", " + ranks.named("rank"));
  }
}
