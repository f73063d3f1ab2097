package org.weft.formats.paje;

import com.google.common.base.Ascii;
import com.google.common.base.CaseFormat;
import com.google.common.base.Enums;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.weft.model.input.Line;
import org.weft.model.input.Lines;
import org.weft.model.input.Malformed;

/**
 * Learns a file's own event definitions, and finds in each line the fields that they name. Lines
 * are split on all cores, and interpreted in order.
 */
final class Grammar implements Lines.Parser {
  private static final int MOST_FIELDS = 256;

  /** The fields that matter here. */
  enum Field {
    TIME("Time"),
    ALIAS("Alias"),
    NAME("Name"),
    TYPE("Type", "ContainerType", "EntityType"),
    CONTAINER("Container"),
    VALUE("Value"),
    KEY("Key"),
    SIZE("Size"),
    TAG("MPITAG"),
    END_POINT("StartContainer", "SourceContainer", "EndContainer", "DestContainer"),
    OTHER;

    private final List<String> spellings;

    Field(String... spellings) {
      this.spellings = List.of(spellings);
    }
  }

  /** The events of the format, named as there without {@code Paje}. */
  enum Event {
    DEFINE_CONTAINER_TYPE,
    DEFINE_STATE_TYPE,
    DEFINE_EVENT_TYPE,
    DEFINE_VARIABLE_TYPE,
    DEFINE_LINK_TYPE,
    DEFINE_ENTITY_VALUE,
    CREATE_CONTAINER,
    DESTROY_CONTAINER,
    SET_STATE,
    PUSH_STATE,
    POP_STATE,
    RESET_STATE,
    NEW_EVENT,
    SET_VARIABLE,
    ADD_VARIABLE,
    SUB_VARIABLE,
    START_LINK,
    END_LINK,
    OTHER
  }

  /** Where each field is among a line's words, or 0; the first word names the event. */
  private static final class Definition {
    private final Event event;
    private final int[] places = new int[Field.values().length];
    private int fields;

    Definition(Event event) {
      this.event = event;
    }
  }

  /** The definitions so far, which the parsers of one file share. */
  static final class Definitions {
    private final Long2ObjectMap<Definition> known = new Long2ObjectOpenHashMap<>();
    private Definition open = new Definition(Event.OTHER);
  }

  private final Interpreter interpreter;
  private final Definitions definitions;
  private final Line word = new Line();

  /**
   * For each line of the block: its first word, its offset, and its second word as a plain time or
   * -1.
   */
  private final LongArrayList lines = new LongArrayList();

  /** For each word, its hash and its span. */
  private final LongArrayList words = new LongArrayList();

  private int[] places = new int[0];
  private int first;
  private int count;
  private long plainTicks;

  Grammar(Definitions definitions, Interpreter interpreter) {
    this.definitions = definitions;
    this.interpreter = interpreter;
  }

  @Override
  public void accept(Line line) {
    int start = words.size() / 2;
    long ticks = -1;
    boolean comment = line.peek() == '#';
    try {
      for (int i = 0; !comment && i < MOST_FIELDS && line.word(word); i++) {
        words.add(word.hash());
        words.add(word.span());
        ticks = i == 1 ? word.plainBillionths() : ticks;
      }
    } catch (Malformed wrong) {
      words.size(2 * start);
      throw wrong;
    }
    lines.add(start);
    lines.add(line.offset());
    lines.add(ticks);
  }

  @Override
  public void apply(int index) {
    first = (int) lines.getLong(3 * index);
    count =
        (3 * index + 3 < lines.size() ? (int) lines.getLong(3 * index + 3) : words.size() / 2)
            - first;
    Definition definition = count == 0 ? null : definitions.known.get(words.getLong(2 * first));
    if (definition != null) {
      places = definition.places;
      plainTicks = places[Field.TIME.ordinal()] == 1 ? lines.getLong(3 * index + 2) : -1;
      interpreter.take(definition.event, this, lines.getLong(3 * index + 1));
    } else if (count > 0 && word(0).peek() == '%') {
      define(
          IntStream.range(0, count)
              .mapToObj(i -> word(i).rest().substring(i == 0 ? 1 : 0))
              .filter(part -> !part.isEmpty())
              .toList());
    } else if (count > 0 && word(0).peek() != '#') {
      throw new Malformed("event " + Ascii.truncate(word(0).rest(), 20, "…") + " is not defined");
    }
  }

  @Override
  public void clear() {
    lines.clear();
    words.clear();
  }

  boolean has(Field field) {
    return places[field.ordinal()] > 0 && places[field.ordinal()] < count;
  }

  /** A field of the present line, which must be there; it holds until the next is asked for. */
  Line get(Field field) {
    return word(place(field));
  }

  long hash(Field field) {
    return words.getLong(2 * (first + place(field)));
  }

  String text(Field field) {
    return get(field).rest();
  }

  long ticks() {
    return plainTicks >= 0 ? plainTicks : get(Field.TIME).billionths();
  }

  private Line word(int place) {
    return word.at(words.getLong(2 * (first + place) + 1));
  }

  private int place(Field field) {
    if (!has(field)) {
      throw new Malformed("the field " + field.spellings.getFirst() + " is missing");
    }
    return places[field.ordinal()];
  }

  private void define(List<String> parts) {
    if (parts.size() >= 3 && parts.getFirst().equals("EventDef")) {
      String name =
          CaseFormat.UPPER_CAMEL.to(
              CaseFormat.UPPER_UNDERSCORE, parts.get(1).replaceFirst("^Paje", ""));
      definitions.open = new Definition(Enums.getIfPresent(Event.class, name).or(Event.OTHER));
      definitions.known.put(Line.of(parts.get(2)).hash(), definitions.open);
    } else if (parts.size() >= 2) {
      Field named =
          Stream.of(Field.values())
              .filter(field -> field.spellings.contains(parts.getFirst()))
              .findFirst()
              .orElse(Field.OTHER);
      definitions.open.places[named.ordinal()] = ++definitions.open.fields;
    } else if (!parts.equals(List.of("EndEventDef"))) {
      throw new Malformed("not a part of an event definition");
    }
  }
}
