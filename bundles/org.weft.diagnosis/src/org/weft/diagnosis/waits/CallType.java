package org.weft.diagnosis.waits;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.weft.analysis.Trace;
import org.weft.flowgraph.CallPath;
import org.weft.model.Category;
import org.weft.model.MpiNames;
import org.weft.model.Region;

/** How a call depends on other locations, as far as its region tells. */
public enum CallType {
  /** Waits for no other location, or is file I/O, which has a class of its own. */
  LOCAL,
  /** Has no work. */
  IDLE,
  /** A send that can wait for its receive to be posted, or a call that completes requests. */
  SEND_OR_WAIT,
  /** Sends and receives, and blocks until both are complete. */
  SEND_RECEIVE,
  /** Starts a receive and returns. */
  RECEIVE_POST,
  /** Any other call that is understood if the trace records its messages or its collective. */
  COMMUNICATION,
  TEST,
  NONBLOCKING_PROBE,
  BLOCKING_PROBE,
  /** Can wait for partners that no detector identifies. */
  UNANALYSED;

  // The patterns of MPI calls match the names that MpiNames.getBaseName returns.
  private static final Pattern LOCAL_MPI_CALLS =
      Pattern.compile(
          "(type|group|info|op|errhandler|error|status|attr|keyval|t|add|aint)_.*|get_(?!accumulate).*"
              + "|comm_(rank|size|compare|group|test_inter|remote_.*)"
              + "|.*_([gs]et_.*|keyval|attr|errhandler|c2f|f2c)|(un)?pack.*|wtime|wtick|address"
              + "|pcontrol|reduce_local|(alloc|free)_mem|buffer_attach|dims_create|topo_test"
              + "|cart_(get|rank|coords|shift|map)|(cartdim|graphdims|graph)_get"
              + "|(dist_)?graph_neighbors.*|initialized|finalized|query_thread|is_thread_main"
              + "|request_free|cancel|test_cancelled|init(_thread)?|finalize");
  private static final Pattern PERSISTENT_SETUP_CALLS = Pattern.compile("([bsr]?send|recv)_init");
  private static final Pattern LOCAL_RUNTIME_CALLS =
      Pattern.compile(
          "(?i).*(launch|fork|schedul|(pthread|task)[_ ]?create|create task|alloc|async|record|query).*"
              + "|(cu|cuda|hip)[gs]et.*");
  private static final Pattern IDLE_STATES = Pattern.compile("(?i)idle.*|not created");

  private record RegionTypes(Map<Integer, CallType> byRegion) {}

  /** Returns {@code path} up to its outermost MPI call, to which all time inside that belongs. */
  public static CallPath getEnclosingCall(Trace trace, CallPath path) {
    CallPath call = trace.mpiCall(path);
    return call.depth() > 0 ? call : path;
  }

  /** Returns the type of the call that encloses {@code path}. */
  public static CallType of(Trace trace, CallPath path) {
    return trace
        .derived(RegionTypes.class, () -> new RegionTypes(new ConcurrentHashMap<>()))
        .byRegion
        .computeIfAbsent(
            getEnclosingCall(trace, path).region(), id -> of(trace.definitions().region(id)));
  }

  /** Returns, by location and node, the type of the call that is open after the node's event. */
  static List<CallType[]> listByNode(Trace trace) {
    return trace
        .store()
        .byGraph(graph ->
            IntStream.range(0, graph.nodes())
                .mapToObj(node -> of(trace, graph.after(node)))
                .toArray(CallType[]::new));
  }

  /** Whether the call looks for a partner, and need not complete anything. */
  public boolean isTestOrProbe() {
    return this == TEST || this == NONBLOCKING_PROBE || this == BLOCKING_PROBE;
  }

  /** Whether the call is unanalysed unless it holds a record of a message or a collective. */
  public boolean needsRecord() {
    return this == SEND_OR_WAIT
        || this == SEND_RECEIVE
        || this == RECEIVE_POST
        || this == COMMUNICATION;
  }

  private static CallType of(Region region) {
    String function = MpiNames.getBaseName(region.name());
    return switch (region.category()) {
      case APPLICATION, IO, TRACER -> LOCAL;
      case IDLE -> IDLE;
      case UNANALYSED -> UNANALYSED;
      case RUNTIME -> ofRuntimeCall(region.name());
      case MPI -> matches(LOCAL_MPI_CALLS, function) ? LOCAL : UNANALYSED;
      case COLLECTIVE -> function.contains("neighbor_") ? UNANALYSED : COMMUNICATION;
      case SEND, RECEIVE, WAIT ->
          switch (function) {
            case "bsend", "rsend" -> COMMUNICATION;
            case "sendrecv", "sendrecv_replace" -> SEND_RECEIVE;
            case "irecv" -> RECEIVE_POST;
            case "probe", "mprobe" -> BLOCKING_PROBE;
            case "iprobe", "improbe" -> NONBLOCKING_PROBE;
            case String _ when region.polls() -> TEST;
            case String _ when matches(PERSISTENT_SETUP_CALLS, function) -> LOCAL;
            default -> region.category() == Category.RECEIVE ? COMMUNICATION : SEND_OR_WAIT;
          };
    };
  }

  private static CallType ofRuntimeCall(String name) {
    if (matches(IDLE_STATES, name)) {
      return IDLE;
    }
    return matches(LOCAL_RUNTIME_CALLS, name) ? LOCAL : UNANALYSED;
  }

  private static boolean matches(Pattern pattern, String name) {
    return pattern.matcher(name).matches();
  }
}
