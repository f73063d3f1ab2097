package org.weft.render.timeline;

import java.awt.Rectangle;
import java.awt.geom.Line2D;
import java.awt.geom.Path2D;
import java.awt.geom.Rectangle2D;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.weft.analysis.Readings;
import org.weft.analysis.Trace;
import org.weft.model.Counter;
import org.weft.model.Units;
import org.weft.render.Ink;

/**
 * A counter over the ranks in view: their mean as a line, within a band from the least to the most.
 */
record CounterTrack(Trace trace, Readings readings) implements Track {
  @Override
  public int height() {
    return 62;
  }

  @Override
  public void paint(Ink ink, Geometry geometry, Rectangle area) {
    List<DoubleSummaryStatistics> columns =
        Stream.generate(DoubleSummaryStatistics::new).limit(area.width).toList();
    double[] means = new double[area.width];
    for (int location : geometry.view().locations(trace)) {
      ink.progress().advance(0);
      readings.means(location, geometry.view().startTicks(), geometry.view().endTicks(), means);
      IntStream.range(0, means.length)
          .filter(x -> !Double.isNaN(means[x]))
          .forEach(x -> columns.get(x).accept(means[x]));
    }
    double most =
        Math.max(0, columns.stream().mapToDouble(DoubleSummaryStatistics::getMax).max().orElse(0));
    double least =
        Math.min(0, columns.stream().mapToDouble(DoubleSummaryStatistics::getMin).min().orElse(0));
    DoubleUnaryOperator y =
        value ->
            area.getMaxY()
                - 1
                - (area.height - 17) * (value - least) / Math.max(Double.MIN_NORMAL, most - least);
    Path2D band = new Path2D.Double();
    Path2D line = new Path2D.Double();
    for (int x = 0; x < area.width; x++) {
      DoubleSummaryStatistics column = columns.get(x);
      if (column.getCount() > 0) {
        band.append(
            new Rectangle2D.Double(
                area.x + x,
                y.applyAsDouble(column.getMax()),
                1,
                y.applyAsDouble(column.getMin()) - y.applyAsDouble(column.getMax())),
            false);
        line.append(
            new Line2D.Double(
                area.x + x,
                y.applyAsDouble(column.getAverage()),
                area.x + x + 1,
                y.applyAsDouble(column.getAverage())),
            x > 0 && columns.get(x - 1).getCount() > 0);
      }
    }
    ink.fill(area, Ink.PANEL);
    ink.fill(band, Ink.faded(Ink.MUTED, 0.3));
    ink.stroke(line, 1, Ink.TEXT);
    String unit = readings.counter().unit().name();
    String title =
        readings.counter().name()
            + (unit.isEmpty() ? "" : " (" + unit + ")")
            + (readings.counter().mode() == Counter.Mode.LEVEL ? "" : ", per second")
            + (columns.stream().anyMatch(column -> column.getCount() > 1)
                ? ": mean, least and most"
                : "");
    ink.text(
        Ink.fit(title, Ink.SMALL, area.width - 8),
        area.x + 4,
        area.y + 8,
        Ink.Align.LEFT,
        Ink.SMALL,
        Ink.MUTED);
    ink.text(Units.brief(most), area.x - 8, area.y + 17, Ink.Align.RIGHT, Ink.SMALL, Ink.MUTED);
    ink.text(
        Units.brief(least), area.x - 8, area.getMaxY() - 5, Ink.Align.RIGHT, Ink.SMALL, Ink.MUTED);
  }
}
