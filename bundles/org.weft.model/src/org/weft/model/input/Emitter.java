package org.weft.model.input;

import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import org.weft.model.Anomaly;
import org.weft.model.EventSink;
import org.weft.model.Kind;
import org.weft.model.Signature;

/**
 * Gives one location's events to a sink, with no object for each, and knows which regions are open.
 */
public final class Emitter {
  private static final long[] NO_VALUES = {};

  private final EventSink sink;
  private final Long2IntMap indexOf = new Long2IntOpenHashMap();
  private final List<Signature> signatures = new ArrayList<>();
  private final IntList declared = new IntArrayList();
  private final IntArrayList open = new IntArrayList();

  /**
   * One more than the signature of each region's enter and leave. Regions are numbered as they are
   * met.
   */
  private int[] calls = IntArrays.EMPTY_ARRAY;

  private long ticks = Long.MIN_VALUE;

  Emitter(EventSink sink) {
    this.sink = sink;
    indexOf.defaultReturnValue(-1);
  }

  /** The time of the last event. */
  public long ticks() {
    return ticks;
  }

  public void clockOffset(long time, long offsetTicks) {
    sink.clockOffset(time, offsetTicks);
  }

  public void reportAnomaly(Anomaly anomaly) {
    sink.anomaly(anomaly);
  }

  public int depth() {
    return open.size();
  }

  /** The innermost open region, or {@link Signature#NONE}. */
  public int top() {
    return open.isEmpty() ? Signature.NONE : open.topInt();
  }

  public void enter(long time, int region) {
    open.push(region);
    call(time, Kind.ENTER, region);
  }

  /** Leaves the innermost call of a region, if there is one. */
  public void leave(long time, int region) {
    int index = open.lastIndexOf(region);
    if (index >= 0) {
      open.removeInt(index);
      call(time, Kind.LEAVE, region);
    }
  }

  /** Gives an event that is no enter and no leave. */
  public void event(
      long time, Kind kind, int subject, int communicator, int peer, long[] values, int count) {
    long key =
        HashCommon.mix(
            HashCommon.mix((long) subject << 32 ^ count << 8 ^ kind.ordinal())
                + ((long) communicator << 32 ^ Integer.toUnsignedLong(peer)));
    int index = indexOf.get(key);
    if (index < 0 || !isSame(signatures.get(index), kind, subject, communicator, peer, count)) {
      index = signatures.size();
      signatures.add(new Signature(kind, subject, communicator, peer, count, List.of()));
      declared.add(sink.declare(signatures.getLast()));
      indexOf.put(key, index);
    }
    ticks = time;
    sink.event(time, declared.getInt(index), values);
  }

  private void call(long time, Kind kind, int region) {
    int slot = 2 * (region + 1) + (kind == Kind.ENTER ? 0 : 1);
    if (slot >= calls.length || calls[slot] == 0) {
      calls = IntArrays.grow(calls, slot + 1);
      calls[slot] = 1 + sink.declare(Signature.of(kind, region));
    }
    ticks = time;
    sink.event(time, calls[slot] - 1, NO_VALUES);
  }

  private static boolean isSame(
      Signature known, Kind kind, int subject, int communicator, int peer, int count) {
    return known.kind() == kind
        && known.subject() == subject
        && known.communicator() == communicator
        && known.peer() == peer
        && known.values() == count;
  }
}
