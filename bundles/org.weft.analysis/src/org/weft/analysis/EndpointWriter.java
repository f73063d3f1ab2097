package org.weft.analysis;

/**
 * Adds one rank's endpoints. They gather in arrays, since copying those is quicker than single
 * cells.
 */
final class EndpointWriter {
  private final Rows rows;
  private final long[] ticks;
  private final long[] bytes;
  private final int[] operations;
  private final int[] tags;
  private final int[] nodes;
  private final int[] flags;
  private final int[] links;
  private int first;
  private int count;

  EndpointWriter(Messages messages, int rank) {
    rows = messages.rows;
    first = messages.first(rank);
    int length = Math.min(Selection.BATCH, messages.first(rank + 1) - first);
    ticks = new long[length];
    bytes = new long[length];
    operations = new int[length];
    tags = new int[length];
    nodes = new int[length];
    flags = new int[length];
    links = new int[length];
  }

  /** The number that the next endpoint gets. */
  int next() {
    return first + count;
  }

  /** Returns its number. */
  int add(long time, long size, int operation, int tag, int node, int own) {
    if (count == ticks.length) {
      flush();
    }
    ticks[count] = time;
    bytes[count] = size;
    operations[count] = operation;
    tags[count] = tag;
    nodes[count] = node;
    flags[count] = own;
    links[count] = Lanes.link(Lanes.END);
    return first + count++;
  }

  /** Puts an endpoint at the end of a lane. */
  void append(Lanes lanes, int lane, int endpoint) {
    int before = lanes.append(lane, endpoint);
    if (before >= first) {
      links[before - first] = Lanes.link(endpoint);
    } else if (before != Lanes.END) {
      rows.setInt(before, Messages.PARTNER, Lanes.link(endpoint));
    }
  }

  void cancel(int send) {
    flush();
    rows.setInt(send, Messages.FLAGS, rows.getInt(send, Messages.FLAGS) | Messages.CANCELLED);
  }

  void flush() {
    rows.setLongs(first, Messages.TICKS, ticks, count);
    rows.setLongs(first, Messages.BYTES, bytes, count);
    rows.setInts(first, Messages.OPERATION, operations, count);
    rows.setInts(first, Messages.TAG, tags, count);
    rows.setInts(first, Messages.NODE, nodes, count);
    rows.setInts(first, Messages.FLAGS, flags, count);
    rows.setInts(first, Messages.PARTNER, links, count);
    first += count;
    count = 0;
  }
}
