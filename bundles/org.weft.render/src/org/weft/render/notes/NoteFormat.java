package org.weft.render.notes;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import com.google.common.base.Preconditions;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.weft.analysis.RankSet;
import org.weft.analysis.Scope;
import org.weft.render.timeline.Look;
import org.weft.render.timeline.View;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Notes as JSON. */
public final class NoteFormat {
  private NoteFormat() {}

  public static ObjectNode write(Note note) {
    ObjectNode node =
        JsonNodeFactory.instance
            .objectNode()
            .put("text", note.text())
            .put("style", word(note.style()))
            .put("start_ticks", note.scope().startTicks())
            .put("end_ticks", note.scope().endTicks())
            .put("ranks", note.scope().ranks().toString())
            .put("about", note.about());
    note.view()
        .ifPresent(view -> {
          Look look = view.look();
          node.put("pattern", view.pattern())
              .put("instance", view.index() + 1)
              .put("rows", word(look.rows()))
              .put("colour", word(look.colouring()))
              .put("critical_path", look.criticalPath())
              .put("logical", look.logical())
              .put("filter", look.filter());
          look.counters().forEach(node.putArray("counters")::add);
          ObjectNode unfolded = node.putObject("unfolded");
          new TreeMap<>(look.unfolded())
              .forEach((level, ranks) -> unfolded.put(word(level), ranks.toString()));
        });
    return node;
  }

  /** Throws an {@link IllegalArgumentException} that names the field that is wrong. */
  public static Note read(JsonNode node) {
    Preconditions.checkArgument(node.isObject(), "a note must be an object");
    long startTicks = getTicks(node, "start_ticks");
    long endTicks = getTicks(node, "end_ticks");
    Preconditions.checkArgument(
        startTicks <= endTicks,
        "\"start_ticks\" %s is after \"end_ticks\" %s",
        startTicks,
        endTicks);
    Scope scope = new Scope(startTicks, endTicks, RankSet.parse(getText(node, "ranks")));
    Note.Style style = constant(Note.Style.class, getText(node, "style", "range"));
    return new Note(
        getText(node, "text"),
        scope,
        getText(node, "about", ""),
        style,
        style == Note.Style.VIEW
            ? Optional.of(
                new View(
                    scope,
                    look(node),
                    getText(node, "pattern", ""),
                    node.path("instance").asInt(0) - 1))
            : Optional.empty());
  }

  private static Look look(JsonNode node) {
    JsonNode unfolded = node.path("unfolded");
    return new Look(
        constant(Look.Level.class, getText(node, "rows")),
        unfolded.propertyNames().stream()
            .collect(
                Collectors.toMap(
                    level -> constant(Look.Level.class, level),
                    level -> RankSet.parse(getText(unfolded, level)),
                    (_, last) -> last)),
        constant(Look.Colouring.class, getText(node, "colour")),
        node.path("critical_path").asBoolean(false),
        node.path("logical").asBoolean(false),
        node.path("counters").valueStream().map(name -> toText(name, "counters")).toList(),
        getText(node, "filter", ""));
  }

  static String getText(JsonNode node, String field) {
    return toText(node.path(field), field);
  }

  private static String getText(JsonNode node, String field, String defaultText) {
    return node.hasNonNull(field) ? getText(node, field) : defaultText;
  }

  private static String toText(JsonNode value, String field) {
    Preconditions.checkArgument(!value.isMissingNode(), "\"%s\" is missing", field);
    Preconditions.checkArgument(value.isValueNode(), "\"%s\" must be text", field);
    return value.asString("");
  }

  private static long getTicks(JsonNode node, String field) {
    JsonNode value = node.path(field);
    Preconditions.checkArgument(
        value.isIntegralNumber() && value.canConvertToLong(),
        "\"%s\" must be a 64-bit integer",
        field);
    return value.asLong();
  }

  private static String word(Enum<?> constant) {
    return Ascii.toLowerCase(constant.name());
  }

  private static <E extends Enum<E>> E constant(Class<E> type, String word) {
    return Enums.getIfPresent(type, Ascii.toUpperCase(word))
        .toJavaUtil()
        .orElseThrow(() -> new IllegalArgumentException("'" + word + "' is unknown"));
  }
}
