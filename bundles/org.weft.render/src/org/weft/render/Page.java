package org.weft.render;

import java.awt.Font;
import java.awt.Rectangle;
import java.util.List;
import java.util.stream.Stream;
import org.weft.analysis.Trace;
import org.weft.model.Units;
import org.weft.render.notes.Note;

/**
 * A scene under its title, as it is exported.
 *
 * @param about the line under the title
 * @param footnotes the paragraphs under the scene
 */
public record Page(String about, List<String> footnotes, Scene scene, int width, int height)
    implements Scene {
  private static final int HEADING = 50;
  private static final int MOST_FOOTNOTES = 12;

  /** A page of the size that suits the scene. */
  public Page(String about, List<String> footnotes, Scene scene) {
    this(about, footnotes, scene, Math.min(Pictures.LARGEST, scene.width()));
  }

  private Page(String about, List<String> footnotes, Scene scene, int width) {
    this(
        about,
        footnotes,
        scene,
        width,
        Math.min(Pictures.LARGEST, HEADING + scene.height(width) + foot(lines(footnotes, width))));
  }

  /** Notes that the scene has no place for are listed under it. */
  public static Page of(Trace trace, Scene scene, List<Note> notes) {
    List<String> all =
        notes.stream()
            .filter(note -> !scene.showsNotes() && note.view().isEmpty())
            .map(note ->
                "Note " + (notes.indexOf(note) + 1) + ", " + note.where(trace) + ": " + note.text())
            .toList();
    return new Page(
        trace.name()
            + ": "
            + Units.count(trace.ranks(), "rank")
            + ", "
            + Units.count(trace.store().events(), "event")
            + ", "
            + Units.seconds(trace.seconds(trace.endTicks())),
        all.size() <= MOST_FOOTNOTES
            ? all
            : Stream.concat(
                    all.stream().limit(MOST_FOOTNOTES),
                    Stream.of(Units.count(all.size() - MOST_FOOTNOTES, "more note") + " not shown"))
                .toList(),
        scene);
  }

  /** This page at another width, and at the height that suits that. */
  public Page withWidth(int other) {
    return new Page(about, footnotes, scene, other);
  }

  public Page withHeight(int other) {
    return new Page(about, footnotes, scene, width, other);
  }

  @Override
  public String title() {
    return scene.title();
  }

  @Override
  public int height(int anyWidth) {
    return height;
  }

  @Override
  public void paint(Ink ink, int roomWidth, int roomHeight) {
    Font large = Ink.BOLD.deriveFont(15f);
    ink.text(Ink.fit(title(), large, width - 24), 12, 19, Ink.Align.LEFT, large, Ink.TEXT);
    ink.text(Ink.fit(about, Ink.PLAIN, width - 24), 12, 38, Ink.Align.LEFT, Ink.PLAIN, Ink.MUTED);
    List<String> lines = lines(footnotes, width);
    int room = Math.max(height / 3, height - HEADING - foot(lines));
    ink.within(
        new Rectangle(0, HEADING, width, room), true, inner -> scene.paint(inner, width, room));
    for (int i = 0; i < lines.size(); i++) {
      ink.text(
          lines.get(i),
          12,
          HEADING + room + 12 + i * Ink.LINE_HEIGHT,
          Ink.Align.LEFT,
          Ink.PLAIN,
          Ink.TEXT);
    }
  }

  private static List<String> lines(List<String> footnotes, int width) {
    return footnotes.stream()
        .flatMap(text -> Ink.wrap(text, Ink.PLAIN, width - 24).stream())
        .toList();
  }

  private static int foot(List<String> lines) {
    return lines.isEmpty() ? 0 : 12 + Ink.LINE_HEIGHT * lines.size();
  }
}
