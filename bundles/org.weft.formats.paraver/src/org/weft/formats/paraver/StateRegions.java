package org.weft.formats.paraver;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import org.weft.model.Category;
import org.weft.model.Signature;
import org.weft.model.input.Emitter;

/**
 * Emits one thread's states, and the gaps between them, as innermost regions, so that the innermost
 * region is an application region only in the state Running.
 */
final class StateRegions {
  private static final int NONE = Signature.NONE;

  private final Emitter out;
  private final Labels labels;
  private final boolean mainThread;
  private final Long2IntMap regionOfState = new Long2IntOpenHashMap();
  private final Int2ObjectMap<Category> categoryOfRegion = new Int2ObjectOpenHashMap<>();
  private long gapState;
  private long state;
  private long stateBeginTicks = Long.MIN_VALUE;
  private long callBeginTicks = Long.MAX_VALUE;
  private long stateEndTicks = Long.MIN_VALUE;
  private int openRegion = NONE;

  /**
   * Creates the regions of a thread.
   *
   * @param gapState what the time without a state record is: {@link Labels#IDLE} or {@link
   *     Labels#UNKNOWN_STATE}
   */
  StateRegions(Emitter out, Labels labels, boolean mainThread, long gapState) {
    this.out = out;
    this.labels = labels;
    this.mainThread = mainThread;
    this.gapState = gapState;
  }

  void beginState(long ticks, long endTicks, long newState) {
    close(ticks);
    stateBeginTicks = ticks;
    stateEndTicks = endTicks;
    state = newState;
  }

  void beginCall(long ticks) {
    callBeginTicks = ticks;
  }

  /** Marks the end of the process, after which a gap is idle. */
  void endProcess() {
    gapState = Labels.IDLE;
  }

  /**
   * Covers an interval in which the thread has no record.
   *
   * @param callerCount how many of the open regions are callers of the last MPI call
   */
  void cover(long fromTicks, long toTicks, boolean inMpiCall, int callerCount) {
    if (stateEndTicks > fromTicks) {
      open(fromTicks, state, false, inMpiCall, callerCount);
      if (stateEndTicks <= toTicks) {
        close(stateEndTicks);
      }
    }
    if (stateEndTicks < toTicks) {
      open(Math.max(fromTicks, stateEndTicks), gapState, true, inMpiCall, callerCount);
    }
  }

  /** Leaves the region of the state, if one is open. */
  void close(long ticks) {
    if (openRegion != NONE) {
      out.leave(ticks, openRegion);
      openRegion = NONE;
    }
  }

  private void open(long ticks, long shown, boolean gap, boolean inMpiCall, int callerCount) {
    if (openRegion == NONE && isNeeded(shown, gap, inMpiCall, callerCount)) {
      openRegion = regionOfState.getOrDefault(shown, NONE);
      if (openRegion == NONE) {
        openRegion = labels.state(shown);
        regionOfState.put(shown, openRegion);
      }
      out.enter(ticks, openRegion);
    }
  }

  /** Whether a state says more than the open regions do. */
  private boolean isNeeded(long shown, boolean gap, boolean inMpiCall, int callerCount) {
    if (out.depth() == 0) {
      return !gap || mainThread || shown != Labels.IDLE;
    }
    if (gap && inMpiCall && stateBeginTicks >= callBeginTicks) {
      // The call has outlasted its state: the cutter ends open calls at the end of the cut.
      return true;
    }
    Category innermost = categoryOfRegion.get(out.top());
    if (innermost == null) {
      innermost = labels.region(out.top()).category();
      categoryOfRegion.put(out.top(), innermost);
    }
    return innermost == Category.APPLICATION
        ? shown != Labels.RUNNING || out.depth() == callerCount
        : innermost == Category.RUNTIME && !gap && !inMpiCall;
  }
}
