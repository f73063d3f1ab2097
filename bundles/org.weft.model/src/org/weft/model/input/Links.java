package org.weft.model.input;

import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.objects.Object2ObjectLinkedOpenHashMap;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.weft.model.Anomaly;
import org.weft.model.Kind;
import org.weft.model.Signature;
import org.weft.model.Units;
import org.weft.model.WeftException;

/**
 * Turns links, whose two ends are paired by a key, into sends and receives. Those are later matched
 * by their order, so links that overtake each other go on communicators of their own.
 */
public final class Links {
  private static final int MOST_LANES = 256;
  private static final int MOST_OPEN = 1 << 22;
  private static final int FIRST_LANE = 1 << 30;

  /** One end of a link; only a start knows the tag and the size. */
  public record End(int stream, long ticks, long tie, int tag, long bytes) {
    private boolean follows(End other) {
      return ticks > other.ticks || ticks == other.ticks && tie >= other.tie;
    }
  }

  private record Channel(int from, int to, int tag) {}

  private final Spool.Writer spool;
  private final Names names;
  private final Long2ObjectMap<End> starts = new Long2ObjectOpenHashMap<>();
  private final Long2ObjectMap<End> finishes = new Long2ObjectOpenHashMap<>();

  /** The last start and finish of each lane, for the channels that were used last. */
  private final Object2ObjectLinkedOpenHashMap<Channel, List<End>> lanes =
      new Object2ObjectLinkedOpenHashMap<>();

  private int lanesDefined = 1;
  private long lonely;
  private long rounded;

  public Links(Spool.Writer spool, Names names) {
    this.spool = spool;
    this.names = names;
  }

  public void add(long key, boolean isStart, End end) {
    Spool.check(end.ticks);
    End other = (isStart ? finishes : starts).remove(key);
    if (other != null) {
      End finish = isStart ? other : end;
      pair(unrounded(isStart ? end : other, finish), finish);
      return;
    }
    End replaced = (isStart ? starts : finishes).put(key, end);
    if (replaced != null) {
      alone(replaced, isStart);
    }
    if (starts.size() + finishes.size() > MOST_OPEN) {
      throw new WeftException(
          "it has more links open at once than the limit of " + Units.count(MOST_OPEN));
    }
  }

  /**
   * Ends the links. One that lacks an end becomes a send or a receive with no peer, and so no
   * arrow.
   */
  public Anomaly finish(Path file) {
    starts.values().forEach(end -> alone(end, true));
    finishes.values().forEach(end -> alone(end, false));
    return new Anomaly("Links with only one end", lonely, "in " + Inputs.name(file), false);
  }

  /** The links whose start was moved back by a tick. */
  public Anomaly rounded() {
    return new Anomaly(
        "Links that end one tick before they start",
        rounded,
        "taken for rounding, so they start a tick sooner",
        false);
  }

  /** Times in text are rounded. No clock explains that, least of all round a ring of such links. */
  private End unrounded(End start, End finish) {
    if (start.ticks != finish.ticks + 1) {
      return start;
    }
    rounded++;
    return new End(start.stream, finish.ticks, start.tie, start.tag, start.bytes);
  }

  private void alone(End end, boolean isStart) {
    lonely++;
    spool.add(
        end.stream,
        end.ticks,
        end.tie,
        (isStart ? Kind.SEND : Kind.RECEIVE).ordinal(),
        Signature.NONE,
        Names.WORLD,
        Signature.NONE,
        end.tag,
        end.bytes);
  }

  private void pair(End start, End finish) {
    List<End> last =
        lanes.computeIfAbsent(
            new Channel(start.stream, finish.stream, start.tag),
            _ -> new ArrayList<>(List.of(start, finish)));
    int lane = 0;
    while (2 * lane < last.size()
        && lane < MOST_LANES - 1
        && !(start.follows(last.get(2 * lane)) && finish.follows(last.get(2 * lane + 1)))) {
      lane++;
    }
    if (2 * lane == last.size()) {
      last.addAll(List.of(start, finish));
    }
    last.set(2 * lane, start);
    last.set(2 * lane + 1, finish);
    if (lanes.size() > MOST_OPEN / 16) {
      lanes.removeFirst();
    }
    if (lane == lanesDefined) {
      names.communicator(
          FIRST_LANE + lanesDefined++, "overtaking links", IntList.of(), IntList.of());
    }
    int communicator = lane == 0 ? Names.WORLD : FIRST_LANE + lane;
    spool.add(
        start.stream,
        start.ticks,
        start.tie,
        Kind.SEND.ordinal(),
        Signature.NONE,
        communicator,
        finish.stream,
        start.tag,
        start.bytes);
    spool.add(
        finish.stream,
        finish.ticks,
        finish.tie,
        Kind.RECEIVE.ordinal(),
        Signature.NONE,
        communicator,
        start.stream,
        start.tag,
        start.bytes);
  }
}
