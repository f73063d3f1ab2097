package org.weft.analysis;

import org.weft.flowgraph.CallPath;
import org.weft.model.Search;

/**
 * The MPI calls that send, post, complete or synchronise. They are numbered by location and then in
 * its order, with gaps between the locations. A message outside any MPI call is an operation of no
 * length.
 */
public final class Operations {
  public static final int NONE = -1;

  static final int ROW_BYTES = 28;
  static final int ENTER = 0;
  static final int LEAVE = 8;
  static final int NODE = 16;
  static final int ENDPOINT = 20;

  /** The share plus one. */
  static final int COLLECTIVE = 24;

  final Rows rows;
  private final Trace trace;
  private final Starts firsts;
  private final Rows ends;

  Operations(Trace trace, Rows rows, Starts firsts, Rows ends) {
    this.trace = trace;
    this.rows = rows;
    this.firsts = firsts;
    this.ends = ends;
  }

  /** More than any operation's number. */
  public int limit() {
    return firsts.limit();
  }

  public int first(int location) {
    return firsts.first(location);
  }

  public int end(int location) {
    return ends.getInt(location, 0);
  }

  /** A location's first operation that ends at or after a time. */
  public int firstAt(int location, long ticks) {
    return Search.first(
        first(location), end(location), operation -> leaveTicks(operation) >= ticks);
  }

  public long enterTicks(int operation) {
    return trace.corrected(location(operation), rows.getLong(operation, ENTER));
  }

  public long[] enterTicks(Selection operations) {
    return trace.corrected(firsts, operations, operations.longs(rows, ENTER));
  }

  public long leaveTicks(int operation) {
    return trace.corrected(location(operation), rows.getLong(operation, LEAVE));
  }

  public long[] leaveTicks(Selection operations) {
    return trace.corrected(firsts, operations, operations.longs(rows, LEAVE));
  }

  public int location(int operation) {
    return firsts.rangeOf(operation);
  }

  public int rank(int operation) {
    return trace.rank(location(operation));
  }

  /** A node of the location's graph after which the call is open. */
  public int node(int operation) {
    return rows.getInt(operation, NODE);
  }

  public int[] nodes(Selection operations) {
    return operations.ints(rows, NODE);
  }

  public CallPath path(int operation) {
    return trace.walk(location(operation)).graph().after(node(operation));
  }

  /** The share in a collective that it starts or completes, or {@link #NONE}. */
  public int collective(int operation) {
    return rows.getInt(operation, COLLECTIVE) - 1;
  }

  void setEnd(int location, int end) {
    ends.setInt(location, 0, end);
  }
}
