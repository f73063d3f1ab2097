package org.weft.analysis;

import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.longs.LongList;
import org.weft.model.Search;
import org.weft.model.Units;

/**
 * Stretches of a run that the user can step through, such as the iterations of a loop.
 *
 * @param noun what one of them is called
 * @param bounds the start and the end of each, in the order of time
 * @param complete false if there are more than {@link #MOST}, and only the first are listed
 * @param locations of each, if they are single calls; else none
 */
public record Occurrences(
    String noun, LongList bounds, RankSet ranks, boolean complete, IntList locations) {
  public static final int MOST = 1 << 20;

  public Occurrences(String noun, LongList bounds, RankSet ranks, boolean complete) {
    this(noun, bounds, ranks, complete, IntList.of());
  }

  public int size() {
    return bounds.size() / 2;
  }

  public Scope scope(int index) {
    return new Scope(bounds.getLong(2 * index), bounds.getLong(2 * index + 1), ranks);
  }

  /** As {@link #scope(int)}, but on its own rank if it is a single call. */
  public Scope scope(int index, Trace trace) {
    return locations.isEmpty()
        ? scope(index)
        : new Scope(
            bounds.getLong(2 * index),
            bounds.getLong(2 * index + 1),
            RankSet.of(trace.rank(locations.getInt(index))));
  }

  /** The first that starts at or after a time, or their count. */
  public int indexAt(long ticks) {
    return Search.first(0, size(), i -> bounds.getLong(2 * i) >= ticks);
  }

  /** Such as {@code Iteration 3 of 12}. */
  public String describe(int index) {
    return noun
        + " "
        + Units.count(index + 1)
        + " of "
        + (complete ? "" : "the first ")
        + Units.count(size());
  }
}
