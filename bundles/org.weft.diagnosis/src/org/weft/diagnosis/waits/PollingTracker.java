package org.weft.diagnosis.waits;

import org.weft.analysis.Operations;

/**
 * Attributes one location's tests and probes to a <em>target</em>: the next operation, other than a
 * test that completes nothing late. They wait until the target's latest partner has started.
 */
final class PollingTracker {
  private final Waits waits;
  private final Operations operations;
  private final DependencyTable dependencies;
  private final int location;
  private final int endOperation;

  private int target;
  private int cause;
  private long causeTicks;
  private boolean targetIsPost;
  private boolean targetIsUnknown;

  /** The time until which some request with known partners is open. */
  private long requestsOpenUntilTicks = Long.MIN_VALUE;

  private long waitStartTicks;
  private long waitEndTicks;
  private long waitTicks;
  private int waitPathId;
  private State waitState = State.POLLING;

  PollingTracker(Waits waits, int location) {
    this.waits = waits;
    this.location = location;
    operations = waits.operations;
    dependencies = waits.dependencies;
    endOperation = operations.end(location);
    findTarget(dependencies.isPolling(location) ? operations.first(location) : endOperation);
  }

  /** Takes each operation of the location as it is entered. */
  void enterOperation(int operation) {
    if (target < operation) {
      finishWait();
      findTarget(operation);
    }
    int completion =
        dependencies.isPolling(location) ? dependencies.getCompletion(operation) : Operations.NONE;
    if (completion != Operations.NONE) {
      requestsOpenUntilTicks = Math.max(requestsOpenUntilTicks, operations.leaveTicks(completion));
    }
  }

  /** Takes an interval inside a test or probe, and returns how many of its ticks are waiting. */
  long addPoll(CallType type, int pathId, long fromTicks, long toTicks) {
    if (target < endOperation && fromTicks >= operations.leaveTicks(target)) {
      finishWait();
      findTarget(target + 1);
    }
    long ticks =
        hasCause(type) && causeTicks > fromTicks ? Math.min(toTicks, causeTicks) - fromTicks : 0;
    if (ticks > 0) {
      waitStartTicks = waitTicks == 0 ? fromTicks : waitStartTicks;
      waitEndTicks = fromTicks + ticks;
      waitTicks += ticks;
      waitPathId = pathId;
      waitState = type == CallType.BLOCKING_PROBE ? State.LATE_SENDER : State.POLLING;
    }
    return ticks;
  }

  /** Whether the partners of the poll that was added last, at {@code fromTicks}, are known. */
  boolean arePartnersKnown(CallType type, long fromTicks) {
    return !targetIsUnknown
        && (hasCause(type)
            || type != CallType.BLOCKING_PROBE && fromTicks < requestsOpenUntilTicks);
  }

  /** Writes the wait that the polls since the last target add up to, if any. */
  void finishWait() {
    if (waitTicks > 0) {
      waits.setCause(
          waits.append(location, waitPathId, waitStartTicks, waitEndTicks, waitTicks),
          waits.points.of(target),
          cause,
          dependencies.getPolledEndpoint(target),
          waitState);
      waitTicks = 0;
      causeTicks = Long.MIN_VALUE;
    }
  }

  /** A test cannot be for a receive that is not yet posted, but a probe can. */
  private boolean hasCause(CallType type) {
    return cause != Operations.NONE && !(targetIsPost && type == CallType.TEST);
  }

  private void findTarget(int firstOperation) {
    target = firstOperation;
    while (target < endOperation
        && dependencies.getCallType(target).isTestOrProbe()
        && dependencies.getPolledCause(target) == Operations.NONE
        && !dependencies.hasUnknownPartner(target)) {
      target++;
    }
    boolean found = target < endOperation;
    cause = found ? dependencies.getPolledCause(target) : Operations.NONE;
    causeTicks = cause == Operations.NONE ? Long.MIN_VALUE : operations.enterTicks(cause);
    targetIsPost = found && dependencies.getCallType(target) == CallType.RECEIVE_POST;
    targetIsUnknown = found && dependencies.hasUnknownPartner(target);
  }
}
