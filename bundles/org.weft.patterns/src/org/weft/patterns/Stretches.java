package org.weft.patterns;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.lang.foreign.Arena;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.weft.analysis.Cache;
import org.weft.analysis.Endpoints;
import org.weft.analysis.Messages;
import org.weft.analysis.Rows;
import org.weft.analysis.Selection;
import org.weft.analysis.Trace;
import org.weft.flowgraph.CallPath;
import org.weft.model.Parallel;
import org.weft.model.Progress;

/**
 * On each rank, a <em>stretch</em> is the endpoints of one {@link Unit} within one invocation and
 * between two MPI collectives. It is known by its first endpoint, its head.
 */
final class Stretches {
  static final int NONE = -1;

  /** Marks an endpoint of an earlier window; those of the present one have -2 less their step. */
  private static final int TAKEN = Integer.MIN_VALUE;

  /** The head of an endpoint's stretch; once its episode is being read, a mark. */
  private static final int HEAD = 0;

  private static final int NEXT = 4;

  /** A stretch that may still grow. */
  private static final class Stretch {
    private final int depth;
    private final int head;
    private int tail;

    Stretch(int depth, int head) {
      this.depth = depth;
      this.head = head;
      tail = head;
    }

    /** Returns the endpoint that was last until now. */
    int append(int endpoint) {
      int before = tail;
      tail = endpoint;
      return before;
    }
  }

  private final Rows rows;
  private final Trace trace;
  private final Messages messages;
  private final Contexts contexts;

  /** By rank, its heads that have not been connected. */
  private final int[] unconnected;

  private int firstUnconnectedRank;

  Stretches(Trace trace, Messages messages, Contexts contexts, Arena arena) {
    this.trace = trace;
    this.messages = messages;
    this.contexts = contexts;
    unconnected = new int[trace.ranks()];
    rows = new Rows(Cache.scratch(8L * messages.endpoints(), arena), messages.endpoints());
  }

  /** Makes the stretches of the contexts to which {@code unitOf} gives a unit. */
  void link(Function<CallPath, Optional<Unit>> unitOf, Progress progress) {
    firstUnconnectedRank = 0;
    Parallel.run(
        trace.ranks(),
        rank -> {
          Map<CallPath, Optional<Unit>> units = new IdentityHashMap<>();
          Open[] threads =
              Stream.generate(() -> new Open(context -> units.computeIfAbsent(context, unitOf)))
                  .limit(trace.threads(rank))
                  .toArray(Open[]::new);
          messages.batches(rank).forEach(own -> link(own, threads, trace.firstLocation(rank)));
          progress.advance(messages.first(rank + 1) - messages.first(rank));
        });
  }

  /** The next endpoint in a stretch, or {@link #NONE}. */
  int next(int endpoint) {
    return rows.getInt(endpoint, NEXT);
  }

  /** The first head from an endpoint on that has not been connected, or {@link #NONE}. */
  int headFrom(int first) {
    while (firstUnconnectedRank < unconnected.length && unconnected[firstUnconnectedRank] == 0) {
      firstUnconnectedRank++;
    }
    for (int endpoint = Math.max(first, messages.first(firstUnconnectedRank));
        endpoint < messages.endpoints();
        endpoint++) {
      if (rows.getInt(endpoint, HEAD) == endpoint) {
        return endpoint;
      }
    }
    return NONE;
  }

  /** The ascending heads of the stretches that messages connect with one; they stop being heads. */
  int[] connected(int first) {
    IntArrayList heads = IntArrayList.of(first);
    rows.setInt(first, HEAD, NONE);
    for (int i = 0; i < heads.size(); i++) {
      connect(heads.getInt(i), heads);
    }
    heads.forEach(head -> unconnected[messages.rank(head)]--);
    heads.unstableSort(null);
    return heads.toIntArray();
  }

  /** Makes these endpoints the steps of the present window. */
  void number(int[] endpoints) {
    for (int step = 0; step < endpoints.length; step++) {
      rows.setInt(endpoints[step], HEAD, -2 - step);
    }
  }

  /** The steps of some endpoints; that of one outside the window means nothing. */
  int[] steps(int[] endpoints) {
    int[] steps = Selection.of(endpoints).ints(rows, HEAD);
    for (int i = 0; i < steps.length; i++) {
      steps[i] = -2 - steps[i];
    }
    return steps;
  }

  void take(int endpoint) {
    rows.setInt(endpoint, HEAD, TAKEN);
  }

  boolean isTaken(int endpoint) {
    return rows.getInt(endpoint, HEAD) == TAKEN;
  }

  private void connect(int own, IntList heads) {
    for (int endpoint = own; endpoint != NONE; endpoint = next(endpoint)) {
      int head = rows.getInt(messages.partner(endpoint), HEAD);
      if (head >= 0 && rows.getInt(head, HEAD) == head) {
        rows.setInt(head, HEAD, NONE);
        heads.add(head);
      }
    }
  }

  private void link(Selection batch, Open[] threads, int firstLocation) {
    Endpoints own = messages.many(batch);
    int[] partners = own.partners();
    Endpoints others = messages.many(partners);
    int[] locations = own.locations();
    int[] nodes = own.nodes();
    int[] otherLocations = others.locations();
    int[] otherNodes = others.nodes();
    int first = batch.row(0);
    int[] heads = new int[batch.size()];
    int[] nexts = new int[batch.size()];
    for (int i = 0; i < heads.length; i++) {
      Open open = threads[locations[i] - firstLocation];
      open.closeBelow(own.unbrokenDepth(i));
      Stretch stretch =
          partners[i] < 0 || own.isInternal(i) || others.isInternal(i)
              ? null
              : open.stretch(
                  contexts.of(locations[i], nodes[i], otherLocations[i], otherNodes[i]), first + i);
      heads[i] = stretch == null ? NONE : stretch.head;
      nexts[i] = NONE;
      int tail = stretch == null ? first + i : stretch.append(first + i);
      if (tail < first) {
        rows.setInt(tail, NEXT, first + i);
      } else if (tail < first + i) {
        nexts[tail - first] = first + i;
      }
    }
    rows.setInts(first, HEAD, heads, heads.length);
    rows.setInts(first, NEXT, nexts, nexts.length);
  }

  /** One thread's stretches that may still grow. */
  private final class Open {
    private final Function<CallPath, Optional<Unit>> unitOf;
    private final Map<Unit, Stretch> stretches = new IdentityHashMap<>(4);
    private @Nullable CallPath lastContext;
    private @Nullable Stretch last;

    /** No stretch is deeper than this. */
    private int deepest;

    Open(Function<CallPath, Optional<Unit>> unitOf) {
      this.unitOf = unitOf;
    }

    void closeBelow(int depth) {
      if (depth < deepest) {
        stretches.values().removeIf(stretch -> stretch.depth > depth);
        deepest = depth;
        lastContext = null;
      }
    }

    /** The stretch that an endpoint goes to, if its context has a unit. */
    @Nullable Stretch stretch(CallPath context, int endpoint) {
      return context == lastContext ? last : find(context, endpoint);
    }

    private @Nullable Stretch find(CallPath context, int endpoint) {
      Unit unit = unitOf.apply(context).orElse(null);
      Stretch stretch =
          unit == null
              ? null
              : stretches.computeIfAbsent(
                  unit,
                  _ -> {
                    unconnected[messages.rank(endpoint)]++;
                    return new Stretch(unit.path().depth(), endpoint);
                  });
      deepest = Math.max(deepest, stretch == null ? 0 : stretch.depth);
      lastContext = context;
      last = stretch;
      return stretch;
    }
  }
}
