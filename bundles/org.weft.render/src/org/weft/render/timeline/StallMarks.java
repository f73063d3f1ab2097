package org.weft.render.timeline;

import java.awt.Color;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Rectangle2D;
import java.util.List;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.render.Ink;

/** Rings the stalls that are too small to see in the view. */
final class StallMarks {
  private static final double RADIUS = 8;

  private StallMarks() {}

  static void paint(Ink ink, Trace trace, List<Scope> stalls, Geometry geometry, Legend legend) {
    List<Rectangle2D> small =
        stalls.stream()
            .filter(geometry.view()::overlaps)
            .map(stall -> geometry.box(trace, stall))
            .filter(box -> box.getWidth() < RADIUS || box.getHeight() < RADIUS / 2)
            .toList();
    for (Rectangle2D box : small) {
      ring(ink, box, RADIUS);
    }
    if (!small.isEmpty()) {
      ring(ink, legend.entry("Stall"), RADIUS / 2 + 1);
    }
  }

  private static void ring(Ink ink, Rectangle2D around, double radius) {
    Ellipse2D ring =
        new Ellipse2D.Double(
            around.getCenterX() - radius, around.getCenterY() - radius, 2 * radius, 2 * radius);
    ink.stroke(ring, radius * 0.7, Color.WHITE);
    ink.stroke(ring, radius * 0.4, Ink.ALERT);
  }
}
