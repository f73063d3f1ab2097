package org.weft.render.timeline;

import it.unimi.dsi.fastutil.ints.IntLinkedOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.awt.Color;
import java.awt.Rectangle;
import java.awt.geom.Line2D;
import java.awt.geom.Path2D;
import java.awt.geom.Point2D;
import java.awt.geom.RoundRectangle2D;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;
import org.weft.analysis.Messages;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.model.Parallel;
import org.weft.model.Progress;
import org.weft.model.Search;
import org.weft.model.Units;
import org.weft.render.Choice;
import org.weft.render.Ink;

/**
 * The messages that start or end in view. While there are few, each is an arrow; past that, a lane
 * under the rows bundles them by time and says how many each bundle holds.
 */
public final class Arrows {
  private static final int AREA_PER_ARROW = 900;
  private static final int BUNDLE_WIDTH = 76;
  private static final int MOST_IN_INSTANCE = 5_000;

  private static final int NARROWEST_UNFOLDED = 60;
  static final Color INNER = new Color(0x4E1446);
  private static final Color LINE = new Color(0x232B36);

  private final Geometry geometry;
  private final Messages messages;
  private final Optional<Choice> choice;
  private final long[] bundles;
  private final boolean bundled;

  /** Sends: of the chosen instance, or else pattern, and all others. */
  private final IntSet strong = new IntLinkedOpenHashSet();

  private final IntSet plain = new IntLinkedOpenHashSet();

  /** The library's own sends, in the calls that are wide enough to unfold. */
  private final IntSet inner = new IntLinkedOpenHashSet();

  public Arrows(Trace trace, Geometry geometry, Optional<Choice> choice, Progress progress) {
    this.geometry = geometry;
    this.choice = choice;
    messages = trace.messages(progress);
    Scope view = geometry.view();
    bundles = new long[Math.max(1, geometry.plot().width / BUNDLE_WIDTH)];
    int[] ranks = view.ranks().stream().toArray();
    for (int[] own : Parallel.map(ranks.length, i -> count(ranks[i]))) {
      Arrays.setAll(bundles, i -> bundles[i] + own[i]);
    }
    long budget = (long) geometry.plot().width * geometry.plot().height / AREA_PER_ARROW;
    bundled = Arrays.stream(bundles).sum() > budget || messages.count(view) > 3 * budget;
    if (!bundled) {
      messages.forEach(view, this::add);
    } else {
      choice
          .filter(chosen ->
              chosen.isListable(messages)
                  && chosen.patterns().instances().messages(chosen.instance().orElseThrow())
                      <= MOST_IN_INSTANCE)
          .ifPresent(chosen -> chosen.forEachEndpoint(messages, this::add));
    }
  }

  /** The send of the arrow that passes closest to a point, if one is within reach. */
  public OptionalInt near(Point2D point, double reach) {
    IntToDoubleFunction distance = send -> line(send).ptSegDist(point);
    return Stream.of(strong, plain, inner)
        .flatMapToInt(IntSet::intStream)
        .filter(send -> distance.applyAsDouble(send) <= reach)
        .reduce((a, b) -> distance.applyAsDouble(b) < distance.applyAsDouble(a) ? b : a);
  }

  boolean drawsAny() {
    return !strong.isEmpty() || !plain.isEmpty();
  }

  boolean unfoldsAny() {
    return !inner.isEmpty();
  }

  void paint(Ink ink) {
    paint(ink, inner, 0.7, Ink.faded(INNER, 0.8));
    paint(ink, plain, 0.8, Ink.faded(LINE, choice.isPresent() ? 0.22 : 0.7));
    paint(
        ink,
        strong,
        choice.filter(chosen -> chosen.index() != Choice.ALL).isPresent() ? 1.4 : 0.9,
        LINE);
  }

  void paintLane(Ink ink) {
    Rectangle lane = geometry.lane();
    long most = Arrays.stream(bundles).max().orElse(0);
    long all = Arrays.stream(bundles).sum();
    ink.text("Messages", lane.x - 8, lane.getCenterY(), Ink.Align.RIGHT, Ink.SMALL, Ink.MUTED);
    if (!bundled || all == 0) {
      ink.text(
          all == 0 ? "none sent in this view" : Units.count(all) + " sent in this view",
          lane.x + 2,
          lane.getCenterY(),
          Ink.Align.LEFT,
          Ink.SMALL,
          Ink.MUTED);
      return;
    }
    double width = (double) lane.width / bundles.length;
    for (int i = 0; i < bundles.length; i++) {
      if (bundles[i] > 0) {
        ink.fill(
            new RoundRectangle2D.Double(
                lane.x + i * width + 1, lane.y, width - 2, lane.height, 5, 5),
            Ink.mix(Ink.PANEL, new Color(0xAEB9C8), (double) bundles[i] / most));
        ink.text(
            Units.count(bundles[i]),
            lane.x + (i + 0.5) * width,
            lane.getCenterY(),
            Ink.Align.CENTRE,
            Ink.SMALL,
            Ink.TEXT);
      }
    }
  }

  /** A rank's sends in each bundle. */
  private int[] count(int rank) {
    int[] counts = new int[bundles.length];
    Scope view = geometry.view();
    int endpoint = messages.firstAt(rank, view.startTicks());
    int before = messages.sendsBefore(endpoint);
    for (int i = 0; i < bundles.length; i++) {
      long end =
          i == bundles.length - 1
              ? view.endTicks() + 1
              : geometry.ticksAt(
                  geometry.plot().x + (i + 1.0) * geometry.plot().width / bundles.length);
      endpoint =
          Search.near(endpoint, messages.first(rank + 1), later -> messages.ticks(later) >= end);
      int after = messages.sendsBefore(endpoint);
      counts[i] = after - before;
      before = after;
    }
    return counts;
  }

  private void add(int endpoint) {
    int partner = messages.partner(endpoint);
    if (partner != Messages.UNMATCHED && messages.isInternal(endpoint)) {
      if (geometry.x(messages.leaveTicks(endpoint)) - geometry.x(messages.enterTicks(endpoint))
          >= NARROWEST_UNFOLDED) {
        inner.add(messages.isSend(endpoint) ? endpoint : partner);
      }
    } else if (partner != Messages.UNMATCHED) {
      boolean chosen =
          choice
              .filter(c ->
                  c.index() == Choice.ALL
                      ? c.patterns().isIn(c.pattern(), endpoint)
                      : c.patterns().instances().of(endpoint) == c.instance().orElseThrow())
              .isPresent();
      (chosen ? strong : plain).add(messages.isSend(endpoint) ? endpoint : partner);
    }
  }

  private void paint(Ink ink, IntSet sends, double width, Color colour) {
    Path2D heads = new Path2D.Double();
    Rectangle plot = geometry.plot();
    for (int send : sends) {
      Line2D line = line(send);
      Point2D from = line.getP1();
      Point2D to = line.getP2();
      int row = geometry.rowAt(from.getY());
      if (row == geometry.rowAt(to.getY()) && geometry.get(row).isGroup()) {
        continue;
      }
      ink.stroke(new Line2D.Double(clamp(from, to, plot), clamp(to, from, plot)), width, colour);
      if (geometry.rowHeight() >= 8 && plot.contains(to)) {
        Ink.arrowhead(heads, from, to, 4 + 3 * width);
      }
    }
    ink.fill(heads, colour);
  }

  /** Moves a far end along its line to the plot's side, since Java2D loses precision out there. */
  private static Point2D clamp(Point2D end, Point2D other, Rectangle plot) {
    double x = Math.clamp(end.getX(), plot.x - 8, plot.getMaxX() + 8);
    return x == end.getX() || end.getX() == other.getX()
        ? end
        : new Point2D.Double(
            x,
            end.getY()
                + (other.getY() - end.getY()) * (x - end.getX()) / (other.getX() - end.getX()));
  }

  private Line2D line(int send) {
    return new Line2D.Double(point(send), point(messages.partner(send)));
  }

  private Point2D point(int endpoint) {
    int location = messages.location(endpoint);
    return new Point2D.Double(
        geometry.x(messages.ticks(endpoint)), geometry.y(geometry.row(location) + 0.5));
  }
}
