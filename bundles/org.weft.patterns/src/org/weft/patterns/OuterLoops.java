package org.weft.patterns;

import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.weft.analysis.Messages;
import org.weft.analysis.RankSet;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.analysis.structure.Structure;
import org.weft.flowgraph.Walk;
import org.weft.flowgraph.loops.Block;
import org.weft.flowgraph.loops.Loop;
import org.weft.flowgraph.loops.Nest;
import org.weft.flowgraph.loops.Site;
import org.weft.model.Category;
import org.weft.model.Progress;
import org.weft.model.Search;

/**
 * Where a trace has no functions, the loops of a rank's flow graph say where in the program it is.
 */
final class OuterLoops {
  static final int NONE = 0;

  private final Trace trace;
  private final Messages messages;
  private final Progress progress;
  private final boolean needed;

  /** For each rank, when each of its outermost loops of several calls starts and ends. */
  private final Map<Integer, List<long[]>> spans = new HashMap<>();

  OuterLoops(Trace trace, Progress progress) {
    this.trace = trace;
    this.progress = progress;
    messages = trace.messages(progress);
    needed =
        trace.store().walks().stream()
            .map(Walk::graph)
            .distinct()
            .allMatch(graph ->
                IntStream.range(0, graph.nodes())
                    .mapToObj(graph::after)
                    .noneMatch(path ->
                        path.depth() > 1
                            && trace.definitions().region(path.region()).category()
                                == Category.APPLICATION));
  }

  /** The loop that an endpoint lies in, counted from 1 on its rank, or {@link #NONE}. */
  int around(int endpoint) {
    List<long[]> own =
        needed ? spans.computeIfAbsent(messages.rank(endpoint), this::find) : List.of();
    long ticks = messages.ticks(endpoint);
    int index = Search.first(0, own.size(), i -> own.get(i)[1] >= ticks);
    return index < own.size() && own.get(index)[0] <= ticks ? index + 1 : NONE;
  }

  private List<long[]> find(int rank) {
    Nest nest =
        new Structure(trace, new Scope(0, trace.endTicks(), RankSet.of(rank)), progress.silent())
            .nest();
    Map<Block, long[]> outer = new LinkedHashMap<>();
    nest.root().body().stream()
        .flatMap(
            block -> block instanceof Site program ? program.body().stream() : Stream.of(block))
        .filter(block -> block instanceof Loop loop && !loop.isSingle())
        .forEach(loop -> outer.put(loop, new long[] {Long.MAX_VALUE, 0}));
    nest.visit(
        0,
        (block, start, end) -> {
          long[] span = outer.get(block);
          if (span != null) {
            span[0] = Math.min(span[0], start);
            span[1] = end;
          }
        });
    return outer.values().stream().sorted(Comparator.comparingLong(span -> span[1])).toList();
  }
}
