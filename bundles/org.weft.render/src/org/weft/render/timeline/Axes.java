package org.weft.render.timeline;

import java.awt.Rectangle;
import org.weft.analysis.Trace;
import org.weft.model.Location;
import org.weft.model.Units;
import org.weft.render.Ink;

/** The time axis and the rows' names. */
final class Axes {
  private static final int LABEL_HEIGHT = 14;

  private Axes() {}

  static void paint(Ink ink, Trace trace, Geometry geometry) {
    if (geometry.isLogical()) {
      steps(ink, geometry);
    } else {
      times(ink, trace, geometry);
    }
    rows(ink, trace, geometry);
  }

  /** The least of 1, 2, 5, 10, 20 and so on that is no smaller than a number. */
  static double round(double least) {
    double power = Math.pow(10, Math.floor(Math.log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
  }

  private static void times(Ink ink, Trace trace, Geometry geometry) {
    Rectangle plot = geometry.plot();
    double start = trace.seconds(geometry.view().startTicks());
    double secondsPerUnit = trace.seconds(geometry.ticksPerUnit());
    double end = start + secondsPerUnit * plot.width;
    double step =
        round(
            secondsPerUnit
                * Math.max(90, 30 + Ink.width(Units.instant(end, 50 * secondsPerUnit), Ink.SMALL)));
    Units.Scale unit = Units.scale(end);
    for (long mark = (long) Math.ceil(start / step); mark * step <= end; mark++) {
      double x = plot.x + (mark * step - start) / secondsPerUnit;
      String label = unit.format(mark * step, step);
      ink.fill(Math.floor(x), plot.y - 6, 1, 5, Ink.MUTED);
      if (x + Ink.width(label, Ink.SMALL) / 2 < plot.getMaxX() + 12) {
        ink.text(label, x, plot.y - 15, Ink.Align.CENTRE, Ink.SMALL, Ink.TEXT);
      }
    }
  }

  private static void steps(Ink ink, Geometry geometry) {
    Rectangle plot = geometry.plot();
    int stride = (int) round(Math.max(1, 80 / geometry.stepWidth()));
    ink.text("Step", plot.x - 8, plot.y - 15, Ink.Align.RIGHT, Ink.SMALL, Ink.MUTED);
    for (int step = Math.ceilDiv(geometry.firstStep(), stride) * stride;
        step <= geometry.lastStep();
        step += stride) {
      double x = geometry.stepX(step + 0.5);
      ink.fill(Math.floor(x), plot.y - 6, 1, 5, Ink.MUTED);
      ink.text(
          Units.count(step),
          Math.clamp(x, plot.x + 12, Math.max(plot.x + 12, plot.getMaxX() - 16)),
          plot.y - 15,
          Ink.Align.CENTRE,
          Ink.SMALL,
          Ink.TEXT);
    }
  }

  private static void rows(Ink ink, Trace trace, Geometry geometry) {
    boolean even = geometry.rows() == geometry.view().ranks().size();
    int stride = even ? (int) round(Math.max(1, (LABEL_HEIGHT - 2) / geometry.rowHeight())) : 1;
    double free = Double.NEGATIVE_INFINITY;
    for (int row = 0; row < geometry.rows(); row++) {
      Location location = trace.walk(geometry.location(row)).location();
      Row own = geometry.get(row);
      double y = geometry.y(row + 0.5);
      boolean main = location.thread() == 0;
      if (y >= free
          && own.depth() == 0
          && (main ? location.rank() % stride == 0 : geometry.rowHeight() >= LABEL_HEIGHT - 2)) {
        ink.text(
            Ink.fit(own.label(), Ink.SMALL, geometry.plot().x - 24),
            geometry.plot().x - 8,
            y,
            Ink.Align.RIGHT,
            Ink.SMALL,
            main ? Ink.TEXT : Ink.MUTED);
        if (own.isGroup() || own.level() == Look.Level.STACK) {
          ink.text(own.isGroup() ? "▸" : "▾", 5, y, Ink.Align.LEFT, Ink.SMALL, Ink.MUTED);
        }
        free = y + LABEL_HEIGHT - 2.01;
      }
    }
  }
}
