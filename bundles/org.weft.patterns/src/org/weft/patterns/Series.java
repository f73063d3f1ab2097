package org.weft.patterns;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import org.weft.analysis.RankSet;

/**
 * The instances that one group of ranks runs of one shape in one unit, while they are collected.
 */
final class Series {
  /**
   * What makes instances one series. Irregular traffic is one series on whatever ranks.
   *
   * @param root a world rank, or {@link Shape#NO_ROOT}
   * @param loop as {@link OuterLoops} gives it
   */
  record Key(Unit unit, Shape shape, RankSet ranks, int root, int loop) {}

  /** Ascends in the order in which series are first met. */
  final int id;

  final Key key;
  Shape shape;
  final Exchange example;

  /** The endpoint of each step of the example. */
  final int[] exampleEndpoints;

  /** Whether other messages of its episode lie between the example's on some rank. */
  final boolean isExampleInterleaved;

  final IntList instances = new IntArrayList();
  RankSet ranks;
  long stepCount;

  /**
   * Takes the first instance; {@code endpoints} holds the endpoint of each step of the exchange.
   */
  Series(int id, Key key, Exchange exchange, int[] endpoints, Claim first) {
    this.id = id;
    this.key = key;
    shape = first.shape();
    example = exchange.part(first.steps());
    exampleEndpoints = first.within(endpoints).steps();
    isExampleInterleaved = first.isInterleaved(exchange);
    ranks = key.ranks;
  }
}
