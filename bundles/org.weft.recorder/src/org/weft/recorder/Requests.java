package org.weft.recorder;

import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.weft.model.Kind;
import org.weft.model.Signature;

/**
 * Turns one rank's entries about messages and collectives into events. MPI returns one handle for
 * all sends that complete at once, so each handle has a queue.
 */
final class Requests {
  private static final int NONE = Signature.NONE;

  /** The root of a collective on an inter-communicator that is {@code MPI_ROOT}. */
  private static final int THIS_RANK = -2;

  /** Takes an event: its subject, communicator, peer and values. */
  interface Sink {
    void add(Log log, Kind kind, long... fields);
  }

  /** What a request does. Its peer is a world rank, and a wildcard peer or tag is negative. */
  private sealed interface Operation {}

  /** A send; {@code partitionCount} is 0 unless it is partitioned. */
  private record Send(int communicator, int peer, long tag, long bytes, long partitionCount)
      implements Operation {}

  /** A receive, as posted; {@code hasStatus} is whether its completion describes the message. */
  private record Receive(
      Communicators.View communicator, int peer, long tag, long bytes, boolean hasStatus)
      implements Operation {}

  private record CollectiveCall(
      long operation, int communicator, int root, long sentBytes, long receivedBytes)
      implements Operation {}

  /** A started operation. */
  private record Request(Operation operation, long id) {}

  private final RankLogs.Identity process;
  private final Communicators communicators;
  private final Communicators.HandleTable handles;
  private final Sink sink;
  private final Long2ObjectMap<Deque<Request>> active = new Long2ObjectOpenHashMap<>();
  private final Long2ObjectMap<Request> exchangeSends = new Long2ObjectOpenHashMap<>();
  private final Long2ObjectMap<Operation> persistent = new Long2ObjectOpenHashMap<>();
  private final Long2LongOpenHashMap readyPartitionCounts = new Long2LongOpenHashMap();

  /** By thread, the library's internal requests in the current call. */
  private final List<Map<Long, Request>> activeInternal;

  private final Communicators.View world;
  private long lastId;
  private boolean hasUnknownSenders;

  Requests(
      RankLogs rank, Communicators communicators, Communicators.HandleTable handles, Sink sink) {
    process = rank.identity;
    this.communicators = communicators;
    this.handles = handles;
    this.sink = sink;
    world = handles.get(process.worldHandle());
    activeInternal =
        Stream.<Map<Long, Request>>generate(LinkedHashMap::new).limit(rank.logs.size()).toList();
  }

  /** Returns whether a receive has consumed a message that the log does not identify. */
  boolean hasUnknownSenders() {
    return hasUnknownSenders;
  }

  void readEntry(Log log) {
    switch (log.type()) {
      case SEND, RECEIVE -> addBlockingMessage(log);
      case ISEND -> start(log, log.value(4), readSend(log));
      case POST -> start(log, log.value(4), readReceive(log, true));
      case POST_WITHOUT_STATUS -> start(log, log.value(4), readReceive(log, false));
      case EXCHANGE_SEND -> exchangeSends.put(log.value(4), addStart(log, readSend(log)));
      case SEND_INIT -> persistent.put(log.value(4), readSend(log));
      case RECEIVE_INIT -> persistent.put(log.value(4), readReceive(log, true));
      case PARTITIONED_SEND_INIT, PARTITIONED_RECEIVE_INIT ->
          persistent.put(log.value(4), readPartitioned(log));
      case COLLECTIVE -> addCollectiveEnd(log, readCollective(log, handles.get(log.value(0))));
      case ICOLLECTIVE -> start(log, log.value(4), readCollective(log, handles.get(log.value(0))));
      case COLLECTIVE_INIT ->
          persistent.put(
              log.value(4),
              readCollective(log, handles.definePersistent(handles.get(log.value(0)))));
      case START -> startPersistent(log, log.value(0), 0);
      case READY -> startPersistent(log, log.value(0), log.value(1));
      case DONE -> complete(log);
      case RENAME -> {
        Request request = remove(log, log.value(0));
        if (request != null) {
          enqueue(log.value(1), request);
        }
      }
      case FREE -> free(log, log.value(0), log.value(1) != 0);
      default -> throw new IllegalArgumentException("entry type " + log.type());
    }
  }

  /** Some algorithms complete their messages through callbacks; those are done when the call is. */
  void endCall(Log log) {
    Map<Long, Request> remaining = activeInternal.get(log.thread);
    remaining.values().forEach(request -> addCompletionAsPosted(log, request));
    remaining.clear();
  }

  private Communicators.View readCommunicator(Log log) {
    return log.isInner()
        ? new Communicators.View(
            communicators.getInternalId(log.value(0)), world.group(), world.remote())
        : handles.get(log.value(0));
  }

  private Send readSend(Log log) {
    Communicators.View communicator = readCommunicator(log);
    return new Send(
        communicator.id(), communicator.getWorldRank(log.value(1)), log.value(2), log.value(3), 0);
  }

  private Receive readReceive(Log log, boolean hasStatus) {
    Communicators.View communicator = readCommunicator(log);
    return new Receive(
        communicator,
        communicator.getWorldRank(log.value(1)),
        log.value(2),
        log.value(3),
        hasStatus);
  }

  private Operation readPartitioned(Log log) {
    boolean isSend = log.type() == EntryType.PARTITIONED_SEND_INIT;
    Communicators.View parent = handles.get(log.value(0));
    int peer = parent.getWorldRank(log.value(1));
    long tag = log.value(2);
    Communicators.View communicator = handles.definePartitioned(parent, isSend, peer, tag);
    return isSend
        ? new Send(communicator.id(), peer, tag, log.value(3), log.value(5))
        : new Receive(communicator, peer, tag, log.value(3), false);
  }

  private CollectiveCall readCollective(Log log, Communicators.View communicator) {
    int root = log.value(1) == THIS_RANK ? process.rank() : communicator.getWorldRank(log.value(1));
    return new CollectiveCall(log.value(5), communicator.id(), root, log.value(2), log.value(3));
  }

  /** A partitioned send begins when its last partition is ready, since no receive ends earlier. */
  private void startPersistent(Log log, long handle, long readyCount) {
    Operation operation = persistent.get(handle);
    if (operation instanceof Send send && send.partitionCount > 0) {
      if (readyPartitionCounts.addTo(handle, readyCount) + readyCount >= send.partitionCount) {
        readyPartitionCounts.remove(handle);
        start(log, handle, send);
      }
    } else if (operation != null && log.type() == EntryType.START) {
      start(log, handle, operation);
    }
  }

  private void start(Log log, long handle, Operation operation) {
    if (log.isInner()) {
      Request previous = activeInternal.get(log.thread).remove(handle);
      if (previous != null) {
        addCompletionAsPosted(log, previous);
      }
      activeInternal.get(log.thread).put(handle, addStart(log, operation));
    } else {
      enqueue(handle, addStart(log, operation));
    }
  }

  private void enqueue(long handle, Request request) {
    active.computeIfAbsent(handle, _ -> new ArrayDeque<>(1)).add(request);
  }

  private @Nullable Request remove(Log log, long handle) {
    if (log.isInner()) {
      return activeInternal.get(log.thread).remove(handle);
    }
    Deque<Request> queue = active.get(handle);
    if (queue != null && queue.size() == 1) {
      active.remove(handle);
    }
    return queue == null ? null : queue.remove();
  }

  private void complete(Log log) {
    Request send = exchangeSends.remove(log.value(4));
    if (send != null) {
      addCompletionAsPosted(log, send);
    }
    Request request = remove(log, log.value(4));
    if (request == null) {
      return;
    }
    switch (request.operation) {
      case Send posted when posted.partitionCount == 0 && log.value(0) != 0 ->
          addRequestEvent(log, Kind.CANCEL, request);
      case Receive posted when posted.hasStatus && log.value(0) != 0 ->
          addRequestEvent(log, Kind.CANCEL, request);
      case Receive posted when posted.hasStatus -> {
        int source =
            posted.peer == NONE ? posted.communicator.getWorldRank(log.value(1)) : posted.peer;
        addMessage(
            log,
            Kind.IRECEIVE,
            posted.communicator.id(),
            source,
            log.value(2),
            log.value(3),
            request.id);
      }
      case Receive posted when posted.peer == NONE || posted.tag < 0 -> hasUnknownSenders = true;
      default -> addCompletionAsPosted(log, request);
    }
  }

  private void free(Log log, long handle, boolean wasComplete) {
    persistent.remove(handle);
    if (!wasComplete) {
      exchangeSends.remove(handle);
      Request request = remove(log, handle);
      hasUnknownSenders |= request != null && request.operation instanceof Receive;
    }
  }

  private Request addStart(Log log, Operation operation) {
    Request request = new Request(operation, ++lastId);
    switch (operation) {
      case Send send ->
          addMessage(log, Kind.ISEND, send.communicator, send.peer, send.tag, send.bytes, lastId);
      case Receive _ -> addRequestEvent(log, Kind.IRECEIVE_POST, request);
      case CollectiveCall _ -> addRequestEvent(log, Kind.ICOLLECTIVE_POST, request);
    }
    return request;
  }

  /** Completes a request that has no status. */
  private void addCompletionAsPosted(Log log, Request request) {
    switch (request.operation) {
      case Send _ -> addRequestEvent(log, Kind.ISEND_COMPLETE, request);
      case Receive posted when posted.peer == NONE -> addRequestEvent(log, Kind.CANCEL, request);
      case Receive posted ->
          addMessage(
              log,
              Kind.IRECEIVE,
              posted.communicator.id(),
              posted.peer,
              posted.tag,
              posted.bytes,
              request.id);
      case CollectiveCall call ->
          sink.add(
              log,
              Kind.ICOLLECTIVE_END,
              call.operation,
              call.communicator,
              call.root,
              call.sentBytes,
              call.receivedBytes,
              request.id);
    }
  }

  private void addBlockingMessage(Log log) {
    Send message = readSend(log);
    sink.add(
        log,
        log.type() == EntryType.SEND ? Kind.SEND : Kind.RECEIVE,
        NONE,
        message.communicator,
        message.peer,
        Integer.toUnsignedLong((int) message.tag),
        message.bytes);
  }

  private void addMessage(
      Log log, Kind kind, int communicator, int peer, long tag, long bytes, long id) {
    sink.add(log, kind, NONE, communicator, peer, Integer.toUnsignedLong((int) tag), bytes, id);
  }

  private void addCollectiveEnd(Log log, CollectiveCall call) {
    sink.add(
        log,
        Kind.COLLECTIVE_END,
        call.operation,
        call.communicator,
        call.root,
        call.sentBytes,
        call.receivedBytes);
  }

  private void addRequestEvent(Log log, Kind kind, Request request) {
    sink.add(log, kind, NONE, NONE, NONE, request.id);
  }
}
