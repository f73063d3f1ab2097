package org.weft.diagnosis;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.weft.analysis.Column;
import org.weft.analysis.Messages;
import org.weft.analysis.Occurrences;
import org.weft.analysis.Placed;
import org.weft.analysis.RankSet;
import org.weft.analysis.Report;
import org.weft.analysis.Rows;
import org.weft.analysis.Scope;
import org.weft.analysis.Table;
import org.weft.analysis.Trace;
import org.weft.flowgraph.CallPath;
import org.weft.flowgraph.Events;
import org.weft.flowgraph.FlowGraph;
import org.weft.flowgraph.Walk;
import org.weft.model.Kind;
import org.weft.model.Location;
import org.weft.model.Progress;
import org.weft.model.Signature;
import org.weft.patterns.Instances;
import org.weft.patterns.Patterns;

/**
 * The calls that start in a scope and fit a {@link Query}, in the order of time. Past about a
 * million, only the earlier ones are listed.
 */
public final class CallList {
  private static final int START = 0;
  private static final int END = 8;
  private static final int BYTES = 16;
  private static final int TAG = 24;
  private static final int LOCATION = 32;
  private static final int NODE = 36;

  /** The node of the call's first message, collective or access that fits, or 0. */
  private static final int TRAFFIC = 40;

  private final Trace trace;
  private final Query query;
  private final Scope scope;
  private final Progress progress;
  private final Rows rows;
  private final int[] order;
  private Scope covered;
  private int size;

  private record Row(int index, Scope place) implements Placed {}

  public CallList(Trace trace, Scope scope, Query query, Progress progress) {
    this.trace = trace;
    this.query = query;
    this.scope = scope;
    this.progress = progress;
    int[] locations =
        IntStream.of(scope.locations(trace))
            .filter(location -> query.rank.test(trace.rank(location)))
            .toArray();
    rows =
        Rows.scratch(
            Math.min(
                Occurrences.MOST,
                IntStream.of(locations)
                    .mapToLong(location -> trace.walk(location).events(Kind.ENTER))
                    .sum()),
            44);
    covered = scope;
    for (int done = 0; done < locations.length; ) {
      if (scan(locations[done++]) || covered.ticks() == 0) {
        continue;
      }
      covered =
          covered.during(
              covered.startTicks(),
              covered.startTicks()
                  + (long) (covered.ticks() * 0.9 * done / (locations.length + 1)));
      done = size = 0;
    }
    long[] starts = IntStream.range(0, size).mapToLong(row -> rows.getLong(row, START)).toArray();
    order = IntStream.range(0, size).toArray();
    LongArrays.radixSortIndirect(order, starts, true);
  }

  public Occurrences occurrences() {
    return new Occurrences(
        "Match",
        LongArrayList.toList(
            IntStream.of(order)
                .boxed()
                .flatMapToLong(
                    row -> LongStream.of(rows.getLong(row, START), rows.getLong(row, END)))),
        scope.ranks(),
        covered.equals(scope),
        IntArrayList.toList(IntStream.of(order).map(row -> rows.getInt(row, LOCATION))));
  }

  public Report report() {
    Function<Row, Location> location =
        row -> trace.walk(rows.getInt(row.index, LOCATION)).location();
    Table<Row> table =
        Table.rows(
                "events",
                "Calls, " + covered.describe(trace),
                Lists.<Integer, Row>transform(
                    Ints.asList(order),
                    row ->
                        new Row(
                            row,
                            new Scope(
                                rows.getLong(row, START),
                                rows.getLong(row, END),
                                RankSet.of(trace.rank(rows.getInt(row, LOCATION)))))))
            .column(
                "start_s",
                "Start",
                Column.Type.INSTANT,
                row -> trace.seconds(row.place.startTicks()))
            .column(
                "duration_s",
                "Duration",
                Column.Type.SECONDS,
                row -> trace.seconds(row.place.ticks()))
            .column("rank", "Rank", Column.Type.INDEX, row -> location.apply(row).rank())
            .column(
                "thread",
                trace.locations() > trace.ranks() ? "Thread" : "",
                Column.Type.INDEX,
                row -> location.apply(row).thread())
            .column("name", "Call", Column.Type.TEXT, row -> trace.name(path(row)))
            .column(
                "peer",
                "Peer or root",
                Column.Type.INDEX,
                row ->
                    traffic(row)
                        .map(own -> trace.definitions().worldPeer(own, location.apply(row).rank()))
                        .filter(peer -> peer >= 0)
                        .orElse(null))
            .column(
                "bytes",
                "Size",
                Column.Type.BYTES,
                row -> traffic(row).map(_ -> rows.getLong(row.index, BYTES)).orElse(null))
            .column(
                "tag",
                "Tag",
                Column.Type.INDEX,
                row ->
                    traffic(row)
                        .filter(CallList::isMessage)
                        .map(_ -> rows.getLong(row.index, TAG))
                        .orElse(null))
            .column(
                "communicator",
                "Communicator",
                Column.Type.TEXT,
                row -> traffic(row).map(this::communicator).orElse(""))
            .column("caller", "Called by", Column.Type.TEXT, row -> trace.name(path(row).parent()));
    return new Report(
        List.of(table),
        List.of(),
        size == 0
            ? List.of("No such call starts in this part of the run.")
            : covered.equals(scope)
                ? List.of()
                : List.of("There are over a million; these are the earliest."));
  }

  private CallPath path(Row row) {
    return trace.walk(rows.getInt(row.index, LOCATION)).graph().after(rows.getInt(row.index, NODE));
  }

  private Optional<Signature> traffic(Row row) {
    return Optional.of(rows.getInt(row.index, TRAFFIC))
        .filter(node -> node != FlowGraph.START)
        .map(trace.walk(rows.getInt(row.index, LOCATION))::signature);
  }

  private String communicator(Signature signature) {
    return Optional.ofNullable(trace.definitions().communicators().get(signature.communicator()))
        .map(own -> own.name().isEmpty() ? Integer.toString(signature.communicator()) : own.name())
        .orElse("");
  }

  private static boolean isMessage(Signature signature) {
    return signature.kind().sends() || signature.kind().receives();
  }

  /** Says whether there was room for all of a location's calls. */
  private boolean scan(int location) {
    Walk walk = trace.walk(location);
    FlowGraph graph = walk.graph();
    BitSet fits =
        IntStream.range(0, graph.nodes())
            .filter(node ->
                graph.kind(node) == Kind.ENTER
                    ? query.region.test(trace.name(graph.after(node)))
                    : graph.kind(node) != Kind.IO_END
                        && graph.kind(node).fields().contains(Kind.Field.BYTES)
                        && query.communicator.test(communicator(walk.signature(node))))
            .collect(BitSet::new, BitSet::set, BitSet::or);
    long[][] open = new long[2 + graph.depth()][TRAFFIC + 1];
    Events events = new Events();
    int pending = 0;
    for (int block = trace.blockAt(location, covered.startTicks());
        block < walk.blocks();
        block++) {
      trace.decode(location, block, events);
      progress.advance(0);
      for (int i = 0, value = 0;
          i < events.count;
          value += graph.signature(graph.to(events.edges[i++])).values()) {
        int node = graph.to(events.edges[i]);
        long[] call = open[Math.max(graph.before(node).depth(), graph.after(node).depth())];
        if (events.ticks[i] > covered.endTicks() && pending == 0) {
          return true;
        } else if (graph.kind(node) == Kind.ENTER) {
          call[START] = events.ticks[i];
          call[NODE] = fits.get(node) && covered.contains(events.ticks[i]) ? node : FlowGraph.START;
          call[TRAFFIC] = FlowGraph.START;
          pending += call[NODE] == FlowGraph.START ? 0 : 1;
        } else if (call[NODE] != FlowGraph.START && graph.kind(node) == Kind.LEAVE) {
          pending--;
          if (!add(location, call, events.ticks[i])) {
            return false;
          }
        } else if (call[NODE] != FlowGraph.START
            && call[TRAFFIC] == FlowGraph.START
            && fits.get(node)) {
          offer(call, location, node, events.ticks[i], events.values, value);
        }
      }
    }
    return Stream.of(open)
        .filter(call -> call[NODE] != FlowGraph.START)
        .allMatch(call -> add(location, call, trace.segmentTicks(location, walk.segments())));
  }

  private void offer(long[] call, int location, int node, long ticks, long[] values, int first) {
    Signature signature = trace.walk(location).graph().signature(node);
    boolean message = isMessage(signature);
    call[TAG] = (int) values[first];
    call[BYTES] =
        message
            ? values[first + 1]
            : signature.kind().fields().get(1) == Kind.Field.BYTES_RECEIVED
                ? Math.max(values[first], values[first + 1])
                : values[first];
    if (query.bytes.test(call[BYTES])
        && (query.tag.isEmpty() || message && query.tag.get().test(call[TAG]))
        && (query.pattern.isEmpty()
            || message && isInPattern(location, node, ticks, query.pattern.get()))) {
      call[TRAFFIC] = node;
    }
  }

  private boolean isInPattern(int location, int node, long ticks, String wanted) {
    Messages messages = trace.messages(progress);
    Patterns patterns = Patterns.of(trace, progress);
    int rank = trace.rank(location);
    return IntStream.range(messages.firstAt(rank, ticks), messages.firstAt(rank, ticks + 1))
        .filter(
            endpoint -> messages.location(endpoint) == location && messages.node(endpoint) == node)
        .map(patterns.instances()::of)
        .anyMatch(instance ->
            instance != Instances.NONE && patterns.patternOf(instance).isCalled(wanted));
  }

  private boolean add(int location, long[] call, long endTicks) {
    if (query.seconds.test(trace.seconds(endTicks - call[START]))
        && (!query.needsTraffic || call[TRAFFIC] != FlowGraph.START)) {
      if (size == Occurrences.MOST) {
        return false;
      }
      rows.setLong(size, START, call[START]);
      rows.setLong(size, END, endTicks);
      rows.setLong(size, BYTES, call[BYTES]);
      rows.setLong(size, TAG, call[TAG]);
      rows.setInt(size, LOCATION, location);
      rows.setInt(size, NODE, (int) call[NODE]);
      rows.setInt(size++, TRAFFIC, (int) call[TRAFFIC]);
    }
    call[NODE] = FlowGraph.START;
    return true;
  }
}
