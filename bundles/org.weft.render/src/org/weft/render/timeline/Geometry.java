package org.weft.render.timeline;

import java.awt.Rectangle;
import java.awt.geom.Rectangle2D;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.diagnosis.waits.Steps;

/** Where the parts of a timeline lie, and how times and locations map to its pixels. */
public final class Geometry {
  private static final int RIGHT = 14;
  private static final int OVERVIEW = 30;
  private static final int PHASES = 15;
  private static final int PLOT_TOP = 8 + OVERVIEW + PHASES + 32;
  private static final int LANE = 22;
  private static final int TALLEST_ROW = 64;
  private static final int TALLEST_STACK_ROW = 24;

  private final Scope view;
  private final long runTicks;
  private final List<Row> rows;

  /** For each location, its row or -1. */
  private final int[] rowOf;

  private final Rectangle plot;
  private final Callouts callouts;
  private final int legendHeight;
  private final List<Track> tracks;

  private final Optional<Steps> steps;
  private final int firstStep;
  private final int lastStep;

  Geometry(Timeline timeline, int width, int height) {
    steps = timeline.marks().layers().steps();
    firstStep =
        steps
            .map(all ->
                timeline.view().startTicks() <= 0 ? 1 : all.stepAt(timeline.view().startTicks()))
            .orElse(1);
    lastStep = steps.map(all -> all.stepAt(timeline.view().endTicks())).orElse(1);
    Trace trace = timeline.trace();
    view = timeline.view();
    runTicks = Math.max(1, trace.endTicks());
    rows = Row.of(trace, view, timeline.marks().layers());
    rowOf = new int[trace.locations()];
    Arrays.fill(rowOf, -1);
    for (int row = rows.size() - 1; row >= 0; row--) {
      boolean threads = rows.get(row).level().compareTo(Look.Level.THREAD) >= 0;
      for (int location : rows.get(row).locations()) {
        Arrays.fill(
            rowOf,
            location,
            threads ? location + 1 : trace.firstLocation(trace.rank(location) + 1),
            row);
      }
    }
    int left = rows.stream().anyMatch(row -> row.label().length() > 10) ? 150 : 96;
    plot = new Rectangle(left, PLOT_TOP, width - left - RIGHT, 0);
    callouts = new Callouts(timeline.marks().notes(), this, height / 3);
    legendHeight = Legend.height(timeline.marks(), plot.width);
    List<Track> wanted = timeline.marks().layers().tracks();
    // Where there is little room, the rows keep it.
    tracks =
        height - PLOT_TOP - LANE - legendHeight - callouts.height() > 2.2 * heightOf(wanted)
            ? wanted
            : List.of();
    plot.height =
        Math.min(
            height - margins(),
            (rows.stream().anyMatch(row -> row.depth() > 0) ? TALLEST_STACK_ROW : TALLEST_ROW)
                * rows());
  }

  public Scope view() {
    return view;
  }

  /** The area of the rows. */
  public Rectangle plot() {
    return plot;
  }

  /** The strip that shows the whole run. */
  public Rectangle overview() {
    return new Rectangle(plot.x, 8, plot.width, OVERVIEW);
  }

  /** The strip under the overview, on the same scale. */
  public Rectangle phases() {
    return new Rectangle(plot.x, 8 + OVERVIEW + 4, plot.width, PHASES);
  }

  public int rows() {
    return rows.size();
  }

  public Row get(int row) {
    return rows.get(row);
  }

  /** A row's first location. */
  public int location(int row) {
    return rows.get(row).locations().getInt(0);
  }

  /** A location's row; where it is not in view, -1 or {@code rows()} for above or below. */
  public int row(int location) {
    return shows(location)
        ? rowOf[location]
        : rows.isEmpty() || location < location(0) ? -1 : rows();
  }

  public boolean shows(int location) {
    return rowOf[location] >= 0;
  }

  public double rowHeight() {
    return (double) plot.height / rows();
  }

  /** The top of a row; fractions lie within it. */
  public double y(double row) {
    return plot.y + row * rowHeight();
  }

  /** The height at which a location's row has its middle; the plot's edge if it is out of view. */
  public double middle(int location) {
    return y(Math.clamp(shows(location) ? row(location) + 0.5 : row(location), 0, rows()));
  }

  /** The nearest row. */
  public int rowAt(double y) {
    return Math.clamp((long) Math.floor((y - plot.y) / rowHeight()), 0, Math.max(0, rows() - 1));
  }

  public double ticksPerUnit() {
    return Math.max(1.0, view.ticks()) / plot.width;
  }

  /**
   * Whether the columns are steps of logical time; a time then lies in the step that is under way.
   */
  public boolean isLogical() {
    return steps.isPresent();
  }

  int firstStep() {
    return firstStep;
  }

  int lastStep() {
    return lastStep;
  }

  double stepWidth() {
    return plot.width / (lastStep - firstStep + 1.0);
  }

  double stepX(double step) {
    return plot.x + (step - firstStep) * stepWidth();
  }

  public int stepAt(double x) {
    return Math.clamp(
        firstStep + (long) Math.floor((x - plot.x) / stepWidth()), firstStep, lastStep);
  }

  public double x(long ticks) {
    if (steps.isPresent()) {
      return stepX(steps.get().stepAt(ticks) + 0.5);
    }
    return plot.x + (ticks - view.startTicks()) / ticksPerUnit();
  }

  /** The time at a place, kept within the view. */
  public long ticksAt(double x) {
    return Math.clamp(
        steps
            .map(all -> all.ticks(stepAt(x) - 1))
            .orElseGet(() -> view.startTicks() + Math.round((x - plot.x) * ticksPerUnit())),
        view.startTicks(),
        view.endTicks());
  }

  public double overviewX(long ticks) {
    return plot.x + (double) plot.width * ticks / runTicks;
  }

  public long overviewTicksAt(double x) {
    return Math.clamp(Math.round((x - plot.x) / plot.width * runTicks), 0, runTicks);
  }

  /** The part of the plot that a scope covers, at least a unit wide; empty if it is out of view. */
  public Rectangle2D box(Trace trace, Scope scope) {
    IntSummaryStatistics own =
        IntStream.of(scope.locations(trace)).filter(this::shows).map(this::row).summaryStatistics();
    int first = own.getCount() == 0 ? 0 : own.getMin();
    int end = own.getCount() == 0 ? 0 : own.getMax() + 1;
    while (end < rows() && rows.get(end).depth() > 0) {
      end++;
    }
    double left = x(scope.startTicks());
    return new Rectangle2D.Double(
            left, y(first), Math.max(1, x(scope.endTicks()) - left), y(end) - y(first))
        .createIntersection(plot);
  }

  /** The strip under the rows that counts messages. */
  Rectangle lane() {
    return new Rectangle(plot.x, plot.y + plot.height + 3, plot.width, LANE - 4);
  }

  Callouts callouts() {
    return callouts;
  }

  List<Track> tracks() {
    return tracks;
  }

  int tracksTop() {
    return plot.y + plot.height + LANE + 2;
  }

  int calloutsTop() {
    return tracksTop() + heightOf(tracks) + 4;
  }

  int legendTop() {
    return calloutsTop() + callouts.height();
  }

  /** The height of everything but the rows. */
  int margins() {
    return PLOT_TOP + LANE + 6 + heightOf(tracks) + callouts.height() + legendHeight;
  }

  private static int heightOf(List<Track> tracks) {
    return tracks.stream().mapToInt(Track::height).sum();
  }
}
