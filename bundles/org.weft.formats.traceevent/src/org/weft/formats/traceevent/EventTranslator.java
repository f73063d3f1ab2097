package org.weft.formats.traceevent;

import com.google.common.base.Enums;
import com.google.common.primitives.Doubles;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.weft.model.Category;
import org.weft.model.Counter;
import org.weft.model.Location;
import org.weft.model.input.Malformed;
import org.weft.model.input.Names;
import org.weft.model.input.PlainEvents;
import org.weft.model.input.Spool;

/** Translates the events of one file into records of the spool. */
final class EventTranslator {
  /**
   * Separates the ranges of tie-breakers. At one instant, slices end, the shortest first; then come
   * single events; then slices begin, the longest first.
   */
  private static final long TIE_RANGE = 1L << 62;

  private static final long MAX_ORDERED_DURATION_TICKS = 1L << 44;

  private record Slice(SliceKind kind, int region) {}

  private record SliceKey(String category, String name, Location.@Nullable Type exportedType) {}

  private final ParsedFile file;
  private final Spool.Writer spool;
  private final Names names;
  private final Flows flows;
  private final Map<SliceKey, Slice> slices = new HashMap<>();

  /** The types of the tracks in a file that Weft has exported, by thread id. */
  private final Map<String, Location.Type> exportedTypes = new HashMap<>();

  private long order;
  private long unusedCount;

  EventTranslator(ParsedFile file, Spool.Writer spool, Names names, Flows flows) {
    this.file = file;
    this.spool = spool;
    this.names = names;
    this.flows = flows;
  }

  /** Returns the count of the events that the model cannot represent. */
  long getUnusedCount() {
    return unusedCount;
  }

  void translate(JsonEvent event) {
    order++;
    switch (event.phase) {
      case "X" -> addCompleteSlice(event);
      case "B" -> {
        int region = getSlice(event).region;
        TrackDecoder.addBegin(
            spool, getStream(event), parseTicks(event), order, event.name, region);
      }
      case "E" ->
          TrackDecoder.addEnd(spool, getStream(event), parseTicks(event), order, event.name);
      case "C" -> addCounters(event);
      case "s", "f" -> {
        if (Flows.isMessage(event)) {
          flows.add(file, event, getStream(event), order);
        } else {
          unusedCount++;
        }
      }
      case "M" -> addMetadata(event);
      default -> unusedCount++;
    }
  }

  private void addMetadata(JsonEvent event) {
    if (event.name.equals("thread_name")) {
      file.setThreadName(event.process, event.thread, event.getText("name").strip());
      String typeName = event.getText(TraceEventExporter.TYPE_ARGUMENT).toUpperCase(Locale.ROOT);
      for (Location.Type type : Enums.getIfPresent(Location.Type.class, typeName).asSet()) {
        exportedTypes.put(event.thread, type);
      }
    }
  }

  private void addCompleteSlice(JsonEvent event) {
    long start = event.parseTicks();
    long duration = event.parseDurationTicks();
    if (start <= -TIE_RANGE || duration >= TIE_RANGE - Math.abs(start)) {
      throw new Malformed("the time is out of range");
    }
    Slice slice = getSlice(event);
    Location.Type type = slice.kind.trackType();
    int stream;
    if (start == 0
        && (type != Location.Type.THREAD || slice.kind.region().category() == Category.RUNTIME)) {
      stream = file.addZeroTimestampSlice(event.process, event.thread, type);
    } else {
      stream = file.getStream(event.process, event.thread, type);
      file.extendTimeRange(start, start + duration);
    }
    long nesting = Math.min(duration, MAX_ORDERED_DURATION_TICKS) << 16 | ~order & 0xFFFF;
    long leaveTie = duration == 0 ? TIE_RANGE + 4 * order + 2 : nesting - TIE_RANGE;
    long enterTie = duration == 0 ? leaveTie - 2 : TIE_RANGE - nesting;
    PlainEvents.enter(spool, stream, start, enterTie, slice.region);
    PlainEvents.leave(spool, stream, start + duration, leaveTie, slice.region);
    if (slice.kind.isCollectiveKernel()) {
      CollectiveKernel.parse(event, stream, start, start + duration, leaveTie - 1)
          .ifPresent(file::addKernel);
    }
  }

  private void addCounters(JsonEvent event) {
    event.arguments.forEach((series, text) -> {
      Double value = Doubles.tryParse(text);
      if (value != null) {
        String name = event.arguments.size() == 1 ? event.name : event.name + ": " + series;
        int set = names.counters(List.of(new Counter(name, Counter.Mode.LEVEL, true)));
        long ticks = event.parseTicks();
        PlainEvents.reading(spool, file.getCounterStream(event.process), ticks, order, set, value);
      }
    });
  }

  private long parseTicks(JsonEvent event) {
    long ticks = event.parseTicks();
    file.extendTimeRange(ticks, ticks);
    return ticks;
  }

  /** Returns the stream of a begin event, an end event or a flow, which share one track. */
  private int getStream(JsonEvent event) {
    return file.getStream(
        event.process,
        event.thread,
        exportedTypes.getOrDefault(event.thread, Location.Type.THREAD));
  }

  private Slice getSlice(JsonEvent event) {
    return slices.computeIfAbsent(
        new SliceKey(event.category, event.name, exportedTypes.get(event.thread)),
        key -> {
          Location.Type type = key.exportedType;
          SliceKind kind =
              type == null
                  ? SliceKind.classify(key.category, key.name)
                  : SliceKind.restore(type, key.category, key.name);
          return new Slice(kind, names.region(kind.region()));
        });
  }
}
