package org.weft.analysis.structure;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.weft.analysis.RankSet;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.flowgraph.CallPath;
import org.weft.flowgraph.FlowGraph;
import org.weft.flowgraph.Walk;
import org.weft.model.Interner;
import org.weft.model.Kind;

/**
 * Groups the ranks that behave alike: the same calls follow each other, with as many different
 * peers. It reads each distinct graph once, and no events.
 */
public final class RankClasses {
  /** One class, with the events of all its ranks. */
  public record Row(RankSet ranks, long events) {}

  private record Step(CallPath path, Kind kind) {}

  private record Behaviour(Set<List<CallPath>> transitions, Multiset<Step> peers) {}

  private final List<Row> rows;

  private RankClasses(Trace trace) {
    Interner<Behaviour> behaviours = new Interner<>();
    Map<FlowGraph, Integer> ofGraph = new HashMap<>();
    Map<Set<Integer>, IntList> members = new LinkedHashMap<>();
    for (int rank = 0; rank < trace.ranks(); rank++) {
      members
          .computeIfAbsent(
              walks(trace, rank)
                  .map(walk ->
                      ofGraph.computeIfAbsent(
                          walk.graph(), graph -> behaviours.id(behaviour(graph))))
                  .collect(Collectors.toSet()),
              _ -> new IntArrayList())
          .add(rank);
    }
    rows =
        members.values().stream()
            .map(ranks ->
                new Row(
                    RankSet.of(ranks.toIntArray()),
                    ranks
                        .intStream()
                        .boxed()
                        .flatMap(rank -> walks(trace, rank))
                        .mapToLong(Walk::events)
                        .sum()))
            .sorted(Comparator.comparingLong(row -> -row.events / row.ranks.size()))
            .toList();
  }

  /** The classes; the one whose ranks have the most events each comes first. */
  public static List<Row> of(Trace trace) {
    return trace.derived(RankClasses.class, () -> new RankClasses(trace)).rows.stream().toList();
  }

  /**
   * The whole run on the first class. Its ranks have all neighbours, so its loops are the plainest.
   */
  public static Scope typical(Trace trace) {
    return new Scope(0, trace.endTicks(), of(trace).getFirst().ranks);
  }

  private static Stream<Walk> walks(Trace trace, int rank) {
    return trace
        .store()
        .walks()
        .subList(trace.firstLocation(rank), trace.firstLocation(rank + 1))
        .stream();
  }

  private static Behaviour behaviour(FlowGraph graph) {
    Set<List<CallPath>> transitions = new HashSet<>();
    for (int edge = 0; edge < graph.edges(); edge++) {
      transitions.add(List.of(graph.before(graph.from(edge)), graph.after(graph.to(edge))));
    }
    SetMultimap<Step, Integer> peers = HashMultimap.create();
    for (int node = 0; node < graph.nodes(); node++) {
      if (graph.kind(node).sends() || graph.kind(node).receives()) {
        peers.put(new Step(graph.after(node), graph.kind(node)), graph.signature(node).peer());
      }
    }
    return new Behaviour(transitions, peers.keys());
  }
}
