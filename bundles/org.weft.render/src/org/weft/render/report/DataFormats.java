package org.weft.render.report;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.weft.analysis.Column;
import org.weft.analysis.RankSet;
import org.weft.analysis.Table;
import org.weft.model.Text;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.dataformat.csv.CsvFactory;

/** Tables for programs: JSON and CSV, with every column and with numbers in full. */
public final class DataFormats {

  private static final ObjectWriteContext INDENTED =
      new ObjectWriteContext.Base() {
        @Override
        public PrettyPrinter getPrettyPrinter() {
          return new DefaultPrettyPrinter();
        }
      };

  private DataFormats() {}

  public static void json(List<Table<?>> tables, List<String> remarks, Writer out)
      throws IOException {
    write(
        new JsonFactory().createGenerator(INDENTED, out),
        json -> {
          json.writeStartObject();
          for (Table<?> table : tables) {
            table(table, json);
          }
          json.writeName("remarks");
          value(remarks, json);
          json.writeEndObject();
        });
    out.write(System.lineSeparator());
  }

  public static <R> void csv(Table<R> table, Writer out) throws IOException {
    write(
        new CsvFactory().createGenerator(ObjectWriteContext.empty(), out),
        csv -> {
          value(table.columns().stream().map(Column::id).map(Text::forSpreadsheet).toList(), csv);
          for (R row : table.rows()) {
            value(table.columns().stream().map(column -> cell(column, row)).toList(), csv);
          }
        });
  }

  /** Closes the generator, and leaves its writer open. */
  private static void write(JsonGenerator generator, Consumer<JsonGenerator> content)
      throws IOException {
    try (generator) {
      content.accept(generator.configure(StreamWriteFeature.AUTO_CLOSE_TARGET, false));
    } catch (JacksonIOException failure) {
      throw failure.getCause();
    }
  }

  private static <R> Object cell(Column<R> column, R row) {
    return column.value().apply(row) instanceof Number number
        ? number
        : column.spreadsheetText(row);
  }

  private static <R> void table(Table<R> table, JsonGenerator json) {
    boolean nested = !table.id().isEmpty();
    if (nested) {
      json.writeName(table.id());
    }
    if (!table.facts()) {
      json.writeStartArray();
    }
    for (R row : table.rows()) {
      if (nested) {
        json.writeStartObject();
      }
      for (Column<R> column : table.columns()) {
        json.writeName(column.id());
        value(column.value().apply(row), json);
      }
      if (nested) {
        json.writeEndObject();
      }
    }
    if (!table.facts()) {
      json.writeEndArray();
    }
  }

  private static void value(@Nullable Object value, JsonGenerator json) {
    switch (value) {
      case RankSet ranks -> json.writeArray(ranks.stream().toArray(), 0, ranks.size());
      case List<?> list -> {
        json.writeStartArray();
        for (Object element : list) {
          value(element, json);
        }
        json.writeEndArray();
      }
      case null -> json.writeNull();
      case Boolean truth -> json.writeBoolean(truth);
      case Double number -> json.writeNumber(number);
      case Number number -> json.writeNumber(number.toString());
      default -> json.writeString(value.toString());
    }
  }
}
