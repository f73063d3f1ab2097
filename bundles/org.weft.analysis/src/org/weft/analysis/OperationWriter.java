package org.weft.analysis;

/** Adds one location's operations, as {@link EndpointWriter} does. */
final class OperationWriter {
  private final Operations operations;
  private final int location;
  private final long[] enters;
  private final long[] leaves;
  private final int[] nodes;
  private final int[] endpoints;
  private int first;
  private int count;

  OperationWriter(Operations operations, int location) {
    this.operations = operations;
    this.location = location;
    first = operations.first(location);
    int length = Math.min(Selection.BATCH, operations.first(location + 1) - first);
    enters = new long[length];
    leaves = new long[length];
    nodes = new int[length];
    endpoints = new int[length];
  }

  /** Takes the rank's next endpoint, and returns the operation's number. */
  int add(long enterTicks, int node, int endpoint) {
    if (count == enters.length) {
      flush();
    }
    enters[count] = enterTicks;
    nodes[count] = node;
    endpoints[count] = endpoint;
    return first + count++;
  }

  /** Says that the last operation lasts until a time, at least. */
  void extend(long ticks) {
    leaves[count - 1] = ticks;
  }

  void finish() {
    flush();
    operations.setEnd(location, first);
  }

  private void flush() {
    operations.rows.setLongs(first, Operations.ENTER, enters, count);
    operations.rows.setLongs(first, Operations.LEAVE, leaves, count);
    operations.rows.setInts(first, Operations.NODE, nodes, count);
    operations.rows.setInts(first, Operations.ENDPOINT, endpoints, count);
    first += count;
    count = 0;
  }
}
