package org.weft.formats.paraver;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.List;
import org.weft.model.Collective;
import org.weft.model.MpiNames;
import org.weft.model.input.Spool;
import org.weft.model.input.SpooledSource;

/**
 * Finds the call that completes each of a thread's non-blocking collectives, since Extrae records
 * no requests. It is the first wait that has no other request to complete. Failing that, it is the
 * last wait or test before the same operation starts again: too late a choice misses waiting time,
 * while too early a one would contradict causality.
 */
final class CompletionScan implements SpooledSource.Decoder {
  static final long NEVER = -1;

  private enum Effect {
    STARTS_MESSAGE,
    STARTS_COLLECTIVE,
    WAITS_FOR_ONE,
    WAITS_FOR_ALL,
    MAY_COMPLETE,
    NONE
  }

  /** An open collective: its index in {@link #completions}, and the region of its call. */
  private record Request(int index, int region) {}

  private final Labels labels;
  private final Long2IntMap regionOfCall = new Long2IntOpenHashMap();
  private final Int2ObjectMap<Effect> effectOfRegion = new Int2ObjectOpenHashMap<>();

  /** For each collective, the index of the completing call among the thread's MPI calls. */
  private final LongArrayList completions = new LongArrayList();

  private final List<Request> open = new ArrayList<>();
  private long callIndex = -1;
  private Effect effect = Effect.NONE;
  private int openMessageCount;
  private int receiveCount;

  CompletionScan(Labels labels) {
    this.labels = labels;
  }

  /**
   * Returns the index of the call that completes the collective {@code index}, or {@link #NEVER}.
   */
  long getCompletion(int index) {
    return completions.getLong(index);
  }

  @Override
  public void accept(Spool.Entry entry) {
    boolean narrow = entry.type() == RecordParser.NARROW_EVENTS;
    if (entry.type() == RecordParser.RECEIVE) {
      receiveCount++;
    } else if (narrow || entry.type() == RecordParser.EVENTS) {
      for (int i = 0; i < entry.count(); i += narrow ? 1 : 2) {
        long type = narrow ? entry.value(i) >>> 32 : entry.value(i) & 0xFFFF_FFFFL;
        long value = narrow ? entry.value(i) & 0xFFFF_FFFFL : entry.value(i + 1);
        if (Labels.isCallType(type)) {
          endCall();
          if (value != 0) {
            beginCall(type, value);
          }
        }
      }
    }
  }

  @Override
  public void finish() {
    endCall();
  }

  private void beginCall(long type, long value) {
    long key = value << 4 | type % 10;
    if (!regionOfCall.containsKey(key)) {
      int region = labels.region(type, value);
      regionOfCall.put(key, region);
      effectOfRegion.put(region, getEffect(labels.region(region).name()));
    }
    int region = regionOfCall.get(key);
    callIndex++;
    receiveCount = 0;
    effect = effectOfRegion.getOrDefault(region, Effect.NONE);
    if (effect == Effect.STARTS_MESSAGE) {
      openMessageCount++;
    } else if (effect == Effect.STARTS_COLLECTIVE) {
      open.removeIf(request -> request.region == region && getCompletion(request.index) != NEVER);
      open.add(new Request(completions.size(), region));
      completions.add(NEVER);
    }
  }

  private void endCall() {
    boolean certain = openMessageCount == 0 && receiveCount == 0;
    switch (effect) {
      case WAITS_FOR_ONE -> {
        if (certain && !open.isEmpty()) {
          completions.set(open.removeFirst().index, callIndex);
        } else if (receiveCount == 0) {
          markCandidate();
        }
        openMessageCount = Math.max(0, openMessageCount - 1);
      }
      case WAITS_FOR_ALL -> {
        markCandidate();
        if (certain) {
          open.clear();
        }
        openMessageCount = 0;
      }
      case MAY_COMPLETE -> {
        markCandidate();
        openMessageCount = Math.max(0, openMessageCount - receiveCount);
      }
      default -> {}
    }
    effect = Effect.NONE;
  }

  private void markCandidate() {
    for (int i = 0; i < open.size(); i++) {
      completions.set(open.get(i).index, callIndex);
    }
  }

  private static Effect getEffect(String name) {
    if (Collective.ofNonBlockingCall(name).isPresent()) {
      return Effect.STARTS_COLLECTIVE;
    }
    return switch (MpiNames.getBaseName(name)) {
      case "wait", "waitany" -> Effect.WAITS_FOR_ONE;
      case "waitall" -> Effect.WAITS_FOR_ALL;
      case "waitsome", "test", "testall", "testany", "testsome" -> Effect.MAY_COMPLETE;
      case String call when call.matches("i([bsr]?send|m?recv|neighbor).*|start(all)?|file_i.*") ->
          Effect.STARTS_MESSAGE;
      default -> Effect.NONE;
    };
  }
}
