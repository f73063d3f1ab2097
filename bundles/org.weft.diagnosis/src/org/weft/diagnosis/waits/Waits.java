package org.weft.diagnosis.waits;

import com.google.common.base.Suppliers;
import java.util.Arrays;
import java.util.OptionalInt;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.weft.analysis.Messages;
import org.weft.analysis.Operations;
import org.weft.analysis.RankSet;
import org.weft.analysis.Rows;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.flowgraph.Walk;
import org.weft.model.Kind;
import org.weft.model.Parallel;
import org.weft.model.Progress;
import org.weft.model.Units;

/** Every wait state of a trace, and the time for which none can be determined. */
public final class Waits extends IntervalTable {
  public static final int NONE = -1;

  private static final int POINT = 0;
  private static final int CAUSE = 4;
  private static final int ENDPOINT = 8;
  private static final int STATE = 12;
  private static final int ROW_BYTES = 16;

  final Operations operations;
  final Points points;
  final DependencyTable dependencies;
  private final IntervalTable unanalysed;
  private final Rows rows;
  private final Supplier<Intervals> intervals;

  private Waits(Trace trace, Progress progress) {
    Messages messages = trace.messages(progress);
    DependencyTable table = DependencyTable.detect(trace, progress);
    Points found = new Points(trace, messages.operations(), table);
    super(
        trace,
        new Work(trace, found),
        allocateRows(
            trace,
            location ->
                IntStream.range(found.first(location), found.first(location + 1))
                    .map(point -> table.countWaits(found.operation(point)))
                    .sum()));
    operations = messages.operations();
    dependencies = table;
    points = found;
    rows = Rows.scratch(getCapacity(), ROW_BYTES);
    unanalysed =
        new IntervalTable(
            trace, work, allocateRows(trace, location -> countPathChanges(trace, location)));
    progress.begin("Measuring wait states", trace.store().events());
    Parallel.run(trace.locations(), location -> new WaitScan(this, location).run(progress));
    intervals = Suppliers.memoize(() -> new Intervals(this, messages.collectives()));
  }

  /** Finds the waits, once per opened trace, which must have times. */
  public static Waits of(Trace trace, Progress progress) {
    return trace.derived(Waits.class, () -> new Waits(trace, progress));
  }

  /**
   * Returns the time in calls whose partners are unknown, apart from any waiting that is known, and
   * the time that the trace does not record.
   */
  public IntervalTable getUnanalysed() {
    return unanalysed;
  }

  public State state(int wait) {
    return State.ALL[rows.getInt(wait, STATE)];
  }

  public int rank(int wait) {
    return trace.rank(location(wait));
  }

  /** The rank that it waits for. */
  public int causeRank(int wait) {
    return trace.rank(causeLocation(wait));
  }

  /** The endpoint of the awaited message on the waiting rank, or {@link Messages#UNMATCHED}. */
  public int endpoint(int wait) {
    return rows.getInt(wait, ENDPOINT);
  }

  public Scope scope(int wait) {
    return new Scope(fromTicks(wait), untilTicks(wait), RankSet.of(rank(wait)));
  }

  /** What the rank that is waited for did, from when the two were last in step until it arrived. */
  public Scope causeScope(int wait) {
    return intervals().causeScope(wait);
  }

  /** The wait of which the most lies in a scope. */
  public OptionalInt longest(Scope scope) {
    int[] best = {NONE};
    forEach(
        scope,
        wait ->
            best[0] =
                best[0] == NONE || ticksIn(wait, scope) > ticksIn(best[0], scope) ? wait : best[0]);
    return best[0] == NONE ? OptionalInt.empty() : OptionalInt.of(best[0]);
  }

  /** In words, such as {@code Late sender: rank 1 waits 5.00 ms for rank 0}. */
  public String describe(int wait) {
    return state(wait).title()
        + ": rank "
        + rank(wait)
        + " waits "
        + Units.seconds(trace.seconds(ticks(wait)))
        + " for rank "
        + causeRank(wait);
  }

  Intervals intervals() {
    return intervals.get();
  }

  /** The point that waits, or that ends the polling. */
  int point(int wait) {
    return rows.getInt(wait, POINT);
  }

  /** The point whose start is awaited. */
  int cause(int wait) {
    return rows.getInt(wait, CAUSE);
  }

  int causeLocation(int wait) {
    return operations.location(points.operation(cause(wait)));
  }

  /** When the awaited point starts. */
  long causeTicks(int wait) {
    return operations.enterTicks(points.operation(cause(wait)));
  }

  /** Completes the row of a wait that {@link #append} has returned. */
  void setCause(int wait, int point, int causeOperation, int endpoint, State state) {
    rows.setInt(wait, POINT, point);
    rows.setInt(wait, CAUSE, points.of(causeOperation));
    rows.setInt(wait, ENDPOINT, endpoint);
    rows.setInt(wait, STATE, state.ordinal());
  }

  /** Returns each location's first row, and then the count of rows. */
  private static int[] allocateRows(Trace trace, IntUnaryOperator rowCountOfLocation) {
    int[] firsts = new int[trace.locations() + 1];
    Parallel.run(
        trace.locations(),
        location -> firsts[location + 1] = rowCountOfLocation.applyAsInt(location));
    Arrays.parallelPrefix(firsts, Math::addExact);
    return firsts;
  }

  private static int countPathChanges(Trace trace, int location) {
    Walk walk = trace.walk(location);
    return Math.clamp(
        walk.events(Kind.ENTER) + walk.events(Kind.LEAVE),
        1,
        Integer.MAX_VALUE / trace.locations());
  }
}
