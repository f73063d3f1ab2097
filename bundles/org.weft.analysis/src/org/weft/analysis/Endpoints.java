package org.weft.analysis;

/** What {@link Messages} says of one endpoint, for a {@link Selection} of them. */
public final class Endpoints {
  private final Messages messages;
  private final Selection rows;
  private final int[] flags;

  Endpoints(Messages messages, Selection rows) {
    this.messages = messages;
    this.rows = rows;
    flags = rows.ints(messages.rows, Messages.FLAGS);
  }

  public boolean isSend(int index) {
    return (flags[index] & Messages.SEND) != 0;
  }

  public boolean isInternal(int index) {
    return (flags[index] & Messages.INTERNAL) != 0;
  }

  /**
   * The fewest regions that were open since its thread's previous endpoint, or -1 if the thread
   * took part in a collective since then.
   */
  public int unbrokenDepth(int index) {
    return (flags[index] & Messages.AFTER_COLLECTIVE) != 0 ? -1 : flags[index] & Messages.SEND - 1;
  }

  public boolean[] areSends() {
    boolean[] sends = new boolean[flags.length];
    for (int i = 0; i < sends.length; i++) {
      sends[i] = isSend(i);
    }
    return sends;
  }

  /** Each one's other end; it is negative where there is none. */
  public int[] partners() {
    return rows.ints(messages.rows, Messages.PARTNER);
  }

  public int[] operations() {
    return rows.ints(messages.rows, Messages.OPERATION);
  }

  /** The operations that start the sends and post the receives, or {@link Operations#NONE}. */
  public int[] beginnings() {
    return operations(Messages.NONBLOCKING);
  }

  /** The operations that complete the sends and the receives, or {@link Operations#NONE}. */
  public int[] completions() {
    return operations(Messages.NONBLOCKING | Messages.SEND);
  }

  public long[] bytes() {
    return rows.longs(messages.rows, Messages.BYTES);
  }

  public int[] tags() {
    return rows.ints(messages.rows, Messages.TAG);
  }

  public int[] nodes() {
    return rows.ints(messages.rows, Messages.NODE);
  }

  public int[] ranks() {
    return rows.ranges(messages.layout.endpoints());
  }

  public int[] locations() {
    return messages.hasOneThreadEach
        ? ranks()
        : Selection.of(operations()).ranges(messages.layout.operations());
  }

  /** The other operation of those that have these two flags so, and else their own. */
  private int[] operations(int wanted) {
    int[] operations = operations();
    for (int i = 0; messages.layout.hasNonblocking() && i < operations.length; i++) {
      if ((flags[i] & (Messages.NONBLOCKING | Messages.SEND)) == wanted) {
        operations[i] = messages.rows.getInt(Math.max(0, rows.row(i)), Messages.OTHER_OPERATION);
      }
    }
    return operations;
  }
}
