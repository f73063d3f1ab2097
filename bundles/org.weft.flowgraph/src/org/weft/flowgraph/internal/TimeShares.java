package org.weft.flowgraph.internal;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import org.weft.flowgraph.Events;

/**
 * All that an order-only file keeps of time: each edge's share of its segment's span, as a rounded
 * square root, so that large totals are precise and negligible ones cost almost nothing.
 */
public final class TimeShares {
  private static final int SCALE = 1024;

  private TimeShares() {}

  /** The shares of the used edges, in their order. */
  public static IntList of(Events events, int[] usedEdges) {
    double[] totals = new double[usedEdges[usedEdges.length - 1] + 1];
    double span = Double.MIN_VALUE;
    long time = events.startTicks;
    for (int i = 0; i < events.count; i++) {
      long duration = Math.max(0, events.ticks[i] - time);
      totals[events.edges[i]] += duration;
      span += duration;
      time = events.ticks[i];
    }
    IntList shares = new IntArrayList();
    for (int edge : usedEdges) {
      shares.add((int) Math.round(SCALE * Math.sqrt(totals[edge] / span)));
    }
    return shares;
  }

  /** Gives a whole segment's events the times at which each edge always takes its mean. */
  public static void spread(Events events, int[] usedEdges, IntList shares, long spanTicks) {
    double[] means = new double[usedEdges[usedEdges.length - 1] + 1];
    for (int i = 0; i < events.count; i++) {
      means[events.edges[i]]++;
    }
    double total = Math.max(1, shares.intStream().asDoubleStream().map(root -> root * root).sum());
    for (int i = 0; i < usedEdges.length; i++) {
      means[usedEdges[i]] = spanTicks * Math.pow(shares.getInt(i), 2) / total / means[usedEdges[i]];
    }
    double time = 0.5;
    for (int i = 0; i < events.count; i++) {
      time += means[events.edges[i]];
      events.ticks[i] = events.startTicks + (long) time;
    }
  }
}
