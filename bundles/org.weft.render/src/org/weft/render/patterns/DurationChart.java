package org.weft.render.patterns;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Rectangle;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jfree.chart.axis.AxisSpace;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.plot.ValueMarker;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.StandardXYBarPainter;
import org.jfree.chart.renderer.xy.XYBarRenderer;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.data.xy.XYSeries;
import org.jfree.data.xy.XYSeriesCollection;
import org.weft.analysis.Trace;
import org.weft.model.Units;
import org.weft.render.Charts;
import org.weft.render.Choice;
import org.weft.render.Ink;

/**
 * A pattern's instances over time, as bars as long as they last. A bar shows the longest of those
 * in its column.
 */
public final class DurationChart {
  private static final int LEFT = 52;

  private final Trace trace;
  private final Choice choice;
  private final Rectangle area;

  /** For each bar, its index among the pattern's instances. */
  private final int[] bars;

  DurationChart(Trace trace, Choice choice, Rectangle area) {
    this.trace = trace;
    this.choice = choice;
    this.area = area;
    int count = choice.pattern().instances().size();
    bars = new int[Math.clamp((area.width - LEFT) / 3, 1, count)];
    Arrays.setAll(
        bars,
        bar ->
            IntStream.range(
                    (int) ((long) bar * count / bars.length),
                    (int) ((bar + 1L) * count / bars.length))
                .reduce((a, b) -> ticks(b) > ticks(a) ? b : a)
                .orElseThrow());
  }

  /** The instance whose bar is nearest to a point in the chart. */
  public Optional<Choice> at(int x, int y) {
    return Optional.of(
            choice.at(
                bars[
                    Math.clamp(
                        (long) (x - area.x - LEFT)
                            * bars.length
                            / Math.max(1, area.width - LEFT - Charts.RIGHT),
                        0,
                        bars.length - 1)]))
        .filter(_ -> area.contains(x, y));
  }

  void paint(Ink ink, long slowTicks) {
    int count = choice.pattern().instances().size();
    double width = (double) count / bars.length;
    Units.Scale unit =
        Units.scale(trace.seconds(Arrays.stream(bars).mapToLong(this::ticks).max().orElse(0)));
    XYSeries usual = new XYSeries("usual");
    XYSeries slow = new XYSeries("slow");
    for (int bar = 0; bar < bars.length; bar++) {
      (ticks(bars[bar]) > slowTicks ? slow : usual)
          .add(0.5 + (bar + 0.5) * width, trace.seconds(ticks(bars[bar])) * unit.perSecond());
    }
    XYSeriesCollection data = new XYSeriesCollection(usual);
    data.addSeries(slow);
    data.setIntervalWidth(Math.min(width, count / 6.0) * 0.8);
    NumberAxis numbers =
        new NumberAxis(bars.length < count ? "Instance (the longest per bar)" : "Instance");
    numbers.setRange(0.5, count + 0.5);
    numbers.setStandardTickUnits(NumberAxis.createIntegerTickUnits(Locale.ROOT));
    NumberAxis times = new NumberAxis(unit.name());
    times.setStandardTickUnits(NumberAxis.createStandardTickUnits(Locale.ROOT));
    XYBarRenderer renderer = new XYBarRenderer();
    renderer.setBarPainter(new StandardXYBarPainter());
    renderer.setShadowVisible(false);
    renderer.setSeriesPaint(0, new Color(0x9DB4D3));
    renderer.setSeriesPaint(1, Ink.ALERT);
    XYPlot plot = new XYPlot(data, numbers, times, renderer);
    AxisSpace space = new AxisSpace();
    space.setLeft(LEFT - Charts.LEFT);
    plot.setFixedRangeAxisSpace(space);
    plot.setAxisOffset(RectangleInsets.ZERO_INSETS);
    plot.setDomainGridlinesVisible(false);
    plot.setRangeGridlinePaint(Ink.RULE);
    choice
        .instance()
        .ifPresent(_ ->
            plot.addDomainMarker(
                new ValueMarker(choice.index() + 1, Ink.TEXT, new BasicStroke(1.5f))));
    Charts.draw(plot, List.of(numbers, times), ink, area);
  }

  private long ticks(int index) {
    return choice.patterns().instances().durationTicks(choice.pattern().instances().getInt(index));
  }
}
