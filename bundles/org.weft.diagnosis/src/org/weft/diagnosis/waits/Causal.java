package org.weft.diagnosis.waits;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.weft.analysis.Collectives;
import org.weft.analysis.Messages;
import org.weft.analysis.Operations;
import org.weft.analysis.Rows;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.model.Progress;
import org.weft.model.Search;

/**
 * Gives each operation of a scope a value in the order of cause and effect. An operation
 * <em>starts</em> at a value that follows from the end of the one before it, and <em>ends</em> no
 * earlier than the sends and collectives that it waits for have started.
 */
abstract class Causal {
  private static final int START = 0;
  private static final int END = 8;
  private static final long BLOCKED = -1;

  /** A collective that is under way. */
  private static final class Gathering {
    private final IntList waiting = new IntArrayList();
    private int unstarted;
    private int unfinished;
    private boolean rootMissing;
    private long latest;
    private long root;
  }

  final Messages messages;
  final Operations operations;
  private final Collectives collectives;
  private final Rows values;
  private final int[] firsts;
  private final int[] ends;
  private final int[] next;
  private final List<IntList> waitingFor;
  private final IntArrayList ready = new IntArrayList();
  private final Int2ObjectMap<Gathering> gathering = new Int2ObjectOpenHashMap<>();

  Causal(Trace trace, Scope scope, Progress progress) {
    messages = trace.messages(progress);
    operations = messages.operations();
    collectives = messages.collectives();
    values = Rows.scratch(operations.limit(), 16);
    firsts =
        IntStream.range(0, trace.locations())
            .map(location -> operations.firstAt(location, scope.startTicks()))
            .toArray();
    ends =
        IntStream.range(0, firsts.length)
            .map(location ->
                !scope.ranks().contains(trace.rank(location))
                    ? firsts[location]
                    : Search.first(
                        firsts[location],
                        operations.end(location),
                        operation -> operations.enterTicks(operation) > scope.endTicks()))
            .toArray();
    next = firsts.clone();
    waitingFor = Stream.<IntList>generate(IntArrayList::new).limit(next.length).toList();
  }

  /** An operation's start, given the end of the one before; that is 0 for the first. */
  abstract long start(int location, int operation, long before);

  /** The least that lies between a send's start and its receive's end. */
  abstract long latency();

  /** Whether the members of a collective that can cause this state wait for each other. */
  abstract boolean follows(State state);

  /** Returns a further operation whose start {@code operation} waits for, or none. */
  int getObservedCause(int operation) {
    return Operations.NONE;
  }

  final void run(Progress progress) {
    IntStream.range(0, next.length).forEach(location -> arrive(location, 0));
    drain(progress);
    for (int location = 0; location < next.length; location++) {
      // Messages that were matched wrongly may wait for each other; the circle is broken anywhere.
      while (next[location] < ends[location]) {
        finish(location, values.getLong(next[location], START));
        drain(progress);
      }
    }
  }

  final int first(int location) {
    return firsts[location];
  }

  /** The operation after a location's last in the scope. */
  final int limit(int location) {
    return ends[location];
  }

  final long end(int operation) {
    return values.getLong(operation, END);
  }

  private void drain(Progress progress) {
    while (!ready.isEmpty()) {
      progress.advance(0);
      int location = ready.popInt();
      long end = next[location] < ends[location] ? tryEnd(location, next[location]) : BLOCKED;
      if (end != BLOCKED) {
        finish(location, end);
      }
    }
  }

  private void finish(int location, long end) {
    int operation = next[location]++;
    values.setLong(operation, END, end);
    int share = operations.collective(operation);
    if (share != Operations.NONE
        && collectives.done(share) == operation
        && --gathering(share).unfinished <= 0) {
      gathering.remove(collectives.instance(share));
    }
    arrive(location, end);
  }

  private void arrive(int location, long before) {
    int operation = next[location];
    if (operation == ends[location]) {
      return;
    }
    long start = start(location, operation, before);
    values.setLong(operation, START, start);
    wake(waitingFor.get(location));
    int share = operations.collective(operation);
    if (share != Operations.NONE
        && collectives.start(share) == operation
        && collectives.done(share) != Operations.NONE) {
      Gathering all = gathering(share);
      all.latest = Math.max(all.latest, start);
      all.root = collectives.isRoot(share) ? start : all.root;
      all.rootMissing &= !collectives.isRoot(share);
      if (--all.unstarted == 0 || collectives.isRoot(share)) {
        wake(all.waiting);
      }
    }
    ready.push(location);
  }

  private void wake(IntList locations) {
    if (!locations.isEmpty()) {
      ready.addAll(locations);
      locations.clear();
    }
  }

  private long tryEnd(int location, int operation) {
    long end = values.getLong(operation, START);
    for (int endpoint = messages.nextIn(operation, Messages.UNMATCHED);
        endpoint != Messages.UNMATCHED;
        endpoint = messages.nextIn(operation, endpoint)) {
      int send =
          !messages.isSend(endpoint) && messages.isOwnMessage(endpoint)
              ? messages.operation(messages.partner(endpoint))
              : Operations.NONE;
      end = awaitStart(location, send, end);
      if (end == BLOCKED) {
        return BLOCKED;
      }
    }
    end = awaitStart(location, getObservedCause(operation), end);
    if (end == BLOCKED) {
      return BLOCKED;
    }
    int share = operations.collective(operation);
    State state =
        share == Operations.NONE || collectives.done(share) != operation
            ? null
            : CollectiveWaitDetector.getState(collectives, share).orElse(null);
    if (state == null
        || !follows(state)
        || state == State.EARLY_REDUCE && !collectives.isRoot(share)) {
      return end;
    }
    Gathering all = gathering(share);
    if (state == State.LATE_BROADCAST ? all.rootMissing : all.unstarted > 0) {
      all.waiting.add(location);
      return BLOCKED;
    }
    return Math.max(end, state == State.LATE_BROADCAST ? all.root : all.latest);
  }

  /** Returns {@code end} delayed by the start of {@code cause}, or blocks the location on it. */
  private long awaitStart(int location, int cause, long end) {
    if (cause == Operations.NONE || !isInScope(cause)) {
      return end;
    }
    if (next[operations.location(cause)] < cause) {
      waitingFor.get(operations.location(cause)).add(location);
      return BLOCKED;
    }
    return Math.max(end, values.getLong(cause, START) + latency());
  }

  private Gathering gathering(int share) {
    return gathering.computeIfAbsent(
        collectives.instance(share),
        instance -> {
          Gathering all = new Gathering();
          for (int member : collectives.shares(collectives.instance(share))) {
            all.unstarted += isInScope(collectives.start(member)) ? 1 : 0;
            all.unfinished += isInScope(collectives.done(member)) ? 1 : 0;
            all.rootMissing |= collectives.isRoot(member) && isInScope(collectives.start(member));
          }
          return all;
        });
  }

  private boolean isInScope(int operation) {
    int location = operations.location(operation);
    return operation >= firsts[location] && operation < ends[location];
  }
}
