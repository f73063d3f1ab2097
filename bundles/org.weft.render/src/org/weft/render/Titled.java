package org.weft.render;

import java.awt.Rectangle;
import java.util.List;

/** A scene under a line with its title, for a part whose tab does not say what it shows. */
public record Titled(Scene scene) implements Scene {
  public static final int HEADING = 36;

  @Override
  public String title() {
    return scene.title();
  }

  @Override
  public int height(int width) {
    return HEADING + scene.height(width);
  }

  @Override
  public Scene forExport() {
    return scene;
  }

  @Override
  public void paint(Ink ink, int width, int height) {
    List<String> lines = Ink.wrap(title(), Ink.BOLD, width - 20);
    for (int i = 0; i < Math.min(2, lines.size()); i++) {
      ink.text(
          Ink.fit(
              i == 0 ? lines.getFirst() : String.join(" ", lines.subList(1, lines.size())),
              Ink.BOLD,
              width - 20),
          10,
          12 + i * Ink.LINE_HEIGHT,
          Ink.Align.LEFT,
          Ink.BOLD,
          Ink.TEXT);
    }
    ink.within(
        new Rectangle(0, HEADING, width, height - HEADING),
        true,
        inner -> scene.paint(inner, width, height - HEADING));
  }
}
