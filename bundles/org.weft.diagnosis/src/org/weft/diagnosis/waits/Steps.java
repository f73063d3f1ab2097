package org.weft.diagnosis.waits;

import java.util.stream.IntStream;
import org.weft.analysis.Rows;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.model.Progress;
import org.weft.model.Search;

/**
 * Logical time, as in Ravel. An operation's step is one past that of the one before it and of the
 * sends that it receives, and the members of a collective that waits for all share a step. Its
 * lateness is how long after the first operation of its step it ends.
 */
public final class Steps extends Causal {
  /** For each step, when its first operation ends, and the same made to ascend. */
  private final Rows exits;

  private final int last;

  private Steps(Trace trace, Progress progress) {
    super(trace, Scope.whole(trace), progress);
    run(progress);
    last =
        IntStream.range(0, trace.locations())
            .filter(location -> limit(location) > first(location))
            .map(location -> step(limit(location) - 1))
            .max()
            .orElse(0);
    exits = Rows.scratch(last + 1L, 16);
    IntStream.rangeClosed(1, last).forEach(step -> exits.setLong(step, 0, trace.endTicks()));
    for (int location = 0; location < trace.locations(); location++) {
      for (int operation = operations.first(location);
          operation < operations.end(location);
          operation++) {
        exits.setLong(
            step(operation),
            0,
            Math.min(exits.getLong(step(operation), 0), operations.leaveTicks(operation)));
      }
    }
    IntStream.rangeClosed(1, last)
        .forEach(step ->
            exits.setLong(
                step,
                8,
                step == last
                    ? trace.endTicks()
                    : Math.max(ticks(step - 1), exits.getLong(step, 0))));
  }

  public static Steps of(Trace trace, Progress progress) {
    return trace.derived(Steps.class, () -> new Steps(trace, progress));
  }

  /** An operation's step, from 1. */
  public int step(int operation) {
    return (int) end(operation);
  }

  /** A location's first operation at or after a step. */
  public int operationAt(int location, int step) {
    return Search.first(
        operations.first(location), operations.end(location), operation -> step(operation) >= step);
  }

  public int last() {
    return last;
  }

  public long latenessTicks(int operation) {
    return operations.leaveTicks(operation) - exits.getLong(step(operation), 0);
  }

  /** When the run reaches the end of a step; step 0 ends at its start, and the last at its end. */
  public long ticks(int step) {
    return exits.getLong(step, 8);
  }

  /** The step that is under way at a time. */
  public int stepAt(long ticks) {
    return Search.first(1, last, step -> ticks(step) > ticks);
  }

  @Override
  long start(int location, int operation, long before) {
    return before + 1;
  }

  @Override
  long latency() {
    return 1;
  }

  @Override
  boolean follows(State state) {
    return state.alignsAll();
  }
}
