package org.weft.render.graph;

import java.awt.Color;
import java.awt.Font;
import java.awt.Rectangle;
import java.awt.geom.AffineTransform;
import java.awt.geom.Area;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Path2D;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.awt.geom.RoundRectangle2D;
import java.util.List;
import java.util.Optional;
import org.weft.analysis.structure.Structure;
import org.weft.flowgraph.loops.Block;
import org.weft.flowgraph.loops.Loop;
import org.weft.flowgraph.loops.Site;
import org.weft.model.Units;
import org.weft.render.Ink;
import org.weft.render.Metric;
import org.weft.render.Scene;

/**
 * A flow graph, coloured by a metric.
 *
 * @param camera where the layout lies in the picture; empty to fit it in
 */
public record GraphScene(Layout layout, Metric metric, Optional<AffineTransform> camera)
    implements Scene {
  static final Font TINY = Ink.PLAIN.deriveFont(10f);
  private static final int LEGEND = 44;
  private static final int LEAST_WIDTH = 640;

  /** The darkest heat on which text can still be read. */
  private static final double HOTTEST = 0.5;

  @Override
  public String title() {
    return "Flow graph, " + layout.structure().scope().describe(layout.structure().trace());
  }

  @Override
  public int width() {
    return Math.max(LEAST_WIDTH, (int) layout.width() + 16);
  }

  @Override
  public int height(int width) {
    return LEGEND + 8 + (int) Math.max(60, layout.height() * Math.min(1, width / layout.width()));
  }

  @Override
  public Scene forExport() {
    return new GraphScene(layout, metric, Optional.empty());
  }

  /** Fits the layout in, unless that makes it smaller than a scale. */
  public AffineTransform fitted(int width, int height, double leastScale) {
    double scale =
        Math.clamp(
            Math.min(width / layout.width(), (height - LEGEND) / layout.height()), leastScale, 1);
    return new AffineTransform(
        scale, 0, 0, scale, Math.max(0, (width - scale * layout.width()) / 2), 0);
  }

  /** The tooltip for a point of the layout. */
  public String describe(Point2D point) {
    Structure structure = layout.structure();
    return layout
        .routeAt(point)
        .map(route -> route.arrow().describe(structure))
        .or(() ->
            layout
                .boxAt(point)
                .map(Layout.Placed::box)
                .map(box ->
                    Ink.printable(box.title(structure))
                        + box.trips()
                        + "\nPer rank: "
                        + box.single()
                            .map(block ->
                                Units.number(structure.perRank(block.count()))
                                    + (block instanceof Loop ? " iterations, " : " calls, "))
                            .orElse("")
                        + Units.seconds(structure.secondsPerRank(box.ticks()))
                        + ", "
                        + Units.bytes(Math.round(structure.perRank(box.bytes())))
                        + (structure.nest().threads() > 1
                            ? "\nThe mean rank is "
                                + Units.percent(variation(box))
                                + " below the slowest"
                            : "")))
        .orElse("");
  }

  @Override
  public void paint(Ink ink, int width, int height) {
    if (layout.boxes.isEmpty()) {
      ink.notice("No call is recorded in this part of the run.", width, height);
      return;
    }
    ink.within(
        new Rectangle(width, height - LEGEND),
        false,
        inner -> {
          inner.g().transform(camera.orElseGet(() -> fitted(width, height, 0)));
          long calls =
              layout.boxes.stream().mapToLong(placed -> count(placed.box())).max().orElse(1);
          layout.boxes.forEach(
              placed -> paint(inner, placed, Ink.heat(HOTTEST * value(placed.box(), calls))));
          layout.dots.forEach(dot ->
              inner.fill(
                  new Ellipse2D.Double(dot.getX(), dot.getY(), dot.getWidth(), dot.getHeight()),
                  Ink.MUTED));
          layout.routes.forEach(route -> paint(inner, route));
        });
    int top = height - LEGEND;
    ink.fill(0, top, width, 1, Ink.RULE);
    ink.heatBar(new Rectangle(10, top + 8, 60, 10), 0, HOTTEST);
    String meaning =
        switch (metric) {
          case TIME -> "Share of the time, 0 to 100%";
          case BYTES -> "Share of the bytes sent or written, 0 to 100%";
          case COUNT -> "Calls or iterations, on a log scale";
          case VARIATION -> "Mean rank below the slowest, 0 to 100%";
        };
    ink.text(
        Ink.fit(meaning, Ink.SMALL, width - 84), 78, top + 13, Ink.Align.LEFT, Ink.SMALL, Ink.TEXT);
    ink.text(
        Ink.fit(
            "Arrows: count per rank, runs as (first, last, stride, length)", Ink.SMALL, width - 16),
        10,
        top + 31,
        Ink.Align.LEFT,
        Ink.SMALL,
        Ink.MUTED);
  }

  private double value(Box box, long mostCalls) {
    Site root = layout.structure().nest().root();
    return switch (metric) {
      case TIME -> Math.sqrt(box.ticks() / Math.max(1.0, root.ticks()));
      case BYTES -> Math.sqrt(box.bytes() / Math.max(1.0, root.bytes()));
      case COUNT -> Math.log1p(count(box)) / Math.log1p(mostCalls);
      case VARIATION -> variation(box);
    };
  }

  private static long count(Box box) {
    return box.blocks().stream().mapToLong(Block::count).max().orElse(0);
  }

  /** How far the mean rank's time in the box's calls falls short of the slowest's in each. */
  private double variation(Box box) {
    double most = box.sites().mapToLong(Site::mostTicks).sum();
    return most == 0
        ? 0
        : 1 - layout.structure().perRank(box.sites().mapToLong(Site::ticks).sum()) / most;
  }

  private static void paint(Ink ink, Layout.Placed placed, Color colour) {
    Rectangle2D area = placed.area();
    boolean loop = placed.box().single().filter(Loop.class::isInstance).isPresent();
    boolean foldable = !placed.box().inside().isEmpty();
    RoundRectangle2D shape =
        new RoundRectangle2D.Double(
            area.getX(),
            area.getY(),
            area.getWidth(),
            area.getHeight(),
            loop ? 16 : 5,
            loop ? 16 : 5);
    double left = area.getX() + 7 + (foldable ? Layout.GLYPH - 3 : 0);
    double middle = area.getY() + (placed.open() ? Layout.HEADING / 2.0 : 11);
    if (placed.open()) {
      ink.fill(shape, Color.WHITE);
      Area heading = new Area(shape);
      heading.intersect(
          new Area(
              new Rectangle2D.Double(area.getX(), area.getY(), area.getWidth(), Layout.HEADING)));
      ink.fill(heading, Ink.mix(Color.WHITE, colour, 0.55));
      ink.text(placed.detail(), area.getMaxX() - 7, middle, Ink.Align.RIGHT, Ink.SMALL, Ink.TEXT);
    } else {
      ink.fill(shape, colour);
      ink.text(
          placed.detail(),
          left,
          middle + 13,
          Ink.Align.LEFT,
          Ink.SMALL,
          Ink.mix(Ink.TEXT, colour, 0.2));
    }
    ink.stroke(shape, loop ? 1.6 : 0.8, loop ? Ink.ACCENT : Ink.mix(Ink.MUTED, Color.WHITE, 0.3));
    ink.text(placed.title(), left, middle, Ink.Align.LEFT, Ink.PLAIN, Ink.TEXT);
    if (foldable) {
      Path2D glyph = new Path2D.Double();
      Point2D tip =
          new Point2D.Double(
              area.getX() + (placed.open() ? 11 : 15), middle + (placed.open() ? 4 : 0));
      Ink.arrowhead(glyph, new Point2D.Double(area.getX() + 11, middle), tip, 8);
      ink.fill(glyph, Ink.TEXT);
    }
  }

  private static void paint(Ink ink, Layout.Route route) {
    Color colour = route.arrow().back() ? Ink.ACCENT : Ink.MUTED;
    List<Point2D> points = route.points();
    Path2D line = new Path2D.Double();
    line.moveTo(points.getFirst().getX(), points.getFirst().getY());
    points.forEach(point -> line.lineTo(point.getX(), point.getY()));
    ink.stroke(line, 1, colour);
    Path2D head = new Path2D.Double();
    Ink.arrowhead(head, points.get(points.size() - 2), points.getLast(), 6);
    ink.fill(head, colour);
    if (!route.label().isEmpty()) {
      Rectangle2D area = route.labelArea();
      ink.fill(area.getX(), area.getY() + 1, area.getWidth(), area.getHeight() - 2, Color.WHITE);
      ink.text(route.label(), area.getCenterX(), area.getCenterY(), Ink.Align.CENTRE, TINY, colour);
    }
  }
}
