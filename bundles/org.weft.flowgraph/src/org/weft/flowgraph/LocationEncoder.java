package org.weft.flowgraph;

import com.google.common.base.Preconditions;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.weft.model.Anomaly;
import org.weft.model.Definitions;
import org.weft.model.EventSink;
import org.weft.model.Interner;
import org.weft.model.Kind;
import org.weft.model.Location;
import org.weft.model.Signature;

/** Builds one location's graph and segments from its events alone. */
final class LocationEncoder implements EventSink {
  /**
   * An exit is its signature plus one, its edge, its target's exits, and that one's count of
   * values.
   */
  private static final int EXIT = 4;

  private static final int EDGE = 1;
  private static final int TARGET = 2;
  private static final int VALUES = 3;
  private static final String MISNESTED = "Regions left out of order";
  private static final String UNCLOSED = "Regions never left";
  private static final String BACKWARD = "Events earlier than the one before";

  /** The anomalies that are found here, and not by the importer. */
  static final Set<String> OWN_ANOMALIES = Set.of(MISNESTED, UNCLOSED, BACKWARD);

  /** A graph in a form that is equal between the ranks that share it. */
  record Shape(List<Signature> signatures, IntList edges) {}

  /** A finished segment. */
  record Part(Scratch.Stored stored, int events, long spanTicks, IntList shares) {}

  /** All that the directory needs of a location. */
  record Result(
      Shape shape,
      List<Integer> communicators,
      List<Integer> peers,
      LongList counts,
      long firstTicks,
      LongList clock,
      List<Part> parts,
      Scratch.Stored kept,
      List<Anomaly> anomalies) {}

  private final Location location;
  private final Definitions definitions;
  private final boolean timed;
  private final SegmentWriter segment;
  private final Scratch scratch;
  private final Interner<Signature> signatures = new Interner<>();
  private final Interner<Integer> communicators = new Interner<>();
  private final Interner<Integer> peers = new Interner<>();
  private final FlowGraph graph = new FlowGraph(signatures.values(), new CallPath());
  private final LongList offsets = new LongArrayList();
  private final List<Part> parts = new ArrayList<>();
  private final List<Anomaly> anomalies = new ArrayList<>();
  private Scratch.Stored kept = Scratch.Stored.NOTHING;

  /** Per node, the last two edges that were looked up; the later one comes first. */
  private int[] exits = new int[2 * EXIT];

  /** Where the exits of the present node are. */
  private int at;

  private long firstTicks;

  /** Of the events last followed, each that has values: its repeat, and its exit. */
  private final int[] withValues = new int[2 * SegmentWriter.MOST_AT_ONCE];

  private int valued;
  private final LongArrayList kindCounts = new LongArrayList();

  LocationEncoder(
      Definitions definitions, int index, boolean timed, SegmentWriter segment, Scratch scratch) {
    this.location = definitions.locations().get(index);
    this.definitions = definitions;
    this.timed = timed;
    this.segment = segment;
    this.scratch = scratch;
    segment.start(0);
  }

  @Override
  public int declare(Signature signature) {
    Preconditions.checkArgument(
        signature.values() >= signature.kind().fields().size()
            && signature.values() <= Signature.MAX_VALUES,
        "wrong count of values: %s",
        signature);
    return signatures.id(
        signature.between(
            placeholder(communicators, signature.communicator()),
            placeholder(peers, signature.peer())));
  }

  @Override
  public void event(long ticks, int signature, long[] values) {
    int exit = exit(exits, at, signature);
    if (exit < 0) {
      exit = addExit(ticks, signature);
    }
    segment.events.ticks[segment.events.count] = ticks;
    segment.events.edges[segment.events.count] = exits[exit + EDGE];
    at = exits[exit + TARGET];
    if (exits[exit + VALUES] > 0) {
      addValues(exit, values);
    }
    advance(1);
  }

  @Override
  public void events(int count, long[] ticks, int[] repeats, int[] kinds, long[][] values) {
    for (int i = 0; i < count; ) {
      int taken = follow(i, Math.min(count, i + segment.room()), repeats, kinds) - i;
      for (int k = 0; k < valued; k += 2) {
        addValues(withValues[k + 1], values[withValues[k]]);
      }
      System.arraycopy(ticks, i, segment.events.ticks, segment.events.count, taken);
      i += taken;
      if (taken == 0) {
        addExit(ticks[i], kinds[repeats[i]]);
      } else {
        advance(taken);
      }
    }
  }

  @Override
  public void clockOffset(long ticks, long offsetTicks) {
    offsets.add(ticks);
    offsets.add(offsetTicks);
  }

  @Override
  public void keep(byte[] bytes) {
    kept = timed ? scratch.append(new byte[0], ByteBuffer.wrap(bytes), Sizes.NONE) : kept;
  }

  @Override
  public void anomaly(Anomaly anomaly) {
    anomalies.add(anomaly);
  }

  /** Ends the location; equal shapes become one through the interner. */
  Result finish(UnaryOperator<Shape> shapes) {
    flush();
    CallPath open = graph.after(node(at));
    note(UNCLOSED, open.depth(), () -> definitions.region(open.region()).name());
    IntList edges = new IntArrayList();
    for (int edge = 0; edge < graph.edges(); edge++) {
      edges.add(edge > 0 && graph.from(edge) == graph.to(edge - 1) ? 0 : 1 + graph.from(edge));
      edges.add(graph.signatureIndex(edge));
    }
    return new Result(
        shapes.apply(new Shape(signatures.values(), edges)),
        communicators.values(),
        peers.values(),
        kindCounts,
        storedTicks(firstTicks),
        timed ? offsets : LongList.of(),
        parts,
        kept,
        Anomaly.merged(anomalies));
  }

  private static int placeholder(Interner<Integer> known, int value) {
    return value == Signature.NONE ? value : known.id(value);
  }

  /** Takes events for as long as their edges are at hand, and returns the first that is left. */
  private int follow(int from, int to, int[] repeats, int[] kinds) {
    int[] edges = segment.events.edges;
    int offset = segment.events.count - from;
    int[] known = exits;
    int present = at;
    int found = 0;
    int i = from;
    for (int exit; i < to && (exit = exit(known, present, kinds[repeats[i]])) >= 0; i++) {
      edges[offset + i] = known[exit + EDGE];
      present = known[exit + TARGET];
      if (known[exit + VALUES] > 0) {
        withValues[found++] = repeats[i];
        withValues[found++] = exit;
      }
    }
    at = present;
    valued = found;
    return i;
  }

  private static int node(int firstExit) {
    return firstExit / (2 * EXIT);
  }

  /** Where a node's exit for a signature is, or -1. */
  private static int exit(int[] exits, int first, int signature) {
    return exits[first] == signature + 1
        ? first
        : exits[first + EXIT] == signature + 1 ? first + EXIT : -1;
  }

  /** Makes an edge the first exit of the present node, and returns that. */
  private int addExit(long ticks, int signature) {
    if (node(at) == FlowGraph.START) {
      firstTicks = ticks;
      segment.start(ticks);
    }
    int edge = graph.edge(node(at), signature);
    int target = graph.to(edge);
    exits = IntArrays.grow(exits, 2 * EXIT * graph.nodes());
    System.arraycopy(exits, at, exits, at + EXIT, EXIT);
    exits[at] = signature + 1;
    exits[at + EDGE] = edge;
    exits[at + TARGET] = 2 * EXIT * target;
    exits[at + VALUES] = graph.firstSlot(target + 1) - graph.firstSlot(target);
    return at;
  }

  private void addValues(int exit, long[] values) {
    segment.addValues(values, graph.firstSlot(node(exits[exit + TARGET])), exits[exit + VALUES]);
  }

  private void advance(int count) {
    if (segment.advance(count, graph)) {
      flush();
    }
  }

  private void flush() {
    segment.closeBlock(graph);
    SegmentWriter.Census census = segment.census;
    if (census.events == 0) {
      return;
    }
    note(BACKWARD, census.backward, () -> "the clock");
    int[] counts = census.edges;
    for (int edge = 0; edge < graph.edges(); edge++) {
      Signature signature = graph.signature(graph.to(edge));
      int kind = signature.kind().ordinal();
      kindCounts.size(Math.max(kindCounts.size(), kind + 1));
      kindCounts.set(kind, kindCounts.getLong(kind) + counts[edge]);
      if (signature.kind() == Kind.LEAVE
          && graph.before(graph.to(edge)).region() != signature.subject()) {
        note(MISNESTED, counts[edge], () -> definitions.region(signature.subject()).name());
      }
    }
    SegmentWriter.Encoded encoded = segment.encode(graph);
    parts.add(
        new Part(
            scratch.append(encoded.head(), encoded.blocks(), encoded.sizes()),
            census.events,
            storedTicks(census.endTicks) - storedTicks(census.startTicks),
            encoded.shares()));
    segment.start(census.endTicks);
  }

  /** An order-only file keeps no clock offsets, so its few times are corrected already. */
  private long storedTicks(long ticks) {
    return timed ? ticks : new Clock(offsets).correct(ticks);
  }

  private void note(String name, long count, Supplier<String> what) {
    if (count > 0) {
      anomalies.add(new Anomaly(name, count, what.get() + " on rank " + location.rank(), false));
    }
  }
}
