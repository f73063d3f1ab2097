package org.weft.formats.paraver;

import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import org.weft.model.Kind;
import org.weft.model.Signature;
import org.weft.model.input.Emitter;
import org.weft.model.input.Inputs;
import org.weft.model.input.Names;

/**
 * Emits one thread's ends of communication records. Extrae also writes such records for kernel
 * launches, device copies and task dependences. Those stay within a process, and involve a device
 * or lie outside MPI calls.
 *
 * <p>A spooled record's values are the tag, the size, the peer's stream and the line's offset.
 */
final class MessageDecoder {
  private static final int NONE = Signature.NONE;

  private final Emitter out;
  private final ProcessModel model;
  private final int rank;
  private final boolean device;
  private final long[] request = new long[1];

  /** The line offsets of the receives whose posting is not yet emitted. */
  private final LongList unposted = new LongArrayList();

  /** Those of {@link #unposted} whose sender is in the same process. */
  private final LongList unpostedLocal = new LongArrayList();

  private final Long2LongMap requestOfOffset = new Long2LongOpenHashMap();
  private long droppedCount;

  MessageDecoder(Emitter out, ProcessModel model, int stream) {
    this.out = out;
    this.model = model;
    rank = model.getRank(stream);
    device = model.isDevice(stream);
  }

  void send(long ticks, long[] values, boolean inMpiCall) {
    int peer = (int) values[2];
    if (isMessage(peer, inMpiCall)) {
      out.event(ticks, Kind.SEND, NONE, Names.WORLD, model.getRank(peer), values, 2);
    } else {
      droppedCount++;
    }
  }

  /** Defers the posting of a receive, which may turn out to be a blocking one. */
  void deferPost(long offset, int peer) {
    if (isMessage(peer, true)) {
      unposted.add(offset);
      if (!isMessage(peer, false)) {
        unpostedLocal.add(offset);
      }
    }
  }

  /** Emits the deferred postings. */
  void post(long ticks, boolean inMpiCall) {
    for (int i = 0; i < unposted.size(); i++) {
      if (inMpiCall || !unpostedLocal.contains(unposted.getLong(i))) {
        requestOfOffset.put(unposted.getLong(i), createRequest());
        out.event(ticks, Kind.IRECEIVE_POST, NONE, NONE, NONE, request, 1);
      }
    }
    unposted.clear();
    unpostedLocal.clear();
  }

  /** Returns whether the record is a message, and so was emitted. */
  boolean receive(long ticks, long[] values, boolean inMpiCall) {
    int peer = (int) values[2];
    long offset = values[3];
    if (!isMessage(peer, inMpiCall) && !requestOfOffset.containsKey(offset)) {
      unposted.rem(offset);
      return false;
    }
    if (!unposted.isEmpty() && unposted.getLong(0) == offset) {
      unposted.removeLong(0);
    } else {
      post(ticks, inMpiCall);
    }
    values[2] = requestOfOffset.remove(offset);
    Kind kind = values[2] == 0 ? Kind.RECEIVE : Kind.IRECEIVE;
    out.event(ticks, kind, NONE, Names.WORLD, model.getRank(peer), values, kind.fields().size());
    return true;
  }

  /** Returns a request id that this thread has not used; ids start at 1. */
  long createRequest() {
    return ++request[0];
  }

  void finish() {
    out.reportAnomaly(
        Inputs.unused(droppedCount, "kernel launches, device copies and task dependences"));
  }

  private boolean isMessage(int peer, boolean inMpiCall) {
    return model.getRank(peer) != rank || inMpiCall && !model.isDevice(peer) && !device;
  }
}
