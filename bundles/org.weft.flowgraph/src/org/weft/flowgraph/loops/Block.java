package org.weft.flowgraph.loops;

import java.util.List;
import java.util.stream.Stream;

/** A part of a program's structure. Its figures are sums over the ranks, and include its body. */
public abstract sealed class Block permits Site, Loop {
  List<Block> body = List.of();
  long ticks;
  long bytes;
  long count;

  /** What lies directly inside, in the order of the program. */
  public final List<Block> body() {
    return body;
  }

  public final long ticks() {
    return ticks;
  }

  public final long bytes() {
    return bytes;
  }

  /** A site's calls, or a loop's iterations. */
  public final long count() {
    return count;
  }

  /** The sites of the function that holds this block which are part of it. */
  public abstract Stream<Site> sites();
}
