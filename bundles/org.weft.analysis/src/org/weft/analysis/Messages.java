package org.weft.analysis;

import com.google.common.base.Suppliers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.weft.model.Progress;
import org.weft.model.Search;
import org.weft.model.Signature;

/**
 * Every send and every completed receive, matched by MPI's ordering rule. These <em>endpoints</em>
 * are numbered by rank and then in the rank's own order, and live in a mapped file.
 */
public final class Messages {
  /** The partner of an endpoint that has none. */
  public static final int UNMATCHED = -1;

  static final int TICKS = 0;
  static final int BYTES = 8;
  static final int OPERATION = 16;
  static final int TAG = 20;
  static final int PARTNER = 24;
  static final int NODE = 28;
  static final int FLAGS = 32;

  /** This last column exists only if some message is non-blocking. */
  static final int OTHER_OPERATION = 36;

  static final int SEND = 1 << 16;
  static final int CANCELLED = 1 << 17;
  static final int AFTER_COLLECTIVE = 1 << 18;
  static final int INTERNAL = 1 << 19;

  /** Without this, the other operation is the endpoint's own, and its column is left a hole. */
  static final int NONBLOCKING = 1 << 20;

  private final Trace trace;
  final Rows rows;
  final Rows payloads;
  private final Rows unmatched;
  final Communication layout;
  private final MemorySegment file;
  private final Starts firsts;
  final boolean hasOneThreadEach;
  private final Operations operations;
  private final Collectives collectives;

  /** For each 64 endpoints, which are the application's sends, and how many come before. */
  private final Supplier<Rows> sendCounts = Suppliers.memoize(this::countSends);

  private Messages(Trace trace, Communication layout, MemorySegment file) {
    this.trace = trace;
    this.layout = layout;
    this.file = file;
    rows = layout.table(file, Communication.Part.ENDPOINTS);
    firsts = layout.endpoints();
    operations =
        new Operations(
            trace,
            layout.table(file, Communication.Part.OPERATIONS),
            layout.operations(),
            layout.table(file, Communication.Part.ENDS));
    unmatched = layout.table(file, Communication.Part.UNMATCHED);
    hasOneThreadEach = IntStream.range(0, trace.ranks()).allMatch(rank -> trace.threads(rank) == 1);
    payloads = layout.table(file, Communication.Part.PAYLOADS);
    collectives =
        new Collectives(
            trace, layout.table(file, Communication.Part.COLLECTIVES), layout.collectives());
  }

  /** Takes a trace with its times as recorded. */
  static Messages of(Trace trace, Cache cache, Progress progress) {
    Communication layout = Communication.of(trace);
    return new Messages(
        trace,
        layout,
        cache.map(
            "messages",
            file -> {
              try (FileChannel channel =
                      FileChannel.open(
                          file,
                          StandardOpenOption.CREATE_NEW,
                          StandardOpenOption.READ,
                          StandardOpenOption.WRITE);
                  Arena arena = Arena.ofShared()) {
                Matching.run(
                    trace,
                    new Messages(trace, layout, Cache.allocate(channel, layout.bytes(), arena)),
                    progress);
              }
            }));
  }

  /** The same messages at the times of a repaired trace. */
  Messages on(Trace repaired) {
    return new Messages(repaired, layout, file);
  }

  /** Some endpoints, a column at a time. */
  public Endpoints many(Selection endpoints) {
    return new Endpoints(this, endpoints);
  }

  public Endpoints many(int[] endpoints) {
    return many(Selection.of(endpoints));
  }

  public Operations operations() {
    return operations;
  }

  public Collectives collectives() {
    return collectives;
  }

  /** The operation that an endpoint lies in: the one that starts a send, or completes a receive. */
  public int operation(int endpoint) {
    return rows.getInt(endpoint, OPERATION);
  }

  /** The operation that completes a send or posts a receive, or {@link Operations#NONE}. */
  public int otherOperation(int endpoint) {
    return rows.getInt(
        endpoint, (rows.getInt(endpoint, FLAGS) & NONBLOCKING) != 0 ? OTHER_OPERATION : OPERATION);
  }

  /** An operation's first endpoint after the given one, or {@link #UNMATCHED}; start with that. */
  public int nextIn(int operation, int endpoint) {
    int end = first(operations.rank(operation) + 1);
    for (int next =
            endpoint == UNMATCHED
                ? operations.rows.getInt(operation, Operations.ENDPOINT)
                : endpoint + 1;
        next < end;
        next++) {
      if (operation(next) == operation) {
        return next;
      }
      if (rows.getLong(next, TICKS) > operations.rows.getLong(operation, Operations.LEAVE)
          || operation(next) > operation && location(next) == operations.location(operation)) {
        break;
      }
    }
    return UNMATCHED;
  }

  /** Whether the trace has any message or collective. */
  public boolean communicates() {
    return endpoints() > 0 || collectives.instances().findAny().isPresent();
  }

  /** The endpoints that lie in an operation. */
  public IntStream endpointsOf(int operation) {
    return IntStream.iterate(
        nextIn(operation, UNMATCHED),
        endpoint -> endpoint != UNMATCHED,
        endpoint -> nextIn(operation, endpoint));
  }

  public int endpoints() {
    return firsts.limit();
  }

  /** A rank's first endpoint; the count of ranks gives the count of endpoints. */
  public int first(int rank) {
    return firsts.first(rank);
  }

  /** A rank's endpoints, in their order. */
  public List<Selection> batches(int rank) {
    return Selection.batches(first(rank), first(rank + 1));
  }

  /** A rank's first endpoint at or after a time. */
  public int firstAt(int rank, long ticks) {
    return Search.first(first(rank), first(rank + 1), endpoint -> ticks(endpoint) >= ticks);
  }

  /** How many endpoints lie in a scope. */
  public long count(Scope scope) {
    return scope.ranks().stream()
        .mapToLong(rank -> firstAt(rank, scope.endTicks() + 1) - firstAt(rank, scope.startTicks()))
        .sum();
  }

  /** Visits the endpoints that lie in a scope. */
  public void forEach(Scope scope, IntConsumer visitor) {
    scope.ranks().stream()
        .forEach(rank ->
            IntStream.range(firstAt(rank, scope.startTicks()), firstAt(rank, scope.endTicks() + 1))
                .forEach(visitor));
  }

  /** How many of the endpoints before this one are the application's sends, in constant time. */
  public int sendsBefore(int endpoint) {
    Rows counts = sendCounts.get();
    return counts.getInt(endpoint / 64, 8)
        + Long.bitCount(counts.getLong(endpoint / 64, 0) & (1L << endpoint) - 1);
  }

  /** The sends and receives that have no partner, and were not cancelled. */
  public IntStream unmatched() {
    return IntStream.range(0, endpoints())
        .filter(endpoint -> partner(endpoint) == UNMATCHED && !isCancelled(endpoint));
  }

  /** How many are {@link #unmatched}. */
  public long unmatchedCount() {
    return IntStream.range(0, trace.locations())
        .mapToLong(location -> unmatched.getInt(location, 0))
        .sum();
  }

  public boolean isSend(int endpoint) {
    return (rows.getInt(endpoint, FLAGS) & SEND) != 0;
  }

  /**
   * Whether the MPI library sends or receives this by itself, inside a collective or another call.
   */
  public boolean isInternal(int endpoint) {
    return (rows.getInt(endpoint, FLAGS) & INTERNAL) != 0;
  }

  /**
   * Whether this is an end of one of the application's own messages, and the other is there too.
   */
  public boolean isOwnMessage(int endpoint) {
    return partner(endpoint) != UNMATCHED
        && !isInternal(endpoint)
        && !isInternal(partner(endpoint));
  }

  /** Whether this is a send that was cancelled, and so no message. */
  public boolean isCancelled(int endpoint) {
    return (rows.getInt(endpoint, FLAGS) & CANCELLED) != 0;
  }

  /** The other end of the message, or {@link #UNMATCHED}. */
  public int partner(int endpoint) {
    return Math.max(UNMATCHED, rows.getInt(endpoint, PARTNER));
  }

  public long ticks(int endpoint) {
    return trace.corrected(trace.firstLocation(rank(endpoint)), rows.getLong(endpoint, TICKS));
  }

  /** When the MPI call around the endpoint began. */
  public long enterTicks(int endpoint) {
    return operations.enterTicks(operation(endpoint));
  }

  public long leaveTicks(int endpoint) {
    return operations.leaveTicks(operation(endpoint));
  }

  /** The time from a send to its receive; 0 if that is missing or seems to come first. */
  public long travelTicks(int send) {
    return partner(send) == UNMATCHED ? 0 : Math.max(0, ticks(partner(send)) - ticks(send));
  }

  /** The two calls of a message, or the one that there is. */
  public Scope scope(int endpoint) {
    int other = partner(endpoint) == UNMATCHED ? endpoint : partner(endpoint);
    return new Scope(
        Math.min(enterTicks(endpoint), enterTicks(other)),
        Math.max(leaveTicks(endpoint), leaveTicks(other)),
        RankSet.of(rank(endpoint), rank(other)));
  }

  public long bytes(int endpoint) {
    return rows.getLong(endpoint, BYTES);
  }

  public boolean hasPayloads() {
    return layout.hasPayloads();
  }

  /** A hash of a send's data, or 0; the trace must have payloads. */
  public long payload(int send) {
    return payloads.getLong(send, 0);
  }

  public int tag(int endpoint) {
    return rows.getInt(endpoint, TAG);
  }

  /** The other side's world rank, or {@link Signature#NONE} if the trace does not define it. */
  public int peer(int endpoint) {
    int partner = partner(endpoint);
    return partner != UNMATCHED
        ? rank(partner)
        : Site.peer(
            trace, trace.walk(location(endpoint)).signature(node(endpoint)), rank(endpoint));
  }

  public int location(int endpoint) {
    return operations.location(operation(endpoint));
  }

  public int rank(int endpoint) {
    return firsts.rangeOf(endpoint);
  }

  /** The endpoint's node in its location's graph. */
  public int node(int endpoint) {
    return rows.getInt(endpoint, NODE);
  }

  /** Changes the count of those that are unmatched; only one thread may do so for a rank. */
  void addUnmatched(int rank, int change) {
    if (change != 0) {
      unmatched.setInt(
          trace.firstLocation(rank), 0, unmatched.getInt(trace.firstLocation(rank), 0) + change);
    }
  }

  private Rows countSends() {
    Rows counts = Rows.scratch(endpoints() / 64 + 2, 12);
    int before = 0;
    for (Selection batch : Selection.batches(0, endpoints())) {
      int[] flags = batch.ints(rows, FLAGS);
      for (int first = 0; first < flags.length; first += 64) {
        long sends = sends(flags, first);
        counts.setLong(batch.row(first) / 64, 0, sends);
        before += Long.bitCount(sends);
        counts.setInt(batch.row(first) / 64 + 1, 8, before);
      }
    }
    return counts;
  }

  private static long sends(int[] flags, int first) {
    long bits = 0;
    for (int i = first; i < Math.min(flags.length, first + 64); i++) {
      bits |= (flags[i] & (SEND | INTERNAL)) == SEND ? 1L << i : 0;
    }
    return bits;
  }
}
