package org.weft.render.notes;

import com.google.common.base.CharMatcher;
import java.util.List;
import java.util.Optional;
import org.weft.analysis.Column;
import org.weft.analysis.Scope;
import org.weft.analysis.Table;
import org.weft.analysis.Trace;
import org.weft.render.timeline.View;

/**
 * A remark on a part of a trace, or a saved view. It is anchored in time and ranks, never in
 * pixels.
 *
 * @param about the call, pattern or instance that it was written on, in words; empty for a plain
 *     range
 * @param view present if it is a saved view, whose name is the text
 */
public record Note(String text, Scope scope, String about, Style style, Optional<View> view) {
  /** How a note marks its place. */
  public enum Style {
    RANGE("Frame"),
    HIGHLIGHT("Highlight"),
    /** From its text to the middle of its place. */
    ARROW("Arrow"),
    TEXT("Text only"),
    VIEW("Saved view");

    private final String title;

    Style(String title) {
      this.title = title;
    }

    public String title() {
      return title;
    }
  }

  public static Note of(String name, View view) {
    return new Note(name, view.scope(), "", Style.VIEW, Optional.of(view));
  }

  public Note reworded(String otherText, Style otherStyle) {
    return new Note(otherText, scope, about, otherStyle, view);
  }

  public String where(Trace trace) {
    return about.isEmpty() ? scope.describe(trace) : about;
  }

  /** Notes as a table, numbered as in pictures. */
  public static Table<Note> table(Trace trace, List<Note> notes) {
    return Table.rows("notes", "Notes", notes)
        .column("number", "No.", Column.Type.INDEX, note -> notes.indexOf(note) + 1)
        .column("style", "Kind", Column.Type.TEXT, note -> note.style.title)
        .column("where", "Where", Column.Type.TEXT, note -> note.where(trace))
        .column(
            "text",
            "Note",
            Column.Type.TEXT,
            note -> CharMatcher.whitespace().collapseFrom(note.text, ' '));
  }
}
