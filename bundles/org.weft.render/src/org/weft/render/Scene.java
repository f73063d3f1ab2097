package org.weft.render;

/** A picture that can be painted at any size, on any thread. */
public interface Scene {
  /** What the picture shows, for the heading of an export. */
  String title();

  /** The height that suits an export of this width. */
  int height(int width);

  /** The width that suits an export. */
  default int width() {
    return 1400;
  }

  /** Whether it draws the user's notes itself. */
  default boolean showsNotes() {
    return false;
  }

  /** This scene without what only the screen needs. */
  default Scene forExport() {
    return this;
  }

  void paint(Ink ink, int width, int height);
}
