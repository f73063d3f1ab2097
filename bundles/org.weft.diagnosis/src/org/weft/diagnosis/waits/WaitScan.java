package org.weft.diagnosis.waits;

import it.unimi.dsi.fastutil.longs.LongList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;
import org.weft.analysis.Flushes;
import org.weft.analysis.Operations;
import org.weft.analysis.Scope;
import org.weft.flowgraph.Events;
import org.weft.flowgraph.FlowGraph;
import org.weft.model.Kind;
import org.weft.model.Progress;
import org.weft.model.Search;

/**
 * Splits one location's time into waits and {@link Work}, and lists the part of the work that is
 * unanalysed.
 */
final class WaitScan {
  /** The events that show their call to be an operation. */
  private static final Set<Kind> OPERATION_RECORDS =
      EnumSet.of(
          Kind.SEND,
          Kind.ISEND,
          Kind.RECEIVE,
          Kind.IRECEIVE,
          Kind.IRECEIVE_POST,
          Kind.COLLECTIVE_BEGIN,
          Kind.COLLECTIVE_END);

  private final Waits waits;
  private final Operations operations;
  private final DependencyTable dependencies;
  private final int location;
  private final int endOperation;
  private final Work.Writer work;
  private final LongList flushes;
  private final FlowGraph graph;
  private final CallType[] callTypesByNode;
  private final PollingTracker polling;

  /** Each edge's path id, or {@link Work#NEEDS_CHECK} if its time may be polling or unanalysed. */
  private final int[] plainPathIds;

  private int nextPoint;
  private int nextOperation;
  private long nextPointTicks;
  private long waitingUntilTicks = Long.MIN_VALUE;
  private long unknownUntilTicks = Long.MIN_VALUE;

  /** The first operation that may contain the current event. */
  private int operationCursor;

  WaitScan(Waits waits, int location) {
    this.waits = waits;
    this.location = location;
    operations = waits.operations;
    dependencies = waits.dependencies;
    operationCursor = operations.first(location);
    endOperation = operations.end(location);
    work = waits.work.writer(location);
    flushes = Flushes.of(waits.trace).of(location);
    graph = waits.trace.walk(location).graph();
    callTypesByNode = dependencies.getCallTypesByNode(location);
    polling = new PollingTracker(waits, location);
    plainPathIds = new int[graph.edges()];
    Arrays.setAll(
        plainPathIds,
        edge ->
            needsCheck(edge) ? Work.NEEDS_CHECK : waits.work.pathId(location, graph.from(edge)));
    moveTo(waits.points.first(location));
  }

  void run(Progress progress) {
    Scope.whole(waits.trace).forEachBlock(waits.trace, location, progress, this::addBlock);
    while (nextOperation < endOperation) {
      enterPoint();
    }
    polling.finishWait();
    work.finish();
  }

  private boolean needsCheck(int edge) {
    CallType type = callTypesByNode[graph.from(edge)];
    return type == CallType.UNANALYSED
        || type.isTestOrProbe()
        || type.needsRecord()
            && !OPERATION_RECORDS.contains(graph.kind(graph.from(edge)))
            && !OPERATION_RECORDS.contains(graph.kind(graph.to(edge)));
  }

  private void addBlock(Events events) {
    for (int i = 0; i < events.count; i++) {
      long ticks = events.ticksBefore(i);
      if (ticks >= waitingUntilTicks
          && ticks >= unknownUntilTicks
          && ticks < nextPointTicks
          && plainPathIds[events.edges[i]] != Work.NEEDS_CHECK
          && flushes.isEmpty()) {
        i = work.addUntil(nextPointTicks, events, i, plainPathIds) - 1;
      } else if (events.ticks[i] > ticks) {
        addInterval(events.edges[i], ticks, events.ticks[i]);
      }
    }
  }

  private void addInterval(int edge, long fromTicks, long toTicks) {
    while (nextPointTicks <= fromTicks) {
      enterPoint();
    }
    int pathId = waits.work.pathId(location, graph.from(edge));
    CallType type = callTypesByNode[graph.from(edge)];
    long waitTicks =
        type.isTestOrProbe()
            ? polling.addPoll(type, pathId, fromTicks, toTicks)
            : Math.clamp(waitingUntilTicks, fromTicks, toTicks) - fromTicks;
    long remainingTicks = toTicks - fromTicks - waitTicks;
    long flushTicks =
        flushes.isEmpty()
            ? 0
            : Math.min(remainingTicks, Flushes.overlap(flushes, fromTicks, toTicks));
    work.add(pathId, remainingTicks - flushTicks);
    work.add(Work.FLUSH, flushTicks);
    if (remainingTicks > flushTicks && isUnanalysed(edge, type, fromTicks, toTicks)) {
      waits
          .getUnanalysed()
          .merge(location, pathId, fromTicks + waitTicks, toTicks, remainingTicks - flushTicks);
    }
  }

  private boolean isUnanalysed(int edge, CallType type, long fromTicks, long toTicks) {
    if (type.isTestOrProbe()) {
      return !polling.arePartnersKnown(type, fromTicks);
    }
    return type == CallType.UNANALYSED
        || type.needsRecord()
            && (fromTicks < unknownUntilTicks
                || plainPathIds[edge] == Work.NEEDS_CHECK && !isInOperation(fromTicks, toTicks));
  }

  private boolean isInOperation(long fromTicks, long toTicks) {
    operationCursor =
        Search.near(
            operationCursor,
            endOperation,
            operation -> operations.leaveTicks(operation) >= toTicks);
    return operationCursor < endOperation && operations.enterTicks(operationCursor) <= fromTicks;
  }

  private void enterPoint() {
    int operation = nextOperation;
    polling.enterOperation(operation);
    work.mark(nextPoint);
    if (dependencies.hasUnknownPartner(operation)) {
      unknownUntilTicks = operations.leaveTicks(operation);
    }
    if (nextPointTicks >= waitingUntilTicks) {
      int cause = dependencies.getCause(operation);
      if (cause != Operations.NONE) {
        addWait(cause, dependencies.getEndpoint(operation), dependencies.getState(operation));
      }
      int secondCause = dependencies.getSecondCause(operation);
      if (secondCause != Operations.NONE) {
        addWait(
            secondCause,
            dependencies.getSecondEndpoint(operation),
            dependencies.getSecondState(operation));
      }
    }
    moveTo(nextPoint + 1);
  }

  /** Adds a wait of the next point, which starts at its entry or where its other wait ends. */
  private void addWait(int cause, int endpoint, State state) {
    long fromTicks = Math.max(nextPointTicks, waitingUntilTicks);
    long untilTicks = Math.min(operations.enterTicks(cause), operations.leaveTicks(nextOperation));
    if (untilTicks > fromTicks) {
      polling.finishWait();
      int pathId = waits.work.pathId(location, operations.node(nextOperation));
      int wait = waits.append(location, pathId, fromTicks, untilTicks, untilTicks - fromTicks);
      waits.setCause(wait, nextPoint, cause, endpoint, state);
      waitingUntilTicks = untilTicks;
    }
  }

  private void moveTo(int point) {
    nextPoint = point;
    nextOperation =
        point < waits.points.first(location + 1) ? waits.points.operation(point) : endOperation;
    nextPointTicks =
        nextOperation < endOperation ? operations.enterTicks(nextOperation) : Long.MAX_VALUE;
  }
}
