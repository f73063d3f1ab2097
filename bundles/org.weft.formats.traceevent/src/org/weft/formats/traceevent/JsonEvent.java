package org.weft.formats.traceevent;

import com.google.common.primitives.Longs;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.weft.model.input.Line;
import tools.jackson.core.JsonParser;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** The fields of one event. One instance is reused for all events of a file. */
final class JsonEvent {
  /** Accepts the deviations from JSON that have only one interpretation. */
  static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
          .enable(JsonReadFeature.ALLOW_HEXADECIMAL_NUMBERS)
          .build();

  /** The names of an event's fields, as a regular expression. */
  static final String FIELD_NAMES = "ph|name|cat|pid|tid|ts|dur|id|args";

  private static final int MAX_ARGUMENT_COUNT = 256;

  /** The only arguments that are read of an {@code X} event. */
  private static final Set<String> SLICE_ARGUMENTS =
      Set.of(
          "Collective name",
          "Process Group Name",
          "Process Group Ranks",
          "Group size",
          "Seq",
          "In msg nelems",
          "dtype");

  final Map<String, String> arguments = new LinkedHashMap<>();
  String phase = "";
  String name = "";
  String category = "";
  String process = "";
  String thread = "";
  String id = "";
  String scope = "";
  private String time = "";
  private String duration = "";

  /** Reads the object at whose first token {@code json} is. */
  void read(JsonParser json) {
    phase = name = category = id = scope = time = duration = "";
    process = thread = "0";
    arguments.clear();
    for (String field; (field = json.nextName()) != null; json.skipChildren()) {
      json.nextToken();
      switch (field) {
        case "ph" -> phase = json.getString();
        case "name" -> name = json.getString();
        case "cat" -> category = json.getString();
        case "pid" -> process = json.getString();
        case "tid" -> thread = json.getString();
        case "id" -> id = json.getString();
        case "scope" -> scope = json.getString();
        case "ts" -> time = json.getString();
        case "dur" -> duration = json.getString();
        case "args" -> readArguments(json);
        default -> {}
      }
    }
  }

  long parseTicks() {
    return Line.scaled(time, 3);
  }

  long parseDurationTicks() {
    return duration.isEmpty() ? 0 : Math.max(0, Line.scaled(duration, 3));
  }

  /** Returns the value of {@code argument}, or an empty string. */
  String getText(String argument) {
    return arguments.getOrDefault(argument, "");
  }

  /** Returns the value of {@code argument} if it is an integer, and else {@code defaultValue}. */
  long getNumber(String argument, long defaultValue) {
    Long number = Longs.tryParse(getText(argument));
    return number == null ? defaultValue : number;
  }

  private void readArguments(JsonParser json) {
    for (String field = json.isExpectedStartObjectToken() ? json.nextName() : null;
        field != null;
        field = json.nextName()) {
      if (json.nextToken().isScalarValue()
          && (SLICE_ARGUMENTS.contains(field)
              || !phase.equals("X") && arguments.size() < MAX_ARGUMENT_COUNT)) {
        arguments.put(field, json.getString());
      }
      json.skipChildren();
    }
  }
}
