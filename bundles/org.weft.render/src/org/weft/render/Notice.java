package org.weft.render;

/** A sentence in the place of a picture. */
public record Notice(String title) implements Scene {
  @Override
  public int height(int width) {
    return 80;
  }

  @Override
  public void paint(Ink ink, int width, int height) {
    ink.notice(title, width, height);
  }
}
