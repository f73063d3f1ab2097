package org.weft.render.timeline;

import java.awt.Color;
import java.awt.Rectangle;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Line2D;
import java.awt.geom.Path2D;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.awt.geom.RoundRectangle2D;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.model.Units;
import org.weft.render.Ink;
import org.weft.render.notes.Note;

/**
 * The notes in view: a box of text under the rows for each, joined to the range that it is about.
 */
final class Callouts {
  private static final Color EDGE = new Color(0xB87400);
  private static final Color PAPER = new Color(0xFFF6DC);
  private static final int WIDEST_TEXT = 480;
  private static final int PAD = 6;
  private static final int BADGE = 18;

  private record Callout(int number, Note note, List<String> lines, Rectangle box) {}

  private final List<Callout> callouts = new ArrayList<>();
  private int hidden;

  /**
   * Needs only the geometry's horizontal mapping; notes that would pass {@code tallest} are just
   * counted.
   */
  Callouts(List<Note> notes, Geometry geometry, int tallest) {
    Scope view = geometry.view();
    Rectangle plot = geometry.plot();
    for (int i = 0; i < notes.size() && plot.width > 4 * BADGE; i++) {
      Scope scope = notes.get(i).scope();
      if (!scope.overlaps(view) || notes.get(i).style() == Note.Style.VIEW) {
        continue;
      }
      List<String> lines =
          Ink.wrap(
              notes.get(i).text(), Ink.PLAIN, Math.min(WIDEST_TEXT, plot.width - BADGE - 3 * PAD));
      int width =
          BADGE
              + 3 * PAD
              + (int)
                  Math.ceil(
                      lines.stream()
                          .mapToDouble(line -> Ink.width(line, Ink.PLAIN))
                          .max()
                          .orElse(0));
      long anchor =
          notes.get(i).style() == Note.Style.ARROW
              ? (scope.startTicks() + scope.endTicks()) / 2
              : scope.startTicks();
      Rectangle box =
          new Rectangle(
              (int) Math.max(plot.x, Math.min(geometry.x(anchor) - PAD, plot.getMaxX() - width)),
              0,
              width,
              2 * PAD + Ink.LINE_HEIGHT * Math.max(1, lines.size()));
      for (Callout other :
          callouts.stream().sorted(Comparator.comparingInt(callout -> callout.box.y)).toList()) {
        box.y =
            other.box.intersects(box.x - PAD, box.y, box.width + 2 * PAD, box.height + PAD)
                ? other.box.y + other.box.height + PAD
                : box.y;
      }
      if (box.getMaxY() > tallest) {
        hidden++;
      } else {
        callouts.add(new Callout(i + 1, notes.get(i), lines, box));
      }
    }
  }

  int height() {
    return callouts.stream()
            .mapToInt(callout -> callout.box.y + callout.box.height + PAD)
            .max()
            .orElse(0)
        + (hidden > 0 ? Ink.LINE_HEIGHT : 0);
  }

  void paint(Ink ink, Trace trace, Geometry geometry) {
    int top = geometry.calloutsTop();
    callouts.forEach(callout ->
        mark(
            ink,
            callout.note.style(),
            geometry.box(trace, callout.note.scope()),
            new Point2D.Double(callout.box.x + PAD + BADGE / 2.0, top + callout.box.y)));
    for (Callout callout : callouts) {
      Rectangle box = callout.box;
      RoundRectangle2D paper =
          new RoundRectangle2D.Double(box.x, top + box.y, box.width, box.height, 8, 8);
      ink.fill(paper, PAPER);
      ink.stroke(paper, 1, EDGE);
      double middle = paper.getY() + PAD + Ink.LINE_HEIGHT / 2.0;
      badge(ink, callout.number, box.x + PAD + BADGE / 2.0, middle);
      for (int i = 0; i < callout.lines.size(); i++) {
        ink.text(
            callout.lines.get(i),
            box.x + BADGE + 2 * PAD,
            middle + i * Ink.LINE_HEIGHT,
            Ink.Align.LEFT,
            Ink.PLAIN,
            Ink.TEXT);
      }
      Rectangle2D range = geometry.box(trace, callout.note.scope());
      if (callout.note.style() != Note.Style.ARROW) {
        badge(
            ink,
            callout.number,
            range.getX(),
            Math.min(range.getMaxY(), geometry.plot().getMaxY() - BADGE / 2.0));
      }
    }
    if (hidden > 0) {
      ink.text(
          "No room here for " + Units.count(hidden, "more note"),
          geometry.plot().x,
          top + height() - Ink.LINE_HEIGHT / 2.0,
          Ink.Align.LEFT,
          Ink.SMALL,
          EDGE);
    }
  }

  private static void mark(Ink ink, Note.Style style, Rectangle2D range, Point2D paper) {
    if (style == Note.Style.ARROW) {
      Point2D target = new Point2D.Double(range.getCenterX(), range.getCenterY());
      Path2D head = new Path2D.Double();
      Ink.arrowhead(head, paper, target, 13);
      ink.stroke(new Line2D.Double(paper, target), 4, Color.WHITE);
      ink.stroke(new Line2D.Double(paper, target), 2, EDGE);
      ink.fill(head, EDGE);
      return;
    }
    if (style == Note.Style.HIGHLIGHT) {
      ink.fill(range, Ink.faded(new Color(0xFFD400), 0.16));
      ink.stroke(range, 2.5, new Color(0xF5C400));
    } else if (style == Note.Style.RANGE) {
      ink.g().setColor(EDGE);
      ink.g().setStroke(Ink.DASHED);
      ink.g().draw(range);
    }
    ink.stroke(
        new Line2D.Double(range.getX(), range.getMaxY(), range.getX(), paper.getY()), 1.2, EDGE);
  }

  private static void badge(Ink ink, int number, double x, double y) {
    ink.fill(new Ellipse2D.Double(x - BADGE / 2.0, y - BADGE / 2.0, BADGE, BADGE), EDGE);
    ink.text(
        Integer.toString(number), x, y, Ink.Align.CENTRE, Ink.BOLD.deriveFont(11f), Color.WHITE);
  }
}
