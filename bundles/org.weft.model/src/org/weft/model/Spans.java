package org.weft.model;

/**
 * Cuts a long loop into calls. The JIT compiles a method that is called often once, and sooner; a
 * loop that runs for long it compiles twice, and late.
 */
public final class Spans {
  private static final int LENGTH = 2048;

  /** Takes a range of indices. */
  public interface Action {
    void run(int from, int to);
  }

  private Spans() {}

  public static void forEach(int from, int to, Action action) {
    for (int start = from; start < to; start += LENGTH) {
      action.run(start, Math.min(to, start + LENGTH));
    }
  }
}
