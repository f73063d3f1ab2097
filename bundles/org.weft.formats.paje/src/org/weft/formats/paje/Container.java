package org.weft.formats.paje;

import it.unimi.dsi.fastutil.ints.Int2IntLinkedOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2IntMap;
import java.util.ArrayList;
import java.util.List;

/** One container. It has a stream for each type of state, and one for all its other records. */
final class Container {
  final String name;
  final String typeAlias;
  final int stream;

  /** The containers from the root to this one. */
  final List<Container> path;

  /** The streams of states by their type, in the order of first use. */
  final Int2IntMap stateStreams = new Int2IntLinkedOpenHashMap(1);

  /** Whether a message starts or ends here. */
  boolean linked;

  long firstStateTicks = Long.MAX_VALUE;
  long destroyTicks = Long.MAX_VALUE;

  /** The stream that has had an MPI call, or -1. */
  int mpiStream = -1;

  private boolean inMpiCall;
  private long returnTicks = Long.MIN_VALUE;
  private long returnOrder;

  Container(String name, String typeAlias, int stream, List<Container> ancestors) {
    this.name = name;
    this.typeAlias = typeAlias;
    this.stream = stream;
    path = new ArrayList<>(ancestors);
    path.add(this);
  }

  void enterState(int stateStream, long ticks, boolean isMpiCall) {
    firstStateTicks = Math.min(firstStateTicks, ticks);
    if (isMpiCall) {
      mpiStream = stateStream;
      inMpiCall = true;
      returnTicks = Long.MIN_VALUE;
    }
  }

  void leaveState(int stateStream, long ticks, long order) {
    if (inMpiCall && stateStream == mpiStream) {
      inMpiCall = false;
      returnTicks = ticks;
      returnOrder = order;
    }
  }

  /**
   * Returns the sort key of a link's end among the records of its instant. SimGrid ends the link of
   * a wait just after the wait's state, and the end belongs inside.
   */
  long getReceiveOrder(long ticks, long order) {
    return ticks == returnTicks ? returnOrder - 1 : order;
  }
}
