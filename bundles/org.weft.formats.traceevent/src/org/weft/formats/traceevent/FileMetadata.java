package org.weft.formats.traceevent;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.weft.model.Progress;
import org.weft.model.input.Inputs;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;

/** The top-level fields of a file other than its events, which they may precede or follow. */
final class FileMetadata {
  static final String EVENTS_FIELD = "traceEvents";

  /** The names of the fields that hold events or metadata, as a regular expression. */
  static final String FIELD_NAMES =
      "traceEvents|distributedInfo|baseTimeNanoseconds|viztracer_base_time_ns";

  private static final long MAX_BASE_TICKS = (1L << 62) - 1;

  private boolean hasEvents;
  private int rank = -1;
  private int worldSize;
  private int groupCount;
  private OptionalLong baseTicks = OptionalLong.empty();

  /** Reads the fields that precede the events, up to the first syntax or I/O error. */
  static FileMetadata readHeader(Path file) {
    FileMetadata metadata = new FileMetadata();
    try (InputStream in = Inputs.open(file, Progress.NONE);
        JsonParser json = JsonEvent.JSON.createParser(ObjectReadContext.empty(), in)) {
      if (json.nextToken() == JsonToken.START_OBJECT) {
        for (String field; !metadata.hasEvents && (field = json.nextName()) != null; ) {
          json.nextToken();
          metadata.readField(json, field);
        }
      }
    } catch (IOException | JacksonException _) {
      // EventReader reports the error with its position.
    }
    return metadata;
  }

  /** Reads the value of {@code field}, at whose first token {@code json} is; not the events. */
  void readField(JsonParser json, String field) {
    switch (field) {
      case EVENTS_FIELD -> hasEvents = true;
      case "baseTimeNanoseconds", "viztracer_base_time_ns" ->
          baseTicks =
              OptionalLong.of(Math.clamp(json.getValueAsLong(), -MAX_BASE_TICKS, MAX_BASE_TICKS));
      case "distributedInfo" -> readObject(json, name -> readDistributedField(json, name));
      case "viztracer_metadata", "metadata" -> readObject(json, name -> readField(json, name));
      default -> json.skipChildren();
    }
  }

  boolean hasEvents() {
    return hasEvents;
  }

  /** Returns {@code distributedInfo.rank}, or -1. */
  int getRank() {
    return rank;
  }

  /** Returns {@code distributedInfo.world_size}, or 0. */
  int getWorldSize() {
    return worldSize;
  }

  /** Returns the count of the process groups that the rank is in, or 0 if it is unknown. */
  int getGroupCount() {
    return groupCount;
  }

  /** Returns the time that the file's timestamps are relative to. */
  OptionalLong getBaseTicks() {
    return baseTicks;
  }

  private void readDistributedField(JsonParser json, String field) {
    if (field.equals("rank")) {
      rank = json.getValueAsInt(-1);
    } else if (field.equals("world_size")) {
      worldSize = json.getValueAsInt();
    } else if (field.equals("pg_config") && json.isExpectedStartArrayToken()) {
      for (groupCount = 0; json.nextToken() == JsonToken.START_OBJECT; json.skipChildren()) {
        groupCount++;
      }
    }
  }

  private static void readObject(JsonParser json, Consumer<String> fieldReader) {
    if (json.isExpectedStartObjectToken()) {
      for (String field; (field = json.nextName()) != null; json.skipChildren()) {
        json.nextToken();
        fieldReader.accept(field);
      }
    }
    json.skipChildren();
  }
}
