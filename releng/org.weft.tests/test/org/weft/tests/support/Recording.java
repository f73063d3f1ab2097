package org.weft.tests.support;

import com.google.common.primitives.Longs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.weft.analysis.Trace;
import org.weft.flowgraph.Compressor;
import org.weft.model.Definitions;
import org.weft.model.EventSink;
import org.weft.model.Kind;
import org.weft.model.Progress;
import org.weft.model.Signature;
import org.weft.model.SignatureSink;
import org.weft.model.TraceSource;

/** A trace in memory, with an object per event, so that two can be compared. */
public record Recording(Definitions definitions, List<List<Event>> events) implements TraceSource {
  /** One event. */
  public record Event(long ticks, Signature signature, List<Long> values) {
    public static Event of(long ticks, Signature signature, long... values) {
      return new Event(ticks, signature, Longs.asList(values));
    }
  }

  /** Reads all of a source. */
  public static Recording of(TraceSource source) {
    List<List<Event>> all = new ArrayList<>();
    for (int location = 0; location < source.definitions().locations().size(); location++) {
      List<Event> own = new ArrayList<>();
      source.read(
          location,
          new SignatureSink() {
            @Override
            protected void event(long ticks, Signature signature, long[] values) {
              own.add(Event.of(ticks, signature, Arrays.copyOf(values, signature.values())));
            }
          },
          Progress.NONE);
      all.add(own);
    }
    return new Recording(source.definitions(), all);
  }

  /**
   * The locations and events with names for their subjects, whose numbers may differ between two
   * imports.
   */
  public List<Object> named() {
    return List.of(
        definitions.locations(),
        events.stream()
            .flatMap(List::stream)
            .map(event ->
                List.of(
                    event.ticks,
                    event.signature.kind(),
                    event.signature.peer(),
                    event.values,
                    event.signature.kind() == Kind.ENTER
                        ? definitions.region(event.signature.subject())
                        : event.signature.kind() == Kind.COUNTERS
                            ? definitions.counters().get(event.signature.subject())
                            : ""))
            .toList());
  }

  public Path compress(Path file, Compressor.Mode mode) {
    if (mode == Compressor.Mode.CACHE) {
      Compressor.cache(this, file, Progress.NONE);
    } else {
      Compressor.compress(this, file, mode, _ -> {}, Progress.NONE);
    }
    return file;
  }

  /** Writes a new {@code .weft} file in a folder. */
  public Path save(Path folder) {
    return compress(
        folder.resolve("run" + folder.toFile().list().length + ".weft"), Compressor.Mode.LOSSLESS);
  }

  public Trace open(Path folder) {
    return Trace.open(save(folder), Progress.NONE);
  }

  @Override
  public void read(int location, EventSink sink, Progress progress) {
    Map<Signature, Integer> declared = new HashMap<>();
    for (Event event : events.get(location)) {
      sink.event(
          event.ticks,
          declared.computeIfAbsent(event.signature, sink::declare),
          Longs.toArray(event.values));
    }
  }
}
