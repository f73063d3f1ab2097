package org.weft.flowgraph.loops;

import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.weft.flowgraph.CallPath;
import org.weft.model.Parallel;

/**
 * Tells the places from which one function calls another, which traces do not record. If what
 * follows a call is decided by what came before it, those are different places: a timer that is
 * read before and after a solver makes no loop.
 */
final class Places {
  /** A function's structure is told apart by its callers' places at most this many times. */
  private static final int MOST_COPIES = 64;

  private static final int LONGEST_UNROLLED = 16;

  /** A run of calls between two other ones; the caller's own path stands for its start and end. */
  private record Turn(CallPath before, CallPath after) {}

  private record Side(CallPath path, boolean before) {}

  private final Map<CallPath, Set<Turn>> turns = new ConcurrentHashMap<>();
  private final Map<CallPath, Map<CallPath, Integer>> variants = new HashMap<>();

  private final Set<Site.Place> unrolled = new HashSet<>();

  Places(List<Calls> threads) {
    Parallel.run(threads.size(), thread -> threads.get(thread).play(new Survey()));
    Map<CallPath, Integer> copies = new HashMap<>();
    for (CallPath path :
        turns.keySet().stream().sorted(Comparator.comparingInt(CallPath::depth)).toList()) {
      Map<CallPath, Integer> own = split(turns.getOrDefault(path, Set.of()));
      int outer = copies.getOrDefault(path.parent(), 1);
      int all = outer * Set.copyOf(own.values()).size();
      copies.put(path, all <= MOST_COPIES ? all : outer);
      variants.put(path, all <= MOST_COPIES ? own : Map.of());
    }
  }

  /** From now on, tells these places apart by all the calls since one that is not among them. */
  void unroll(Set<Site.Place> helpers) {
    unrolled.addAll(helpers);
  }

  /** The place of a call that follows a different one. */
  Site.Place of(Site.Place before, CallPath path) {
    Site.Place place =
        new Site.Place(path, variants.getOrDefault(path, Map.of()).getOrDefault(before.path(), 0));
    if (!unrolled.contains(place) || before.before().size() == LONGEST_UNROLLED) {
      return place;
    }
    boolean first = before.path() == path.parent();
    return new Site.Place(
        path,
        place.variant(),
        first
            ? List.of()
            : Stream.concat(
                    before.before().stream(),
                    Stream.of(new Site.Place(before.path(), before.variant())))
                .toList());
  }

  private static Map<CallPath, Integer> split(Set<Turn> turns) {
    MutableGraph<Side> sides = GraphBuilder.undirected().build();
    turns.forEach(turn -> sides.putEdge(new Side(turn.before, true), new Side(turn.after, false)));
    Map<CallPath, Integer> variantOf = new HashMap<>();
    for (Turn turn : turns) {
      int variant = variantOf.size();
      if (!variantOf.containsKey(turn.before)) {
        Graphs.reachableNodes(sides, new Side(turn.before, true)).stream()
            .filter(Side::before)
            .forEach(side -> variantOf.put(side.path, variant));
      }
    }
    return variantOf;
  }

  /** Collects the turns of one thread. */
  private final class Survey implements Calls.Listener {
    /** Per open call: its path, and the last two different calls in it. */
    private final List<CallPath> stack = new ArrayList<>();

    @Override
    public void enter(CallPath path, long ticks) {
      if (!stack.isEmpty()) {
        turn(path);
      }
      stack.add(path);
      stack.add(path);
      stack.add(path);
    }

    @Override
    public void leave(long ticks) {
      turn(stack.get(stack.size() - 3));
      stack.removeLast();
      stack.removeLast();
      stack.removeLast();
    }

    private void turn(CallPath next) {
      int top = stack.size() - 1;
      CallPath last = stack.get(top);
      if (last != next) {
        CallPath before = stack.set(top - 1, stack.set(top, next));
        if (last != stack.get(top - 2)) {
          Set<Turn> known = turns.computeIfAbsent(last, _ -> ConcurrentHashMap.newKeySet());
          if (!known.contains(new Turn(before, next))) {
            known.add(new Turn(before, next));
          }
        }
      }
    }
  }
}
