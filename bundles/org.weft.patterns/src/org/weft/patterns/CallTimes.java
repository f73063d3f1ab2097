package org.weft.patterns;

import it.unimi.dsi.fastutil.longs.LongList;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.weft.analysis.Endpoints;
import org.weft.analysis.Flushes;
import org.weft.analysis.Messages;
import org.weft.analysis.Operations;
import org.weft.analysis.Rows;
import org.weft.analysis.Selection;
import org.weft.analysis.Trace;
import org.weft.flowgraph.FlowGraph;
import org.weft.flowgraph.Walk;
import org.weft.model.Kind;
import org.weft.model.Parallel;
import org.weft.model.Progress;

/**
 * Attributes the time in MPI calls to the application's matched messages. A call that starts, posts
 * or completes several is divided equally among them, so that the sum over all messages counts each
 * call once. A call includes the {@link Polls} before it, and excludes the tracer's flushes.
 */
final class CallTimes {
  /** An operation's ticks per endpoint; until they are known, its count of endpoints. */
  private static final int SHARE = 0;

  private final Trace trace;
  private final Messages messages;
  private final Operations operations;

  /** By operation; null if each endpoint takes exactly the time of its own call. */
  private final @Nullable Rows shares;

  private CallTimes(Trace trace, Progress progress) {
    this.trace = trace;
    messages = trace.messages(progress);
    operations = messages.operations();
    shares = needsShares() ? computeShares(progress) : null;
  }

  static CallTimes of(Trace trace, Progress progress) {
    return trace.derived(CallTimes.class, () -> new CallTimes(trace, progress));
  }

  /** Returns each endpoint's time, given the bounds of the call that it lies in. */
  double[] getTicks(Endpoints endpoints, long[] enterTicks, long[] leaveTicks) {
    double[] ticks = new double[enterTicks.length];
    Rows table = shares;
    if (table == null) {
      for (int i = 0; i < ticks.length; i++) {
        ticks[i] = leaveTicks[i] - enterTicks[i];
      }
      return ticks;
    }
    int[] beginnings = endpoints.beginnings();
    int[] completions = endpoints.completions();
    for (int i = 0; i < ticks.length; i++) {
      ticks[i] = sumShares(table, beginnings[i], completions[i]);
    }
    return ticks;
  }

  /** Returns the time of both ends of a send's message, or 0 if it is unmatched. */
  double getMessageTicks(int send) {
    return messages.isOwnMessage(send) ? getTicks(send) + getTicks(messages.partner(send)) : 0;
  }

  private double getTicks(int endpoint) {
    Rows table = shares;
    return table == null
        ? messages.leaveTicks(endpoint) - messages.enterTicks(endpoint)
        : sumShares(table, messages.operation(endpoint), messages.otherOperation(endpoint));
  }

  private static double sumShares(Rows table, int operation, int other) {
    return (operation == Operations.NONE ? 0 : table.getDouble(operation, SHARE))
        + (other == Operations.NONE || other == operation ? 0 : table.getDouble(other, SHARE));
  }

  private boolean needsShares() {
    return trace.store().walks().stream().anyMatch(walk -> walk.events(Kind.FLUSH) > 0)
        || trace.store().walks().stream()
            .map(Walk::graph)
            .distinct()
            .anyMatch(graph -> !hasOneCallPerEndpoint(graph) || Polls.occurIn(trace, graph));
  }

  /** Whether each message event is blocking, and is followed by the end of its call. */
  private static boolean hasOneCallPerEndpoint(FlowGraph graph) {
    return IntStream.range(0, graph.edges())
        .allMatch(edge ->
            switch (graph.kind(graph.from(edge))) {
              case ISEND, IRECEIVE -> false;
              case SEND, RECEIVE -> graph.kind(graph.to(edge)) == Kind.LEAVE;
              default -> true;
            });
  }

  private Rows computeShares(Progress progress) {
    Rows table = Rows.scratch(operations.limit(), Double.BYTES);
    Flushes flushes = Flushes.of(trace);
    progress.begin("Timing the messages", trace.ranks());
    Parallel.run(
        trace.ranks(),
        rank -> {
          messages.batches(rank).forEach(batch -> countEndpoints(table, batch));
          for (int location = trace.firstLocation(rank);
              location < trace.firstLocation(rank + 1);
              location++) {
            divideCalls(table, location, flushes.of(location), progress);
          }
          progress.advance(1);
        });
    return table;
  }

  private void countEndpoints(Rows table, Selection batch) {
    Endpoints endpoints = messages.many(batch);
    int[] partners = endpoints.partners();
    int[] beginnings = endpoints.beginnings();
    int[] completions = endpoints.completions();
    for (int i = 0; i < partners.length; i++) {
      if (partners[i] >= 0 && !endpoints.isInternal(i)) {
        if (beginnings[i] != Operations.NONE) {
          table.addDouble(beginnings[i], SHARE, 1);
        }
        if (completions[i] != Operations.NONE && completions[i] != beginnings[i]) {
          table.addDouble(completions[i], SHARE, 1);
        }
      }
    }
  }

  private void divideCalls(Rows table, int location, LongList flushes, Progress progress) {
    Polls polls = new Polls(trace, location, flushes, progress);
    for (Selection batch :
        Selection.batches(operations.first(location), operations.end(location))) {
      long[] enters = operations.enterTicks(batch);
      long[] leaves = operations.leaveTicks(batch);
      int[] nodes = operations.nodes(batch);
      for (int i = 0; i < nodes.length; i++) {
        double endpointCount = table.getDouble(batch.row(i), SHARE);
        long ticks =
            leaves[i]
                - enters[i]
                - Flushes.overlap(flushes, enters[i], leaves[i])
                + polls.takeTicksBefore(nodes[i], enters[i], leaves[i]);
        if (endpointCount > 0) {
          table.setLong(batch.row(i), SHARE, Double.doubleToRawLongBits(ticks / endpointCount));
        }
      }
    }
  }
}
