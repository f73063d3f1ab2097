package org.weft.diagnosis.waits;

import java.util.BitSet;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.weft.analysis.Messages;
import org.weft.analysis.Operations;
import org.weft.analysis.Rows;
import org.weft.analysis.Trace;
import org.weft.model.Parallel;
import org.weft.model.Progress;

/**
 * For each operation, the latest operation that it waited for or polled for, and whether any of its
 * partners is unknown. {@link MessageWaitDetector} and {@link CollectiveWaitDetector} fill it.
 */
final class DependencyTable {
  /** The endpoint of the awaited message, or in a collective the awaited operation. */
  private static final int AWAITED = 0;

  /** The state's ordinal plus one, or 0. */
  private static final int STATE = 4;

  private static final int IS_POINT = 5;
  private static final int HAS_UNKNOWN_PARTNER = 6;

  /**
   * The operation plus one that is awaited after the wait above, which is the one Scalasca counts.
   */
  private static final int SECOND_CAUSE = 7;

  private static final int SECOND_ENDPOINT = 11;
  private static final int SECOND_STATE = 15;

  /** This and the following columns exist only if the trace has tests or probes. */
  private static final int POLLED_CAUSE = 16;

  private static final int POLLED_ENDPOINT = 20;

  /** The last operation, plus one, that completes a request which this one starts. */
  private static final int COMPLETION = 24;

  private static final int POLLING_ROW_BYTES = 28;

  /** A shorter wait for progress cannot be told from a message's latency. */
  private static final double MIN_MISSING_PROGRESS_SECONDS = 100e-6;

  private final long minMissingProgressTicks;
  private final Messages messages;
  private final Operations operations;
  private final Rows rows;
  private final List<CallType[]> callTypes;
  private final BitSet pollingLocations = new BitSet();

  private DependencyTable(Trace trace, Messages messages) {
    this.messages = messages;
    operations = messages.operations();
    minMissingProgressTicks = trace.ticks(MIN_MISSING_PROGRESS_SECONDS);
    callTypes = CallType.listByNode(trace);
    IntStream.range(0, trace.locations())
        .filter(location -> Stream.of(callTypes.get(location)).anyMatch(CallType::isTestOrProbe))
        .forEach(pollingLocations::set);
    rows =
        Rows.scratch(
            operations.limit(), pollingLocations.isEmpty() ? POLLED_CAUSE : POLLING_ROW_BYTES);
  }

  static DependencyTable detect(Trace trace, Progress progress) {
    Messages messages = trace.messages(progress);
    DependencyTable table = new DependencyTable(trace, messages);
    progress.begin("Finding wait states", messages.endpoints());
    Parallel.run(
        trace.ranks(),
        rank -> {
          new MessageWaitDetector(trace, messages, table, rank).run();
          progress.advance(messages.first(rank + 1) - messages.first(rank));
        });
    messages.collectives().instances().forEach(new CollectiveWaitDetector(messages, table)::detect);
    return table;
  }

  /** Returns the operation that {@code operation} waits for, or {@link Operations#NONE}. */
  int getCause(int operation) {
    if (!hasState(operation)) {
      return Operations.NONE;
    }
    int awaited = rows.getInt(operation, AWAITED);
    return switch (getState(operation)) {
      case LATE_SENDER, WRONG_ORDER -> messages.operation(messages.partner(awaited));
      case LATE_RECEIVER -> messages.otherOperation(messages.partner(awaited));
      default -> awaited;
    };
  }

  boolean hasState(int operation) {
    return rows.getByte(operation, STATE) != 0;
  }

  /** Requires an operation that {@link #hasState}. */
  State getState(int operation) {
    return State.ALL[rows.getByte(operation, STATE) - 1];
  }

  /** Returns the awaited message's endpoint, or {@link Messages#UNMATCHED} in a collective. */
  int getEndpoint(int operation) {
    return getState(operation).compareTo(State.LATE_RECEIVER) <= 0
        ? rows.getInt(operation, AWAITED)
        : Messages.UNMATCHED;
  }

  int getSecondCause(int operation) {
    return rows.getInt(operation, SECOND_CAUSE) - 1;
  }

  int getSecondEndpoint(int operation) {
    return rows.getInt(operation, SECOND_ENDPOINT);
  }

  State getSecondState(int operation) {
    return State.ALL[rows.getByte(operation, SECOND_STATE)];
  }

  /** Returns the latest partner of what {@code operation} completes or posts, if it is polled. */
  int getPolledCause(int operation) {
    return pollingLocations.isEmpty() ? Operations.NONE : rows.getInt(operation, POLLED_CAUSE) - 1;
  }

  int getPolledEndpoint(int operation) {
    return rows.getInt(operation, POLLED_ENDPOINT) - 1;
  }

  int getCompletion(int operation) {
    return rows.getInt(operation, COMPLETION) - 1;
  }

  boolean hasUnknownPartner(int operation) {
    return rows.getByte(operation, HAS_UNKNOWN_PARTNER) != 0;
  }

  /** Returns an upper bound on the waits that end in {@code operation}. */
  int countWaits(int operation) {
    return (hasState(operation) ? 1 : 0)
        + (getSecondCause(operation) == Operations.NONE ? 0 : 1)
        + (getPolledCause(operation) == Operations.NONE ? 0 : 1);
  }

  /** Visits the operations that are {@link Points}; on a location that polls, all are. */
  void forEachPoint(int location, IntConsumer visitor) {
    if (isPolling(location)) {
      IntStream.range(operations.first(location), operations.end(location)).forEach(visitor);
    } else {
      rows.forEachNonZero(operations.first(location), operations.end(location), IS_POINT, visitor);
    }
  }

  /** Whether {@code location} has any test or probe. */
  boolean isPolling(int location) {
    return pollingLocations.get(location);
  }

  CallType[] getCallTypesByNode(int location) {
    return callTypes.get(location);
  }

  CallType getCallType(int operation) {
    return callTypes.get(operations.location(operation))[operations.node(operation)];
  }

  /** Records a wait. A call keeps its longest, and a late receiver only if it has no other. */
  void offerWait(int operation, int cause, State state, int awaited) {
    int knownCause = getCause(operation);
    boolean lateReceiver = state == State.LATE_RECEIVER;
    if (!getCallType(operation).isTestOrProbe()
        && (knownCause == Operations.NONE
            || (lateReceiver == (getState(operation) == State.LATE_RECEIVER)
                ? isLater(cause, knownCause)
                : !lateReceiver))) {
      rows.setInt(operation, AWAITED, awaited);
      rows.setByte(operation, STATE, (byte) (state.ordinal() + 1));
      markPoint(operation);
      markPoint(cause);
    }
  }

  /** Records a wait that follows any of {@link #offerWait}; the one that ends last stays. */
  void offerSecondWait(int operation, int cause, State state, int endpoint) {
    if (isLater(cause, getCause(operation)) && isLater(cause, getSecondCause(operation))) {
      rows.setInt(operation, SECOND_CAUSE, cause + 1);
      rows.setInt(operation, SECOND_ENDPOINT, endpoint);
      rows.setByte(operation, SECOND_STATE, (byte) state.ordinal());
      markPoint(operation);
      markPoint(cause);
    }
  }

  /** Whether a call that lasts {@code ticks} after all partners have started can miss progress. */
  boolean canMissProgress(long ticks) {
    return ticks > minMissingProgressTicks;
  }

  /**
   * Records missing progress if a partner stays outside MPI for most of the time from {@code
   * startedTicks} to the end of {@code operation}, and then enters {@code partnerCompletion}.
   */
  void offerMissingProgress(int operation, int partnerCompletion, long startedTicks, int endpoint) {
    long reentryTicks = operations.enterTicks(partnerCompletion);
    long leaveTicks = operations.leaveTicks(operation);
    if (reentryTicks <= startedTicks
        || reentryTicks > leaveTicks
        || partnerCompletion == operations.first(operations.location(partnerCompletion))) {
      return;
    }
    long outsideTicks =
        reentryTicks - Math.max(startedTicks, operations.leaveTicks(partnerCompletion - 1));
    if (canMissProgress(outsideTicks)
        && 2 * outsideTicks > leaveTicks - startedTicks
        && !getCallType(operation).isTestOrProbe()) {
      offerSecondWait(operation, partnerCompletion, State.MISSING_PROGRESS, endpoint);
    }
  }

  /** Records what the tests and probes before {@code operation} wait for; the latest stays. */
  void offerPolledWait(int operation, int cause, int endpoint) {
    if (isPolling(operations.location(operation)) && isLater(cause, getPolledCause(operation))) {
      rows.setInt(operation, POLLED_CAUSE, cause + 1);
      rows.setInt(operation, POLLED_ENDPOINT, endpoint + 1);
      markPoint(cause);
    }
  }

  /** Records that a request with known partners is open from one operation to another. */
  void addRequest(int start, int completion) {
    if (isPolling(operations.location(start)) && completion > getCompletion(start)) {
      rows.setInt(start, COMPLETION, completion + 1);
    }
  }

  void setUnknownPartner(int operation, boolean unknown) {
    rows.setByte(operation, HAS_UNKNOWN_PARTNER, (byte) (unknown ? 1 : 0));
    markPoint(operation);
  }

  void markPoint(int operation) {
    rows.setByte(operation, IS_POINT, (byte) 1);
  }

  /** Whether {@code operation} is entered after {@code other}, which may be none. */
  boolean isLater(int operation, int other) {
    return other == Operations.NONE
        || operations.enterTicks(operation) > operations.enterTicks(other);
  }
}
