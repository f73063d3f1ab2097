package org.weft.patterns;

import java.util.stream.IntStream;
import org.weft.analysis.Messages;
import org.weft.analysis.Trace;
import org.weft.flowgraph.CallPath;

/**
 * The context in which each message closes: the longest call path that its send and its receive
 * share, above the MPI calls. So a wrapper around either side does not split a pattern.
 */
final class Contexts {
  private final Messages messages;
  private final CallPath[][] callers;

  Contexts(Trace trace, Messages messages) {
    this.messages = messages;
    callers =
        trace
            .store()
            .byGraph(graph ->
                IntStream.range(0, graph.nodes())
                    .mapToObj(node -> caller(trace, graph.before(node)))
                    .toArray(CallPath[]::new))
            .toArray(CallPath[][]::new);
  }

  /** The context of a matched endpoint. */
  CallPath of(int endpoint) {
    int partner = messages.partner(endpoint);
    return of(
        messages.location(endpoint),
        messages.node(endpoint),
        messages.location(partner),
        messages.node(partner));
  }

  /** The context of a message, given the location and the node of each end. */
  CallPath of(int location, int node, int otherLocation, int otherNode) {
    CallPath own = callers[location][node];
    CallPath other = callers[otherLocation][otherNode];
    return own == other ? own : own.common(other);
  }

  private static CallPath caller(Trace trace, CallPath path) {
    CallPath caller = path;
    while (caller.depth() > 0 && trace.definitions().region(caller.region()).category().isMpi()) {
      caller = caller.parent();
    }
    return caller;
  }
}
