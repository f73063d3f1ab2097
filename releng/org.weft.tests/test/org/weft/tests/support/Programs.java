package org.weft.tests.support;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Simulated programs that several tests use. */
public final class Programs {
  private Programs() {}

  /** Sweeps a square grid from one corner in blocks of 1 ms, with an allreduce after each sweep. */
  public static Run wavefront(int side, int sweeps, int blocks) {
    Run run = new Run(side * side);
    return run.in(
        "main",
        () ->
            run.each(rank -> {
              for (int sweep = 0; sweep < sweeps; sweep++) {
                rank.enter("sweep");
                for (int block = 0; block < blocks; block++) {
                  block(rank, side);
                }
                rank.leave("sweep").allreduce();
              }
            }));
  }

  public static void block(Run.Rank rank, int side) {
    int x = rank.id % side;
    int y = rank.id / side;
    if (x > 0) {
      rank.receive(rank.id - 1, 1, 800);
    }
    if (y > 0) {
      rank.receive(rank.id - side, 2, 800);
    }
    rank.work("cells", Run.MS);
    if (x < side - 1) {
      rank.send(rank.id + 1, 1, 800);
    }
    if (y < side - 1) {
      rank.send(rank.id + side, 2, 800);
    }
  }

  /** Each rank swaps a message with each of its neighbours, all at once. */
  public static void exchange(Run.Rank rank, int[] neighbours, long bytes) {
    Arrays.stream(neighbours).forEach(other -> rank.ireceive(other, 7, bytes));
    Arrays.stream(neighbours).forEach(other -> rank.isend(other, 7, bytes));
    rank.waitAll();
  }

  /** The cells that share a face with one cell of a grid. */
  public static int[] faces(int cell, boolean wrap, int... extents) {
    IntStream.Builder found = IntStream.builder();
    for (int dimension = 0, stride = 1;
        dimension < extents.length;
        stride *= extents[dimension++]) {
      int place = cell / stride % extents[dimension];
      for (int next : new int[] {place - 1, place + 1}) {
        if (wrap || next >= 0 && next < extents[dimension]) {
          found.add(cell + (Math.floorMod(next, extents[dimension]) - place) * stride);
        }
      }
    }
    return found.build().toArray();
  }

  /** A small run that no other test has, and so without notes. */
  public static Recording unnoted() {
    return wavefront(2, 2, 3).each(rank -> rank.work("vary", System.nanoTime() % Run.MS)).record();
  }
}
