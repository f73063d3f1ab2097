package org.weft.formats.traceevent;

import com.google.common.base.CharMatcher;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.weft.model.Anomaly;
import org.weft.model.Progress;
import org.weft.model.Units;
import org.weft.model.input.Inputs;
import org.weft.model.input.Malformed;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.JacksonIOException;

/**
 * Reads the events and the metadata of one file. After a syntax error it repairs or drops the
 * record, and starts a new parser at the next event or top-level field.
 */
final class EventReader {
  private static final String FIELD_START = "\"(?:" + FileMetadata.FIELD_NAMES + ")\"\\s*:";
  private static final String EVENT_FIELD_START = "\"(?:" + JsonEvent.FIELD_NAMES + ")\"\\s*:";
  private static final Pattern NEXT_FIELD = Pattern.compile("(" + FIELD_START + ")");
  private static final Pattern NEXT_EVENT_OR_FIELD =
      Pattern.compile("[},\\n]\\s*+(\\{\\s*" + EVENT_FIELD_START + "|" + FIELD_START + ")");

  /** An event's name that was written without escapes; the field that follows delimits it. */
  private static final Pattern UNESCAPED_NAME =
      Pattern.compile(
          "\"name\"\\s*:\\s*\"(.*?)\"(?=\\s*(?:,\\s*" + EVENT_FIELD_START + "|}\\W*$))");

  private static final CharMatcher SEPARATORS = CharMatcher.anyOf("{}[], \t\r\n");

  private final Path file;
  private final FileMetadata metadata;
  private final Consumer<JsonEvent> consumer;
  private final JsonEvent event = new JsonEvent();
  private final List<Anomaly> anomalies = new ArrayList<>();
  private boolean isBareArray;
  private boolean hasEvents;
  private boolean isInRecord;

  /** The position in the file of the current parser's first byte. */
  private long parserOffset;

  private long parserLine = 1;

  /** The start of the current record or top-level field, or the last record's closing brace. */
  private long markOffset;

  private long markLine = 1;
  private long recordCount;
  private long repairedCount;
  private long droppedCount;
  private String firstDropped = "";

  /** {@code consumer} throws {@link Malformed} for an event that it cannot use. */
  EventReader(Path file, FileMetadata metadata, Consumer<JsonEvent> consumer) {
    this.file = file;
    this.metadata = metadata;
    this.consumer = consumer;
  }

  /** Reads the whole file, and returns what could not be read. */
  List<Anomaly> readAll(Progress progress) {
    try (InputStream in = Inputs.open(file, progress)) {
      RewindableInput input = new RewindableInput(in);
      for (String prefix = ""; ; ) {
        boolean isCut;
        try {
          readDocument(input, prefix);
          break;
        } catch (JacksonIOException failure) {
          throw failure.getCause();
        } catch (JacksonException failure) {
          isCut = String.valueOf(failure.getOriginalMessage()).contains("end-of-input");
        }
        prefix = recover(input, isCut);
        if (prefix.isEmpty()) {
          break;
        }
      }
    } catch (IOException failure) {
      addDamage(Inputs.cause(failure));
    }
    String dropped = Units.count(droppedCount, "record") + " of " + Units.count(recordCount);
    anomalies.add(Inputs.damage(file, "", firstDropped + "; dropped " + dropped, droppedCount));
    anomalies.add(
        new Anomaly(
            "Records repaired",
            repairedCount,
            "invalid UTF-8, or a name without escapes, in " + Inputs.name(file),
            false));
    return anomalies;
  }

  long getRecordCount() {
    return recordCount;
  }

  /** Parses to the end of the file; {@code prefix} restores the nesting after a syntax error. */
  private void readDocument(RewindableInput input, String prefix) {
    InputStream prefixed =
        new SequenceInputStream(
            new ByteArrayInputStream(prefix.getBytes(StandardCharsets.UTF_8)), input);
    parserOffset -= prefix.length();
    try (JsonParser json = JsonEvent.JSON.createParser(ObjectReadContext.empty(), prefixed)) {
      isBareArray = json.nextToken() == JsonToken.START_ARRAY;
      if (isBareArray) {
        readEvents(json, input);
      } else if (json.isExpectedStartObjectToken()) {
        readFields(json, input);
      }
      if (prefix.isEmpty() && !hasEvents) {
        throw new Malformed(
            json.currentToken() == null
                ? "the file is empty"
                : "not Trace Event JSON: there is no array traceEvents");
      }
      if (json.nextToken() != null) {
        setMark(json, input);
        throw new Malformed("a second JSON document starts here, and is not read");
      }
    } catch (Malformed failure) {
      addDamage(String.valueOf(failure.getMessage()));
    }
  }

  private void readFields(JsonParser json, RewindableInput input) {
    for (String field; (field = json.nextName()) != null; ) {
      setMark(json, input);
      if (json.nextToken() == JsonToken.START_ARRAY && field.equals(FileMetadata.EVENTS_FIELD)) {
        readEvents(json, input);
      } else {
        metadata.readField(json, field);
        json.skipChildren();
      }
    }
  }

  private void readEvents(JsonParser json, RewindableInput input) {
    hasEvents = true;
    setMark(json, input);
    while (json.nextToken() != JsonToken.END_ARRAY) {
      setMark(json, input);
      recordCount++;
      isInRecord = true;
      if (json.isExpectedStartObjectToken()) {
        event.read(json);
        consumeEvent();
      } else {
        json.skipChildren();
        dropRecord("an event must be an object");
      }
      isInRecord = false;
      setMark(json, input);
    }
  }

  private void setMark(JsonParser json, RewindableInput input) {
    TokenStreamLocation location = json.currentTokenLocation();
    // The offset is -1 in UTF-16, where no pattern matches either: reading ends at the error.
    markOffset = Math.max(markOffset, parserOffset + location.getByteOffset());
    markLine = parserLine + location.getLineNr() - 1;
    input.retainFrom(markOffset);
  }

  /**
   * Handles the text from the mark to the next event or field.
   *
   * @param isCut whether the parser failed at the end of the file
   * @return the prefix for the next parser, or an empty string at the end of the file
   */
  private String recover(RewindableInput input, boolean isCut) throws IOException {
    long next =
        hasEvents
            ? input.find(NEXT_EVENT_OR_FIELD, markOffset)
            : input.find(NEXT_FIELD, markOffset + 1);
    String text = new String(input.getBytes(markOffset, next), StandardCharsets.UTF_8);
    byte[] following = input.getBytes(next, next + 1);
    boolean isEnd = following.length == 0;
    if (isInRecord && repairRecord(text)) {
      repairedCount++;
      consumeEvent();
    } else if (isEnd && isCut && (isInRecord || !isBareArray)) {
      addDamage("the file is cut short");
    } else if (isInRecord) {
      dropRecord("the record is not valid JSON");
    } else if (isEnd && !hasEvents) {
      addDamage("not valid JSON");
    } else if (hasEvents && !text.startsWith("\"") && !SEPARATORS.matchesAllOf(text)) {
      recordCount++;
      dropRecord("the text after this line is not a record");
    }
    isInRecord = false;
    markLine += CharMatcher.is('\n').countIn(text);
    parserLine = markLine;
    parserOffset = markOffset = next;
    input.seek(next);
    if (isEnd) {
      return "";
    }
    return following[0] != '{' ? "{" : isBareArray ? "[" : "{\"traceEvents\":[";
  }

  /**
   * Parses {@code text}, in which invalid UTF-8 is replaced; then with its name taken literally.
   */
  private boolean repairRecord(String text) {
    if (parseRecord(text)) {
      return true;
    }
    Matcher name = UNESCAPED_NAME.matcher(text);
    if (name.find()
        && parseRecord(text.substring(0, name.start(1)) + text.substring(name.end(1)))) {
      event.name = event.name.isEmpty() ? name.group(1) : event.name;
      return true;
    }
    return false;
  }

  private boolean parseRecord(String text) {
    try (JsonParser json = JsonEvent.JSON.createParser(ObjectReadContext.empty(), text)) {
      if (json.nextToken() != JsonToken.START_OBJECT) {
        return false;
      }
      event.read(json);
      return true;
    } catch (JacksonException _) {
      return false;
    }
  }

  private void consumeEvent() {
    try {
      consumer.accept(event);
    } catch (Malformed failure) {
      dropRecord(String.valueOf(failure.getMessage()));
    }
  }

  private void dropRecord(String cause) {
    if (droppedCount++ == 0) {
      firstDropped = "line " + markLine + ", record " + recordCount + ": " + cause;
    }
  }

  private void addDamage(String cause) {
    anomalies.add(Inputs.damage(file, markOffset == 0 ? "" : "line " + markLine, cause, 1));
  }
}
