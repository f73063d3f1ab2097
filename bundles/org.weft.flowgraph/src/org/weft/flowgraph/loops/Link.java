package org.weft.flowgraph.loops;

import java.util.ArrayList;
import java.util.List;

/** Says that one call followed another in the same function. */
public final class Link {
  private final Site from;
  private final Site to;
  long count;
  long ticks;

  /** The loops whose iteration ends here, and those of which one begins. */
  final List<Loop> ending = new ArrayList<>(0);

  final List<Loop> beginning = new ArrayList<>(0);
  Runs runs = new Runs();

  Link(Site from, Site to) {
    this.from = from;
    this.to = to;
  }

  public Site from() {
    return from;
  }

  public Site to() {
    return to;
  }

  /** How often it was taken, over all ranks. */
  public long count() {
    return count;
  }

  /** When the first rank took it, if it is one of several ways on. */
  public Runs runs() {
    return runs;
  }
}
