package org.weft.render.timeline;

import java.awt.Color;
import java.awt.Rectangle;
import java.awt.geom.Line2D;
import java.awt.geom.Path2D;
import java.awt.geom.Rectangle2D;
import org.weft.render.Ink;

/** Says what the timeline's colours and lines mean. */
final class Legend {
  static final int ROW = 18;

  private static final int MARK = 16;

  private final Ink ink;
  private final Rectangle plot;
  private double x;
  private double y;

  Legend(Ink ink, Geometry geometry) {
    this.ink = ink;
    plot = geometry.plot();
    x = plot.x;
    y = geometry.legendTop() + ROW / 2.0;
  }

  void colour(String name, Color colour) {
    ink.fill(entry(name), colour);
  }

  void outline(String name) {
    ink.stroke(entry(name), 1.8, Ink.ACCENT);
  }

  void line(String name, Color colour) {
    Rectangle2D mark = entry(name);
    ink.fill(mark.getX(), mark.getCenterY() - 1.5, mark.getWidth(), 3, colour);
  }

  void arrow(String name, Color colour) {
    Rectangle2D mark = entry(name);
    Line2D line =
        new Line2D.Double(mark.getX(), mark.getCenterY(), mark.getMaxX(), mark.getCenterY());
    Path2D head = new Path2D.Double();
    Ink.arrowhead(head, line.getP1(), line.getP2(), 7);
    ink.stroke(line, 1, colour);
    ink.fill(head, colour);
  }

  void heat(String name) {
    x += 4 * MARK;
    Rectangle bar = entry(name).getBounds();
    ink.heatBar(
        new Rectangle(bar.x - 4 * MARK, bar.y, 5 * MARK, bar.height), LogicalRows.COOLEST, 1);
  }

  /** Writes a name, and returns the place for its mark. */
  Rectangle2D entry(String name) {
    double width = MARK + 5 + Ink.width(name, Ink.SMALL);
    if (x + width > plot.getMaxX()) {
      x = plot.x;
      y += ROW;
    }
    ink.text(name, x + MARK + 5, y, Ink.Align.LEFT, Ink.SMALL, Ink.TEXT);
    x += width + 14;
    return new Rectangle2D.Double(x - width - 14, y - 5, MARK, 11);
  }

  /** One row where the entries that the marks may need are sure to fit, or else two. */
  static int height(Marks marks, int width) {
    Layers layers = marks.layers();
    int entries =
        9
            + (marks.choice().isPresent() ? 1 : 0)
            + (layers.criticalPath().isPresent() ? 1 : 0)
            + (layers.stalls().isEmpty() ? 0 : 1)
            + (layers.tracks().stream().anyMatch(FileTrack.class::isInstance) ? 5 : 0);
    return (layers.palette().names().isEmpty() && 100 * entries <= width ? 1 : 2) * ROW + 6;
  }
}
