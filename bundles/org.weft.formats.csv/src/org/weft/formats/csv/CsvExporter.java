package org.weft.formats.csv;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.weft.model.Collective;
import org.weft.model.Communicator;
import org.weft.model.Counter;
import org.weft.model.Definitions;
import org.weft.model.Exporter;
import org.weft.model.Kind;
import org.weft.model.Location;
import org.weft.model.Progress;
import org.weft.model.Signature;
import org.weft.model.SignatureSink;
import org.weft.model.Text;
import org.weft.model.TraceSource;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.dataformat.csv.CsvFactory;

/** One row for each event, and for each reading of a counter, by location and then by time. */
public final class CsvExporter implements Exporter {
  private static final String[] COLUMNS = {
    "time_ns",
    "rank",
    "thread",
    "event",
    "name",
    "peer",
    "tag",
    "bytes",
    "message",
    "value",
    "unit",
    "communicator",
    "communicator_name",
    "internal"
  };

  @Override
  public void write(TraceSource trace, Path target, Progress progress) throws IOException {
    Definitions definitions = trace.definitions();
    progress.begin("Writing events", trace.work());
    try (JsonGenerator csv =
        new CsvFactory()
            .createGenerator(ObjectWriteContext.empty(), Files.newOutputStream(target))) {
      csv.writeArray(COLUMNS, 0, COLUMNS.length);
      for (int location = 0; location < definitions.locations().size(); location++) {
        trace.read(
            location,
            new RowWriter(definitions, definitions.locations().get(location), csv),
            progress);
      }
    } catch (JacksonIOException failure) {
      throw failure.getCause();
    }
  }

  private static final class RowWriter extends SignatureSink {
    private final Definitions definitions;
    private final Location location;
    private final JsonGenerator csv;

    RowWriter(Definitions definitions, Location location, JsonGenerator csv) {
      this.definitions = definitions;
      this.location = location;
      this.csv = csv;
    }

    @Override
    protected void event(long ticks, Signature signature, long[] values) {
      int subject = signature.subject();
      switch (signature.kind()) {
        case OTHER -> {}
        case COUNTERS -> {
          List<Counter> set = definitions.counters().getOrDefault(subject, List.of());
          for (int i = 0; i < Math.min(set.size(), signature.values()); i++) {
            row(
                ticks,
                signature,
                set.get(i).name(),
                values,
                set.get(i).text(values[i]),
                set.get(i).unit().name());
          }
        }
        case ENTER, LEAVE -> row(ticks, signature, definitions.region(subject).name(), values);
        case READ, WRITE, IO_END ->
            row(ticks, signature, definitions.files().getOrDefault(subject, ""), values);
        case COLLECTIVE_END, ICOLLECTIVE_END ->
            row(
                ticks,
                signature,
                Collective.values()[Math.clamp(subject, 0, Collective.OTHER.ordinal())]
                    .name()
                    .toLowerCase(Locale.ROOT),
                values);
        default -> row(ticks, signature, "", values);
      }
    }

    private void row(long ticks, Signature signature, String name, long[] values) {
      row(ticks, signature, name, values, "", "");
    }

    private void row(
        long ticks, Signature signature, String name, long[] values, String value, String unit) {
      Kind kind = signature.kind();
      csv.writeStartArray();
      csv.writeNumber(definitions.nanoseconds(ticks));
      csv.writeNumber(location.rank());
      csv.writeNumber(location.thread());
      csv.writeString(kind.name().toLowerCase(Locale.ROOT));
      csv.writeString(Text.forSpreadsheet(name));
      optional(signature.peer());
      for (Kind.Field field : List.of(Kind.Field.TAG, Kind.Field.BYTES)) {
        optional(kind.fields().contains(field) ? values[kind.fields().indexOf(field)] : -1);
      }
      boolean isMessage = kind.sends() || kind.receives();
      optional(isMessage ? values[signature.values() - 1] : -1);
      csv.writeString(value);
      csv.writeString(Text.forSpreadsheet(unit));
      optional(signature.communicator());
      Communicator communicator = definitions.communicators().get(signature.communicator());
      csv.writeString(communicator == null ? "" : Text.forSpreadsheet(communicator.name()));
      csv.writeString(isMessage ? Boolean.toString(values[signature.values() - 2] != 0) : "");
      csv.writeEndArray();
    }

    private void optional(long number) {
      csv.writeString(number == -1 ? "" : Long.toString(number));
    }
  }
}
