package org.weft.render;

import java.awt.Color;
import java.awt.Rectangle;
import java.util.List;
import org.jfree.chart.ChartRenderingInfo;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.Axis;
import org.jfree.chart.plot.Plot;
import org.jfree.chart.renderer.category.BarRenderer;
import org.jfree.chart.renderer.category.StandardBarPainter;
import org.jfree.chart.title.LegendTitle;
import org.jfree.chart.ui.RectangleEdge;
import org.jfree.chart.ui.RectangleInsets;

/** Draws JFreeChart plots in the house style. */
public final class Charts {
  /** The room beside a plot and its axes. */
  public static final int LEFT = 6;

  public static final int RIGHT = 12;

  private Charts() {}

  public static <B extends BarRenderer> B flat(B bars) {
    bars.setBarPainter(new StandardBarPainter());
    bars.setShadowVisible(false);
    bars.setMaximumBarWidth(0.16);
    return bars;
  }

  /** Returns the area inside the axes. */
  public static Rectangle draw(Plot plot, List<Axis> axes, Ink ink, Rectangle area) {
    ChartRenderingInfo drawn = new ChartRenderingInfo(null);
    chart(plot, axes).draw(ink.g(), area, drawn);
    return drawn.getPlotInfo().getDataArea().getBounds();
  }

  public static void drawWithLegend(Plot plot, List<Axis> axes, Ink ink, Rectangle area) {
    JFreeChart chart = chart(plot, axes);
    LegendTitle legend = new LegendTitle(plot);
    legend.setItemFont(Ink.SMALL);
    legend.setItemPaint(Ink.TEXT);
    legend.setItemLabelPadding(new RectangleInsets(2, 3, 2, 10));
    legend.setMargin(0, 12, 0, 0);
    legend.setPosition(RectangleEdge.BOTTOM);
    chart.addLegend(legend);
    chart.draw(ink.g(), area);
  }

  private static JFreeChart chart(Plot plot, List<Axis> axes) {
    for (Axis axis : axes) {
      axis.setLabelFont(Ink.SMALL);
      axis.setLabelPaint(Ink.MUTED);
      axis.setTickLabelFont(Ink.SMALL);
      axis.setTickLabelPaint(Ink.TEXT);
      axis.setAxisLinePaint(Ink.RULE);
      axis.setTickMarkPaint(Ink.RULE);
    }
    plot.setOutlineVisible(false);
    plot.setInsets(new RectangleInsets(6, LEFT, 0, RIGHT));
    JFreeChart chart = new JFreeChart("", Ink.PLAIN, plot, false);
    chart.getTitle().setVisible(false);
    chart.setBackgroundPaint(Color.WHITE);
    return chart;
  }
}
