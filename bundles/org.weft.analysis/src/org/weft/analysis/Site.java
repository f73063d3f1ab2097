package org.weft.analysis;

import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.weft.flowgraph.CallPath;
import org.weft.flowgraph.FlowGraph;
import org.weft.model.Category;
import org.weft.model.Kind;
import org.weft.model.Region;
import org.weft.model.Signature;

/**
 * What a node of a location's graph means to the {@link EndpointScan}.
 *
 * @param depth of its call path after the event
 * @param inCall whether an MPI call is open then
 * @param flags of its endpoint
 * @param end {@link Collectives#INIT} or {@link Collectives#FINALIZE} where one is entered, else 0
 */
record Site(
    int node,
    Step step,
    Signature signature,
    int values,
    int depth,
    boolean inCall,
    int flags,
    int peer,
    int lane,
    int end) {
  /** On an inter-communicator, the root names itself so. */
  private static final int OWN_ROOT = -2;

  /** What its event does to the scan. */
  enum Step {
    NOTHING,
    /** Enters the outermost MPI call. */
    CALL,
    /** Leaves it. */
    RETURN,
    LEAVE,
    /** A blocking send or receive. */
    MESSAGE,
    OTHER
  }

  /** The site that each edge of a location's graph leads to. */
  static Site[] byEdge(Trace trace, int location, Lanes sends, Lanes receives) {
    FlowGraph graph = trace.walk(location).graph();
    ToIntFunction<CallPath> callDepths = path -> trace.mpiCall(path).depth();
    List<Site> sites =
        IntStream.range(0, graph.nodes())
            .mapToObj(node ->
                of(trace, location, node, callDepths, graph.kind(node).sends() ? sends : receives))
            .toList();
    return IntStream.range(0, graph.edges())
        .mapToObj(edge -> sites.get(graph.to(edge)))
        .toArray(Site[]::new);
  }

  /** The world rank of a signature's peer or root. */
  static int peer(Trace trace, Signature own, int rank) {
    if (own.peer() == OWN_ROOT && !own.kind().sends() && !own.kind().receives()) {
      return rank;
    }
    return own.peer() == Signature.NONE ? Signature.NONE : trace.definitions().worldPeer(own, rank);
  }

  Kind kind() {
    return signature.kind();
  }

  private static Site of(
      Trace trace, int location, int node, ToIntFunction<CallPath> callDepths, Lanes lanes) {
    FlowGraph graph = trace.walk(location).graph();
    Signature own = trace.walk(location).signature(node);
    Kind kind = own.kind();
    CallPath path = graph.after(node);
    Region region = trace.definitions().region(path.region());
    int peer = peer(trace, own, trace.rank(location));
    int callDepth = callDepths.applyAsInt(path);
    boolean internal =
        callDepth > 0
            && (callDepth < path.depth()
                || region.category() == Category.COLLECTIVE
                || region.category() == Category.IO);
    int end = region.starts() ? Collectives.INIT : region.finishes() ? Collectives.FINALIZE : 0;
    Step step =
        switch (kind) {
          case ENTER -> callDepth == path.depth() ? Step.CALL : Step.NOTHING;
          case LEAVE ->
              callDepth == 0 && callDepths.applyAsInt(graph.before(node)) > 0
                  ? Step.RETURN
                  : Step.LEAVE;
          case SEND, RECEIVE -> Step.MESSAGE;
          default -> Step.OTHER;
        };
    return new Site(
        node,
        step,
        own,
        own.values(),
        path.depth(),
        callDepth > 0,
        (kind.sends() ? Messages.SEND : 0) | (internal ? Messages.INTERNAL : 0),
        peer,
        kind.sends() || kind.receives() ? lanes.lane(peer, own.communicator()) : 0,
        kind == Kind.ENTER ? end : 0);
  }
}
