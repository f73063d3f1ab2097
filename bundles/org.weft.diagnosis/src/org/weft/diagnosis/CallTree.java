package org.weft.diagnosis;

import com.google.common.collect.ImmutableList;
import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Function;
import org.weft.analysis.Analysis;
import org.weft.analysis.Column;
import org.weft.analysis.Placed;
import org.weft.analysis.Report;
import org.weft.analysis.Scope;
import org.weft.analysis.Table;
import org.weft.analysis.Trace;
import org.weft.flowgraph.CallPath;
import org.weft.model.Progress;

/** Inclusive and exclusive time by call path, and how it is spread over the ranks. */
public final class CallTree implements Analysis {
  /** One call path, over the ranks of a scope. */
  public static final class Node implements Placed {
    final PathTimes.Sums sums = new PathTimes.Sums();
    private final CallPath path;
    private final List<Node> callees = new ArrayList<>();
    private int ranks;
    private long leastTicks = Long.MAX_VALUE;
    private long mostTicks = -1;
    private int mostRank;

    private Node(CallPath path) {
      this.path = path;
    }

    public CallPath path() {
      return path;
    }

    public boolean hasCallees() {
      return !callees.isEmpty();
    }

    public long inclusiveTicks() {
      return sums.inclusiveTicks;
    }

    /** The longest stretch in the function itself. */
    @Override
    public Scope place() {
      return sums.longest();
    }

    private void add(int rank, PathTimes.Sums own) {
      sums.add(own);
      sums.inclusiveTicks += own.inclusiveTicks;
      ranks++;
      leastTicks = Math.min(leastTicks, own.inclusiveTicks);
      mostRank =
          own.inclusiveTicks > mostTicks || own.inclusiveTicks == mostTicks && rank < mostRank
              ? rank
              : mostRank;
      mostTicks = Math.max(mostTicks, own.inclusiveTicks);
    }
  }

  private record Whole(List<Node> nodes) {}

  @Override
  public Report run(Trace trace, Scope scope, Progress progress) {
    return new Report(
        List.of(table(trace, scope, of(trace, scope, progress), node -> "")),
        List.of(),
        Profile.remarks(trace));
  }

  /** The call paths, each before its callees, and the longest of those first. */
  public static List<Node> of(Trace trace, Scope scope, Progress progress) {
    return trace.derived(Whole.class, scope, () -> new Whole(measure(trace, scope, progress)))
        .nodes;
  }

  /** Some nodes as a table, each with a mark before its name. */
  public static Table<Node> table(
      Trace trace, Scope scope, List<Node> nodes, Function<Node, String> mark) {
    int ranks = scope.ranks().size();
    return Table.rows("call_paths", "Call tree, " + scope.describe(trace), nodes)
        .column(
            "inclusive_s",
            "Inclusive",
            Column.Type.SECONDS,
            node -> trace.seconds(node.sums.inclusiveTicks))
        .column(
            "exclusive_s",
            "Exclusive",
            Column.Type.SECONDS,
            node -> trace.seconds(node.sums.exclusiveTicks))
        .column("calls", "Calls", Column.Type.COUNT, node -> node.sums.calls)
        .column(
            "least_s",
            "Least",
            Column.Type.SECONDS,
            node -> trace.seconds(node.ranks < ranks ? 0 : node.leastTicks))
        .column(
            "mean_s",
            "Mean",
            Column.Type.SECONDS,
            node -> trace.seconds(node.sums.inclusiveTicks) / ranks)
        .column("most_s", "Most", Column.Type.SECONDS, node -> trace.seconds(node.mostTicks))
        .column("most_rank", "On rank", Column.Type.INDEX, node -> node.mostRank)
        .column(
            "tree",
            "Call path",
            Column.Type.TEXT,
            node ->
                "  ".repeat(Math.min(100, node.path.depth() - 1))
                    + mark.apply(node)
                    + trace.name(node.path))
        .detail("name", Column.Type.TEXT, node -> trace.name(node.path))
        .detail("depth", Column.Type.INDEX, node -> node.path.depth());
  }

  private static List<Node> measure(Trace trace, Scope scope, Progress progress) {
    Node root = new Node(trace.store().root());
    Map<CallPath, Node> nodes = new HashMap<>(Map.of(root.path, root));
    PathTimes.forEachRank(
        trace,
        scope,
        progress,
        (byPath, rank) -> {
          Queue<CallPath> deepest =
              new PriorityQueue<>(Comparator.comparingInt(path -> -path.depth()));
          deepest.addAll(byPath.keySet());
          while (!deepest.isEmpty() && deepest.element().depth() > 0) {
            CallPath path = deepest.remove();
            PathTimes.Sums own = byPath.computeIfAbsent(path, _ -> new PathTimes.Sums());
            own.inclusiveTicks += own.exclusiveTicks;
            if (!byPath.containsKey(path.parent())) {
              deepest.add(path.parent());
            }
            byPath.computeIfAbsent(path.parent(), _ -> new PathTimes.Sums()).inclusiveTicks +=
                own.inclusiveTicks;
            nodes.computeIfAbsent(path, Node::new).add(rank, own);
          }
        });
    nodes.values().stream()
        .filter(node -> node != root)
        .sorted(
            Comparator.comparingLong((Node node) -> -node.inclusiveTicks())
                .thenComparingInt(node -> node.path.region()))
        .forEach(node -> nodes.getOrDefault(node.path.parent(), root).callees.add(node));
    return ImmutableList.copyOf(
        Traverser.<Node>forTree(node -> node.callees).depthFirstPreOrder(root.callees));
  }
}
