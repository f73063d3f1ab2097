package org.weft.flowgraph.internal;

import it.unimi.dsi.fastutil.ints.Int2ObjectArrayMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.weft.flowgraph.Events;
import org.weft.flowgraph.FlowGraph;

/**
 * The order and the values of one segment's events. A node that is left by one edge only costs no
 * bits; the {@link Predictor} codes the choices at the others.
 */
public final class WalkModel {
  private final FlowGraph graph;
  private final int[] usedEdges;
  private final int nodes;
  private final ValueModel values;
  private final int[] firstExit;
  private final int[] exits;
  private final int[] choiceOf;

  /**
   * By edge: its target's count of values, and its source's context if it has other edges, else -1.
   */
  private final int[] valueCounts;

  private final int[] branches;

  /** A model to be fitted or read, for the ascending edges that a segment uses. */
  public WalkModel(FlowGraph graph, int[] usedEdges) {
    this.graph = graph;
    this.usedEdges = usedEdges;
    int last = 0;
    for (int edge : usedEdges) {
      last = Math.max(last, Math.max(graph.from(edge), graph.to(edge)));
    }
    nodes = last + 1;
    values = new ValueModel(graph, nodes);
    firstExit = new int[nodes + 1];
    exits = new int[usedEdges.length];
    choiceOf = new int[graph.edges()];
    for (int edge : usedEdges) {
      choiceOf[edge] = firstExit[graph.from(edge) + 1]++;
    }
    for (int node = 0; node < nodes; node++) {
      firstExit[node + 1] += firstExit[node];
    }
    valueCounts = new int[graph.edges()];
    branches = new int[graph.edges()];
    for (int edge : usedEdges) {
      exits[firstExit[graph.from(edge)] + choiceOf[edge]] = edge;
      valueCounts[edge] = graph.signature(graph.to(edge)).values();
      branches[edge] =
          firstExit[graph.from(edge) + 1] - firstExit[graph.from(edge)] > 1
              ? values.slots() + graph.from(edge)
              : -1;
    }
  }

  /** Codes an ascending list of a graph's edges, as the lengths of its runs and of the gaps. */
  public static int[] codeEdges(Coder coder, FlowGraph graph, int[] given) {
    Numbers numbers = new Numbers(coder, 3);
    int[] edges = Arrays.copyOf(given, numbers.bounded(0, given.length, graph.edges()));
    for (int i = 0, next = 0; i < edges.length; ) {
      int run = 1;
      while (i + run < given.length && given[i + run] == given[i] + run) {
        run++;
      }
      next += numbers.bounded(1, edges[i] - next, graph.edges());
      for (int end = i + 1 + numbers.bounded(2, run - 1, edges.length - i - 1); i < end; ) {
        edges[i++] = next++;
      }
    }
    return edges;
  }

  /** Fits the model to a segment's values, given their slots and where each block's end. */
  public void fit(Events events, int[] slots, IntList blockEnds) {
    values.fit(events.values, slots, blockEnds);
  }

  /** Codes the model itself. */
  public void code(Coder coder) {
    BitSet reached = new BitSet();
    for (int edge : usedEdges) {
      reached.set(graph.to(edge));
    }
    IntList slots = new IntArrayList();
    for (int node = reached.nextSetBit(0); node >= 0; node = reached.nextSetBit(node + 1)) {
      for (int slot = graph.firstSlot(node); slot < graph.firstSlot(node + 1); slot++) {
        slots.add(slot);
      }
    }
    values.code(coder, slots);
  }

  /** Fills in the edges and values of events whose count and start are set. */
  public void read(Decoder coder, Events events) {
    Predictor predictor = predictor(coder, events.count);
    ValueModel.Block block = values.new Block(coder, predictor);
    for (int i = 0, node = events.startNode, value = 0; i < events.count; i++) {
      int edge = events.edges[i] = exits[firstExit[node] + choose(predictor, node, 0)];
      node = graph.to(edge);
      events.values = LongArrays.grow(events.values, value + valueCounts[edge]);
      for (int slot = graph.firstSlot(node), end = value + valueCounts[edge]; value < end; ) {
        events.values[value++] = block.read(slot++);
      }
    }
  }

  private Predictor predictor(Coder coder, int events) {
    return new Predictor(
        coder, values.slots() + nodes, Math.clamp(Numbers.length(events) - 1, 8, 18));
  }

  private int choose(Predictor predictor, int node, int given) {
    int choices = firstExit[node + 1] - firstExit[node];
    return choices == 1
        ? 0
        : (int)
            Objects.checkIndex(
                predictor.code(values.slots() + node, Predictor.BRANCH, choices, given), choices);
  }

  /**
   * Writes the blocks of the segment that the model was fitted to. It lists a block's decisions
   * first, since most then go by in runs.
   */
  public final class Writer {
    private final Encoder coder;
    private final Int2ObjectMap<Predictor> byLength = new Int2ObjectArrayMap<>();
    private int[] contexts = IntArrays.EMPTY_ARRAY;
    private long[] told = LongArrays.EMPTY_ARRAY;

    public Writer(Encoder coder) {
      this.coder = coder;
    }

    /**
     * Writes a range of events; their values and slots are overwritten.
     *
     * @return about how many of the coder's bytes went to values
     */
    public int write(Events events, int from, int to, int[] slots, int firstValue, int endValue) {
      Predictor predictor =
          byLength.computeIfAbsent(to - from, _ -> predictor(coder, to - from)).reset();
      ValueModel.Block block = values.new Block(coder, predictor);
      block.plan(events.values, slots, firstValue, endValue);
      contexts = IntArrays.grow(contexts, to - from + endValue - firstValue + 1);
      told = LongArrays.grow(told, contexts.length);
      int count = list(events, from, to, slots, firstValue);
      int valueBytes = 0;
      for (int i = 0;
          (i = predictor.follow(coder, contexts, told, i, count, values.slots())) < count;
          i++) {
        if (contexts[i] >= values.slots()) {
          choose(predictor, contexts[i] - values.slots(), (int) told[i]);
        } else {
          valueBytes -= coder.position();
          block.code(contexts[i], told[i]);
          valueBytes += coder.position();
        }
      }
      return valueBytes;
    }

    private int list(Events events, int from, int to, int[] steps, int firstValue) {
      int count = 0;
      for (int i = from, value = firstValue; i < to; i++) {
        int edge = events.edges[i];
        if (branches[edge] >= 0) {
          contexts[count] = branches[edge];
          told[count++] = choiceOf[edge];
        }
        for (int end = value + valueCounts[edge]; value != end; value++) {
          if (steps[value] != ValueModel.Block.NOTHING) {
            contexts[count] = steps[value];
            told[count++] = events.values[value];
          }
        }
      }
      return count;
    }
  }
}
