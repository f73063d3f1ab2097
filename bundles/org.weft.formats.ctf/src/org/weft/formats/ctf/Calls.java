package org.weft.formats.ctf;

import it.unimi.dsi.fastutil.longs.Long2IntFunction;
import org.weft.model.Kind;
import org.weft.model.Signature;
import org.weft.model.input.Emitter;
import org.weft.model.input.Names;
import org.weft.model.input.Spool;
import org.weft.model.input.SpooledSource;

/** Turns one thread's records into enters and leaves. */
final class Calls implements SpooledSource.Decoder {
  /** The records whose value is a region. */
  static final int ENTER = 0;

  static final int LEAVE = 1;

  /** The records whose value is a function's address. */
  static final int CALL = 2;

  static final int RETURN = 3;

  /** A return that does not say from where. */
  static final int RETURN_FROM_LAST = 4;

  private static final long[] NO_VALUES = {};

  private final Emitter out;
  private final Names names;
  private final Long2IntFunction regionAt;

  Calls(Emitter out, Names names, Long2IntFunction regionAt) {
    this.out = out;
    this.names = names;
    this.regionAt = regionAt;
  }

  @Override
  public void accept(Spool.Entry entry) {
    long ticks = entry.ticks();
    long value = entry.value(0);
    switch (entry.type()) {
      case ENTER -> out.enter(ticks, (int) value);
      case LEAVE -> leave(ticks, (int) value);
      case CALL -> out.enter(ticks, regionAt.get(value));
      case RETURN -> leave(ticks, regionAt.get(value));
      default -> leave(ticks, out.depth() > 0 ? out.top() : names.region("unknown function"));
    }
  }

  @Override
  public void finish() {
    // What is still open stays so, and is reported as that.
  }

  /** An exit that has no entry is passed on too, and so is reported. */
  private void leave(long ticks, int region) {
    int depth = out.depth();
    out.leave(ticks, region);
    if (out.depth() == depth) {
      out.event(ticks, Kind.LEAVE, region, Signature.NONE, Signature.NONE, NO_VALUES, 0);
    }
  }
}
