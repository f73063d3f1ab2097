package org.weft.render.timeline;

import java.awt.Rectangle;
import org.weft.render.Ink;

/** A strip under the rows, on the same axis of time. */
public interface Track {
  int height();

  /** Paints in an area as wide as the plot; its name goes to the left of that. */
  void paint(Ink ink, Geometry geometry, Rectangle area);
}
