package org.weft.render;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Rectangle;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jfree.chart.axis.CategoryAxis;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.renderer.category.CategoryItemRenderer;
import org.jfree.chart.renderer.category.LineAndShapeRenderer;
import org.jfree.chart.renderer.category.StackedBarRenderer;
import org.jfree.data.category.DefaultCategoryDataset;
import org.weft.diagnosis.overheads.Overhead;
import org.weft.experiments.Comparison;
import org.weft.experiments.Summary;
import org.weft.model.Category;
import org.weft.model.Units;

/**
 * A comparison on one page: the table of efficiencies, and charts of speed-up, efficiency and
 * overheads.
 *
 * @param region if given, the charts show only the time inside it
 */
public record ScalingSheet(Comparison comparison, Optional<String> region) implements Scene {
  private static final int ROW = 20;
  private static final int HEADING = 26;
  private static final int WIDEST_CELL = 96;
  private static final int NAMES = 200;
  private static final int CHARTS = 330;
  private static final int[] CLASS_COLOURS = {
    0x5B9BD5, 0x9B7BCB, 0xA9855B, 0xE2707E, 0x62C2C9, 0xF2B15C, 0x4A4F57, 0xA3ACB9, 0xE8D86B
  };

  private record Factor(int depth, String name, ToDoubleFunction<Comparison.Scaled> value) {}

  private static final List<Factor> FACTORS =
      List.of(
          new Factor(0, "Global efficiency", Comparison.Scaled::global),
          new Factor(1, "Parallel efficiency", own -> own.run().efficiency().parallel()),
          new Factor(2, "Threads", scaled -> scaled.run().efficiency().getThreadEfficiency()),
          new Factor(2, "Load balance", own -> own.run().efficiency().loadBalance()),
          new Factor(2, "Communication", own -> own.run().efficiency().communication()),
          new Factor(3, "Serialisation", own -> own.run().efficiency().serialisation()),
          new Factor(3, "Transfer", own -> own.run().efficiency().transfer()),
          new Factor(1, "Computation scalability", Comparison.Scaled::computation),
          new Factor(2, "Instructions", Comparison.Scaled::instructions),
          new Factor(2, "IPC", Comparison.Scaled::ipc),
          new Factor(2, "Frequency", Comparison.Scaled::frequency));

  @Override
  public String title() {
    return comparison.title() + region.map(name -> ", with the charts for " + name).orElse("");
  }

  /** This sheet under the names of its runs. */
  public Page page() {
    return new Page(
        comparison.runs().stream().map(Summary::name).collect(Collectors.joining(", ")),
        List.of(),
        this);
  }

  @Override
  public int width() {
    return 1200;
  }

  @Override
  public int height(int width) {
    return tableHeight() + CHARTS;
  }

  @Override
  public void paint(Ink ink, int width, int height) {
    List<Comparison.Scaled> runs = comparison.scaled(region);
    int split =
        Math.min(width * 11 / 20, NAMES + WIDEST_CELL * Math.max(4, comparison.runs().size())) + 24;
    int top = tableHeight();
    table(ink, split - 24);
    chart(
        ink,
        new Rectangle(split, 0, width - split, top),
        "Speed-up",
        "Times the first run",
        runs,
        List.of(
            new Factor(0, "Measured", Comparison.Scaled::speedup),
            new Factor(0, "Ideal", Comparison.Scaled::idealSpeedup)),
        false);
    if (height - top < 140) {
      return;
    }
    List<Factor> shares =
        new ArrayList<>(List.of(new Factor(-1, "Needed work", Comparison.Scaled::neededSeconds)));
    Stream.of(Overhead.values())
        .filter(overhead ->
            runs.stream()
                .anyMatch(own -> Math.abs(own.seconds(overhead)) > 1e-3 * own.part().seconds()))
        .forEach(overhead ->
            shares.add(
                new Factor(overhead.ordinal(), overhead.title(), own -> own.seconds(overhead))));
    chart(
        ink,
        new Rectangle(0, top, split - 12, height - top),
        "Where the time goes",
        "Seconds, all threads",
        runs,
        shares,
        true);
    List<Factor> efficiencies =
        region.isPresent()
            ? List.of(new Factor(0, "Efficiency", Comparison.Scaled::efficiency), FACTORS.get(7))
            : Stream.of(0, 3, 4, 7).map(FACTORS::get).toList();
    chart(
        ink,
        new Rectangle(split, top, width - split, height - top),
        "Efficiency",
        "Percent",
        runs,
        efficiencies.stream()
            .map(factor -> new Factor(0, factor.name, own -> 100 * factor.value.applyAsDouble(own)))
            .toList(),
        false);
  }

  private List<Factor> factors() {
    List<Comparison.Scaled> runs = comparison.scaled(Optional.empty());
    return FACTORS.stream()
        .filter(factor -> runs.stream().mapToDouble(factor.value).allMatch(Double::isFinite))
        .filter(factor ->
            factor != FACTORS.get(2)
                || runs.stream().anyMatch(scaled -> scaled.run().efficiency().isHybrid()))
        .toList();
  }

  private int tableHeight() {
    return Math.max(260, HEADING + ROW * (factors().size() + 3) + 10);
  }

  private String label(Comparison.Scaled own) {
    return comparison.isScaling()
        ? Units.count(own.run().ranks())
        : own.number() + ": " + Ink.printable(own.run().name());
  }

  private void table(Ink ink, int right) {
    List<Comparison.Scaled> runs = comparison.scaled(Optional.empty());
    List<Factor> factors = factors();
    double cell = (double) (right - NAMES) / Math.max(1, runs.size());
    ink.text("Efficiencies, in percent", 12, 14, Ink.Align.LEFT, Ink.BOLD, Ink.TEXT);
    List<String> heads = List.of(comparison.isScaling() ? "Ranks" : "Run", "Time", "Speed-up");
    for (int row = 0; row < heads.size() + factors.size(); row++) {
      Factor factor = factors.get(Math.max(0, row - heads.size()));
      double y = HEADING + (row + 0.5) * ROW;
      ink.text(
          row < heads.size() ? heads.get(row) : factor.name,
          12 + 14 * factor.depth,
          y,
          Ink.Align.LEFT,
          Ink.PLAIN,
          Ink.TEXT);
      for (int column = 0; column < runs.size(); column++) {
        Comparison.Scaled own = runs.get(column);
        double value = factor.value.applyAsDouble(own);
        if (row >= heads.size()) {
          ink.fill(NAMES + column * cell, HEADING + row * ROW, cell - 1, ROW - 1, grade(value));
        }
        String text =
            row == 0
                ? label(own)
                : row == 1
                    ? Units.seconds(own.run().efficiency().seconds())
                    : String.format(
                        Locale.ROOT,
                        row == 2 ? "%.2f" : "%.1f",
                        row == 2 ? own.speedup() : 100 * value);
        ink.text(
            Ink.fit(text, Ink.BOLD, cell - 4),
            NAMES + (column + 0.5) * cell,
            y,
            Ink.Align.CENTRE,
            row == 0 ? Ink.BOLD : Ink.PLAIN,
            Ink.TEXT);
      }
    }
  }

  /** From orange below 50% to blue at 100%, which colour-blind readers tell apart too. */
  private static Color grade(double value) {
    Color middle = new Color(0xFFF6DC);
    return value >= 0.8
        ? Ink.mix(middle, new Color(0x9CC7EA), Math.min(1, (value - 0.8) / 0.2))
        : Ink.mix(middle, new Color(0xF08A5D), Math.min(1, (0.8 - value) / 0.3));
  }

  /** Stacked bars take their colours from the series' depths, which are ordinals of overheads. */
  private void chart(
      Ink ink,
      Rectangle area,
      String title,
      String unit,
      List<Comparison.Scaled> runs,
      List<Factor> series,
      boolean stacked) {
    DefaultCategoryDataset data = new DefaultCategoryDataset();
    series.forEach(factor ->
        runs.forEach(own ->
            data.addValue(
                Double.isFinite(factor.value.applyAsDouble(own))
                    ? Double.valueOf(factor.value.applyAsDouble(own))
                    : null,
                factor.name,
                label(own))));
    CategoryItemRenderer renderer =
        stacked
            ? Charts.flat(new StackedBarRenderer())
            : new LineAndShapeRenderer(comparison.isScaling(), true);
    for (int i = 0; i < series.size(); i++) {
      int depth = series.get(i).depth;
      renderer.setSeriesPaint(
          i,
          !stacked
              ? Ink.series(i)
              : depth < 0 ? Ink.colour(Category.APPLICATION) : new Color(CLASS_COLOURS[depth]));
      renderer.setSeriesStroke(
          i, series.get(i).name.equals("Ideal") ? Ink.DASHED : new BasicStroke(1.8f));
    }
    CategoryAxis names = new CategoryAxis(comparison.isScaling() ? "Ranks" : "Run");
    NumberAxis values = new NumberAxis(unit);
    values.setStandardTickUnits(NumberAxis.createStandardTickUnits(Locale.ROOT));
    CategoryPlot plot = new CategoryPlot(data, names, values, renderer);
    plot.setRangeGridlinePaint(Ink.RULE);
    ink.text(title, area.x + 12, area.y + 14, Ink.Align.LEFT, Ink.BOLD, Ink.TEXT);
    Charts.drawWithLegend(
        plot,
        List.of(names, values),
        ink,
        new Rectangle(area.x, area.y + HEADING - 4, area.width, area.height - HEADING));
  }
}
