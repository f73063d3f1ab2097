package org.weft.flowgraph.internal;

import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import org.weft.flowgraph.Events;
import org.weft.flowgraph.FlowGraph;
import org.weft.model.Interner;
import org.weft.model.Signature;
import org.weft.model.Spans;

/**
 * The times of one segment. The time between two events is coded with the distribution of the edge
 * between them; rare edges share one, by their regions or else by their kinds.
 */
public final class TimeModel {
  private static final int OWN_SAMPLES = 40;
  private static final int SHARED_SAMPLES = 12;
  private static final int RUN = 128;
  private static final int OWN = 0;
  private static final int BY_SUBJECT = 1;
  private static final int BY_KIND = 2;

  private final FlowGraph graph;
  private final int[] usedEdges;
  private final byte[] levels;
  private final List<Distribution> distributions = new ArrayList<>();
  private final int[] distributionOf;
  private final Distribution[] ofEdge;

  private long step;
  private double stepsPerTick;

  /** A model to be fitted or read, for the edges that a segment uses. */
  public TimeModel(FlowGraph graph, int[] usedEdges) {
    this.graph = graph;
    this.usedEdges = usedEdges;
    levels = new byte[usedEdges.length];
    distributionOf = new int[graph.edges()];
    ofEdge = new Distribution[graph.edges()];
  }

  /** Fits the model to a segment, given how often it takes each edge and room for its samples. */
  public void fit(Events events, int[] edgeCounts, char[] samples) {
    setStep(ClockStep.detect(events.ticks, events.count));
    Object2IntOpenHashMap<IntList> shared = new Object2IntOpenHashMap<>();
    for (int edge : usedEdges) {
      if (edgeCounts[edge] < OWN_SAMPLES) {
        shared.addTo(pool(edge, BY_SUBJECT), edgeCounts[edge]);
      }
    }
    for (int i = 0; i < usedEdges.length; i++) {
      int edge = usedEdges[i];
      levels[i] =
          (byte)
              (edgeCounts[edge] >= OWN_SAMPLES
                  ? OWN
                  : shared.getInt(pool(edge, BY_SUBJECT)) >= SHARED_SAMPLES ? BY_SUBJECT : BY_KIND);
    }
    int[] next = new int[assign() + 1];
    for (int edge : usedEdges) {
      next[distributionOf[edge] + 1] += edgeCounts[edge];
    }
    for (int i = 1; i < next.length; i++) {
      next[i] += next[i - 1];
    }
    Spans.forEach(0, events.count, (from, to) -> sort(events, from, to, next, samples));
    Histogram histogram = new Histogram();
    for (int i = 0; i < next.length - 1; i++) {
      distributions.add(histogram.fit(samples, i == 0 ? 0 : next[i - 1], next[i]));
    }
  }

  /** Codes the model itself. */
  public void code(Coder coder) {
    Numbers numbers = new Numbers(coder, Distribution.CONTEXTS + 4);
    setStep(numbers.unsigned(Distribution.CONTEXTS + 3, step));
    for (int i = 0; i < levels.length; i++) {
      levels[i] =
          (byte)
              numbers.bounded(
                  Distribution.CONTEXTS + (i == 0 ? BY_KIND : levels[i - 1]), levels[i], BY_KIND);
    }
    int count = assign();
    while (distributions.size() < count) {
      distributions.add(Distribution.BLANK);
    }
    distributions.replaceAll(distribution -> Distribution.code(numbers, distribution));
    for (int edge : usedEdges) {
      ofEdge[edge] = distributions.get(distributionOf[edge]);
    }
  }

  /** As {@link #code}, and quicker. */
  public void write(Encoder coder, Events events, int from, int to) {
    if (step != 0) {
      code(coder, events, from, to);
      return;
    }
    for (int i = from; i < to; ) {
      int end = Math.min(to, i + RUN);
      coder.reserve(6 * RUN);
      i = writeShort(coder, events.ticks, events.edges, i, end, events.ticksBefore(i));
      if (i < end) {
        ofEdge[events.edges[i]].code(coder, events.ticks[i] - events.ticksBefore(i));
        i++;
      }
    }
  }

  /** Codes the times of a range of events whose edges are known. */
  public void code(Coder coder, Events events, int from, int to) {

    ClockStep clock = new ClockStep(step, coder);
    long[] ticks = events.ticks;
    int[] edges = events.edges;
    long time = events.ticksBefore(from);
    for (int i = from; i < to; i++) {
      long duration = ticks[i] - time;
      long steps = ofEdge[edges[i]].code(coder, steps(duration));
      time += step == 0 ? steps : clock.code(steps, duration);
      ticks[i] = time;
    }
  }

  /** Writes the times of some events up to the first long one, and returns that. */
  private int writeShort(
      Encoder coder, long[] ticks, int[] edges, int from, int to, long startTicks) {
    long time = startTicks;
    int i = from;
    while (i < to && ofEdge[edges[i]].writeShort(coder, ticks[i] - time)) {
      time = ticks[i++];
    }
    return i;
  }

  private void sort(Events events, int from, int to, int[] next, char[] samples) {
    long[] ticks = events.ticks;
    int[] edges = events.edges;
    long time = events.ticksBefore(from);
    for (int i = from; i < to; time = ticks[i++]) {
      samples[next[distributionOf[edges[i]]]++] =
          (char) Distribution.bucketOf(steps(ticks[i] - time), Distribution.FINEST);
    }
  }

  private void setStep(long fixedPoint) {
    step = fixedPoint;
    stepsPerTick = 0x1p32 / fixedPoint;
  }

  private long steps(long ticks) {
    return step == 0 ? ticks : (long) (ticks * stepsPerTick + 0.5);
  }

  /** Numbers the distributions in the order of their first edge, and returns their count. */
  private int assign() {
    Interner<IntList> pools = new Interner<>();
    for (int i = 0; i < usedEdges.length; i++) {
      distributionOf[usedEdges[i]] = pools.id(pool(usedEdges[i], levels[i]));
    }
    return pools.size();
  }

  /** What is equal between the edges that share a distribution. */
  private IntList pool(int edge, int level) {
    Signature from = graph.signature(graph.from(edge));
    Signature to = graph.signature(graph.to(edge));
    return switch (level) {
      case OWN -> IntList.of(level, edge);
      case BY_SUBJECT ->
          IntList.of(
              level, from.kind().ordinal(), from.subject(), to.kind().ordinal(), to.subject());
      default -> IntList.of(level, from.kind().ordinal(), to.kind().ordinal());
    };
  }
}
