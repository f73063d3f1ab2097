package org.weft.formats.traceevent;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.function.IntUnaryOperator;
import org.weft.model.Anomaly;
import org.weft.model.Location;
import org.weft.model.input.Emitter;
import org.weft.model.input.PlainEvents;
import org.weft.model.input.Spool;
import org.weft.model.input.SpooledSource;

/**
 * Decodes one location's records. As in Perfetto, an end event closes the innermost begin event of
 * its name, or of any name if it has none; so a dropped begin event does not end its caller.
 */
final class TrackDecoder implements SpooledSource.Decoder {
  private static final int BEGIN = -10;
  private static final int END = -11;
  private static final int EMPTY_NAME_HASH = "".hashCode();

  private final Location location;
  private final Emitter out;
  private final long baseTicks;
  private final PlainEvents plainEvents;
  private final IntList openNameHashes = new IntArrayList();
  private final IntList openRegions = new IntArrayList();
  private long unmatchedCount;

  TrackDecoder(Location location, Emitter out, IntUnaryOperator rankOfStream, long baseTicks) {
    this.location = location;
    this.out = out;
    this.baseTicks = baseTicks;
    plainEvents = new PlainEvents(out, rankOfStream, baseTicks);
  }

  static void addBegin(
      Spool.Writer spool, int stream, long ticks, long tie, String name, int region) {
    spool.add(stream, ticks, tie, BEGIN, (long) region << 32 | name.hashCode() & 0xFFFF_FFFFL);
  }

  static void addEnd(Spool.Writer spool, int stream, long ticks, long tie, String name) {
    spool.add(stream, ticks, tie, END, name.hashCode());
  }

  @Override
  public void accept(Spool.Entry entry) {
    if (entry.type() == BEGIN) {
      int region = (int) (entry.value(0) >> 32);
      openNameHashes.add((int) entry.value(0));
      openRegions.add(region);
      out.enter(entry.ticks() + baseTicks, region);
    } else if (entry.type() == END) {
      endSlice(entry.ticks() + baseTicks, (int) entry.value(0));
    } else {
      plainEvents.accept(entry);
    }
  }

  @Override
  public void finish() {
    out.reportAnomaly(
        new Anomaly(
            "End events with no begin",
            unmatchedCount,
            "rank " + location.rank() + ", " + location.name(),
            false));
  }

  private void endSlice(long ticks, int nameHash) {
    int index =
        nameHash == EMPTY_NAME_HASH ? openRegions.size() - 1 : openNameHashes.lastIndexOf(nameHash);
    if (index < 0) {
      unmatchedCount++;
    } else {
      openNameHashes.removeInt(index);
      out.leave(ticks, openRegions.removeInt(index));
    }
  }
}
