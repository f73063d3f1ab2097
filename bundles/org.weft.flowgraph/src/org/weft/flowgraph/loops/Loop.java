package org.weft.flowgraph.loops;

import java.util.List;
import java.util.stream.Stream;

/**
 * Calls that repeat. An iteration lasts from the end of the call before it to the end of its last.
 */
public final class Loop extends Block {
  private final Site header;
  private final boolean irreducible;
  int id;
  long entries;

  Loop(Site header, boolean irreducible) {
    this.header = header;
    this.irreducible = irreducible;
  }

  /** Loops are numbered from 0 in the order of the program, outer before inner. */
  public int id() {
    return id;
  }

  /** The call with which an iteration begins. */
  public Site header() {
    return header;
  }

  /** Whether the loop is also entered elsewhere than at its header. */
  public boolean isIrreducible() {
    return irreducible;
  }

  /** How often the loop was run as a whole, over all ranks. */
  public long entries() {
    return entries;
  }

  /** The mean count of iterations each time that it runs. */
  public double trips() {
    return (double) count / entries;
  }

  /** Whether it only repeats one call. */
  public boolean isSingle() {
    return body.equals(List.of(header));
  }

  @Override
  public Stream<Site> sites() {
    return body.stream().flatMap(Block::sites);
  }
}
