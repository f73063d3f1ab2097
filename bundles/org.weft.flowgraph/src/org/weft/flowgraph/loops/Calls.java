package org.weft.flowgraph.loops;

import org.weft.flowgraph.CallPath;

/** The calls of one thread, which can be played any number of times. */
public interface Calls {
  /** Takes calls that nest properly, inside one call of the root path. */
  interface Listener {
    void enter(CallPath path, long ticks);

    void leave(long ticks);

    /** The innermost call has sent or written some bytes. */
    default void moved(long bytes) {}
  }

  void play(Listener listener);
}
