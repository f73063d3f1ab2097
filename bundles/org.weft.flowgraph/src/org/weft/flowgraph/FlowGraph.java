package org.weft.flowgraph;

import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.objects.Object2IntMap;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.weft.model.Kind;
import org.weft.model.Signature;
import org.weft.model.Units;
import org.weft.model.WeftException;

/**
 * An event flow graph. A node is a signature at a call path; an edge says that one node followed
 * another. Both are numbered in the order of their first use, and node {@value #START} comes before
 * all events.
 *
 * <p>The communicators and peers in its signatures are placeholders that each {@link Walk} fills
 * in, so ranks that differ only in those share one graph.
 */
public final class FlowGraph {
  public static final int START = 0;

  /** The most edges, and so nodes, that one location may have. */
  public static final int MAX_EDGES = 1 << 21;

  /** The most values that all nodes of one location may have together. */
  private static final int MAX_SLOTS = 1 << 23;

  private record Node(Signature signature, CallPath before, CallPath after) {}

  private final List<Signature> signatures;
  private final List<Node> nodes = new ArrayList<>();
  private final Object2IntMap<Map.Entry<CallPath, Integer>> nodeAt = new Object2IntOpenHashMap<>();
  private final Long2IntMap edgeAt = new Long2IntOpenHashMap();
  private int edges;
  private int depth;
  private int[] from = new int[64];
  private int[] to = new int[64];
  private int[] signatureOf = new int[64];
  private int[] firstSlot = new int[64];

  /** An empty graph whose edges name signatures by their index in a list, which may grow. */
  FlowGraph(List<Signature> signatures, CallPath root) {
    this.signatures = signatures;
    nodes.add(new Node(Signature.of(Kind.OTHER, Signature.NONE), root, root));
  }

  /** The depth of its deepest call path. */
  public int depth() {
    return depth;
  }

  public int nodes() {
    return nodes.size();
  }

  public int edges() {
    return edges;
  }

  public int from(int edge) {
    return from[edge];
  }

  public int to(int edge) {
    return to[edge];
  }

  public Signature signature(int node) {
    return nodes.get(node).signature;
  }

  public Kind kind(int node) {
    return signature(node).kind();
  }

  /** The call path just before the node's event. */
  public CallPath before(int node) {
    return nodes.get(node).before;
  }

  /** The call path from the node's event until the next. */
  public CallPath after(int node) {
    return nodes.get(node).after;
  }

  /** The values of all nodes are numbered in a row, as slots; {@code nodes()} gives their count. */
  public int firstSlot(int node) {
    return firstSlot[node];
  }

  int signatureIndex(int edge) {
    return signatureOf[edge];
  }

  /** The edge by which an event of this signature follows a node; made if it is new. */
  int edge(int source, int signature) {
    long key = (long) source << 32 | signature;
    int edge = edgeAt.getOrDefault(key, edges);
    if (edge == edges) {
      int target = node(after(source), signature);
      from = IntArrays.grow(from, edge + 1);
      to = IntArrays.grow(to, edge + 1);
      signatureOf = IntArrays.grow(signatureOf, edge + 1);
      from[edge] = source;
      to[edge] = target;
      signatureOf[edge] = signature;
      edgeAt.put(key, edges++);
      if (edges > MAX_EDGES || firstSlot[nodes()] > MAX_SLOTS) {
        throw new WeftException(
            "one location has more kinds of event than the limit of "
                + Units.count(MAX_EDGES)
                + " graph edges and "
                + Units.count(MAX_SLOTS)
                + " values");
      }
    }
    return edge;
  }

  private int node(CallPath path, int index) {
    return nodeAt.computeIfAbsent(
        Map.entry(path, index),
        _ -> {
          Signature signature = signatures.get(index);
          CallPath after =
              switch (signature.kind()) {
                case ENTER -> path.enter(signature.subject());
                case LEAVE -> path.leave(signature.subject());
                default -> path;
              };
          int node = nodes();
          nodes.add(new Node(signature, path, after));
          depth = Math.max(depth, nodes.getLast().after().depth());
          firstSlot = IntArrays.grow(firstSlot, node + 2);
          firstSlot[node + 1] = firstSlot[node] + signature.values();
          return node;
        });
  }
}
