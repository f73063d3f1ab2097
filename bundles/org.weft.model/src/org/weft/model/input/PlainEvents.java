package org.weft.model.input;

import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.function.IntUnaryOperator;
import org.weft.model.Kind;
import org.weft.model.Signature;

/**
 * Spooled records that are the model's events as they stand. A record's type is its {@link Kind}'s
 * ordinal, and its values are the subject, the communicator, the peer and then the event's own.
 */
public class PlainEvents implements SpooledSource.Decoder {
  /** A record that leaves the innermost region, and one that leaves all. */
  public static final int POP = -1;

  public static final int POP_ALL = -2;

  private static final Kind[] KINDS = Kind.values();
  private static final int OWN = 3;

  protected final Emitter out;
  private final IntUnaryOperator rankOfPeer;
  private final long shiftTicks;
  private long[] values = new long[8];

  /**
   * The records' peers are whatever {@code rankOfPeer} takes, and their times lack {@code
   * shiftTicks}.
   */
  public PlainEvents(Emitter out, IntUnaryOperator rankOfPeer, long shiftTicks) {
    this.out = out;
    this.rankOfPeer = rankOfPeer;
    this.shiftTicks = shiftTicks;
  }

  public static void enter(Spool.Writer spool, int stream, long ticks, long tie, int region) {
    spool.add(stream, ticks, tie, Kind.ENTER.ordinal(), region);
  }

  public static void leave(Spool.Writer spool, int stream, long ticks, long tie, int region) {
    spool.add(stream, ticks, tie, Kind.LEAVE.ordinal(), region);
  }

  /** A reading of a set that has one counter, of real numbers. */
  public static void reading(
      Spool.Writer spool, int stream, long ticks, long tie, int set, double value) {
    spool.add(
        stream,
        ticks,
        tie,
        Kind.COUNTERS.ordinal(),
        set,
        Signature.NONE,
        Signature.NONE,
        Double.doubleToRawLongBits(value));
  }

  @Override
  public final void accept(Spool.Entry entry) {
    long ticks = entry.ticks() + shiftTicks;
    int type = entry.type();
    if (type < 0) {
      for (int kept = type == POP ? out.depth() - 1 : 0; out.depth() > Math.max(0, kept); ) {
        leave(ticks, out.top());
      }
    } else if (KINDS[type] == Kind.ENTER) {
      enter(ticks, (int) entry.value(0));
    } else if (KINDS[type] == Kind.LEAVE) {
      leave(ticks, (int) entry.value(0));
    } else {
      values = LongArrays.grow(values, entry.count());
      entry.values(OWN, values);
      int peer = (int) entry.value(2);
      out.event(
          ticks,
          KINDS[type],
          (int) entry.value(0),
          (int) entry.value(1),
          peer < 0 ? Signature.NONE : rankOfPeer.applyAsInt(peer),
          values,
          entry.count() - OWN);
    }
  }

  @Override
  public void finish() {
    // What is still open stays so, and is reported as that.
  }

  protected void enter(long ticks, int region) {
    out.enter(ticks, region);
  }

  protected void leave(long ticks, int region) {
    out.leave(ticks, region);
  }
}
