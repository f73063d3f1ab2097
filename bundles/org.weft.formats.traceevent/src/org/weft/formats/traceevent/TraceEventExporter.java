package org.weft.formats.traceevent;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.weft.model.Counter;
import org.weft.model.Definitions;
import org.weft.model.Exporter;
import org.weft.model.Kind;
import org.weft.model.Location;
import org.weft.model.Progress;
import org.weft.model.Signature;
import org.weft.model.SignatureSink;
import org.weft.model.TraceSource;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonFactory;

/**
 * A rank is a process, a call is a pair of begin and end events, and a message is a flow. There are
 * no {@code X} events: one of them changes how Perfetto sorts equal times, which detaches flows.
 */
public final class TraceEventExporter implements Exporter {
  /** The argument of {@code thread_name} that has the {@link Location.Type}. */
  static final String TYPE_ARGUMENT = "weft_type";

  @Override
  public void write(TraceSource trace, Path target, Progress progress) throws IOException {
    Definitions definitions = trace.definitions();
    progress.begin("Writing events", trace.work());
    try (JsonGenerator json =
        new JsonFactory()
            .createGenerator(ObjectWriteContext.empty(), Files.newOutputStream(target))) {
      json.writeStartObject();
      json.writeStringProperty("displayTimeUnit", "ns");
      json.writeArrayPropertyStart("traceEvents");
      for (int location = 0; location < definitions.locations().size(); location++) {
        ThreadWriter thread = new ThreadWriter(definitions, location, json);
        thread.introduce();
        trace.read(location, thread, progress);
        thread.leave(0);
      }
      json.writeEndArray();
      json.writeEndObject();
    } catch (JacksonIOException failure) {
      throw failure.getCause();
    }
  }

  private static final class ThreadWriter extends SignatureSink {
    private final Definitions definitions;
    private final int index;
    private final Location location;
    private final JsonGenerator json;
    private final IntArrayList open = new IntArrayList();
    private long now;

    ThreadWriter(Definitions definitions, int index, JsonGenerator json) {
      this.definitions = definitions;
      this.index = index;
      this.json = json;
      location = definitions.locations().get(index);
    }

    void introduce() {
      for (String what :
          location.thread() == 0
              ? List.of("process_name", "thread_name")
              : List.of("thread_name")) {
        start("M", what);
        json.writeObjectPropertyStart("args");
        json.writeStringProperty(
            "name", what.equals("thread_name") ? location.name() : "Rank " + location.rank());
        if (what.equals("thread_name")) {
          json.writeStringProperty(TYPE_ARGUMENT, location.type().name().toLowerCase(Locale.ROOT));
        }
        json.writeEndObject();
        json.writeEndObject();
      }
    }

    /** Ends the open calls from a depth on. */
    void leave(int depth) {
      while (open.size() > depth) {
        call("E", open.popInt());
      }
    }

    @Override
    protected void event(long ticks, Signature signature, long[] values) {
      now = ticks;
      Kind kind = signature.kind();
      if (kind == Kind.ENTER) {
        open.push(signature.subject());
        call("B", signature.subject());
      } else if (kind == Kind.LEAVE && open.contains(signature.subject())) {
        // The format has no calls that overlap, so those inside end here and begin again.
        int depth = open.lastIndexOf(signature.subject());
        int[] inside = open.subList(depth + 1, open.size()).toIntArray();
        leave(depth);
        for (int region : inside) {
          open.push(region);
          call("B", region);
        }
      } else if ((kind.sends() || kind.receives()) && values[signature.values() - 1] >= 0) {
        flow(kind.sends(), values[signature.values() - 1], values[0], values[1]);
      } else if (kind == Kind.COUNTERS) {
        counters(
            definitions.counters().getOrDefault(signature.subject(), List.of()),
            values,
            signature.values());
      }
    }

    private void call(String phase, int region) {
      start(phase, definitions.region(region).name());
      json.writeStringProperty(
          "cat", definitions.region(region).category().name().toLowerCase(Locale.ROOT));
      json.writeEndObject();
    }

    private void flow(boolean sends, long id, long tag, long bytes) {
      start(sends ? "s" : "f", "message");
      json.writeStringProperty("cat", "message");
      json.writeNumberProperty("id", id);
      if (sends) {
        json.writeObjectPropertyStart("args");
        json.writeNumberProperty("tag", tag);
        json.writeNumberProperty("bytes", bytes);
        json.writeEndObject();
      } else {
        json.writeStringProperty("bp", "e");
      }
      json.writeEndObject();
    }

    private void counters(List<Counter> set, long[] values, int count) {
      for (int i = 0; i < Math.min(count, set.size()); i++) {
        if (Double.isFinite(set.get(i).number(values[i]))) {
          start(
              "C",
              set.get(i).name() + (location.thread() == 0 ? "" : " (" + location.name() + ")"));
          json.writeObjectPropertyStart("args");
          json.writeName("value");
          json.writeNumber(set.get(i).text(values[i]));
          json.writeEndObject();
          json.writeEndObject();
        }
      }
    }

    /**
     * Perfetto takes thread ids to be distinct over all processes, and id 0 for the kernel's idle
     * task.
     */
    private void start(String phase, String name) {
      json.writeStartObject();
      json.writeStringProperty("ph", phase);
      json.writeStringProperty("name", name);
      json.writeNumberProperty("pid", location.rank());
      json.writeNumberProperty("tid", definitions.ranks() + index);
      json.writeName("ts");
      json.writeNumber(BigDecimal.valueOf(definitions.nanoseconds(now), 3).toPlainString());
    }
  }
}
