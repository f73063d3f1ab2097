package org.weft.render;

import java.awt.Color;
import java.awt.Paint;
import java.awt.Rectangle;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jfree.chart.axis.CategoryAxis;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.labels.ItemLabelAnchor;
import org.jfree.chart.labels.ItemLabelPosition;
import org.jfree.chart.labels.StandardCategoryItemLabelGenerator;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.plot.PlotOrientation;
import org.jfree.chart.renderer.category.BarRenderer;
import org.jfree.chart.renderer.category.StandardBarPainter;
import org.jfree.chart.ui.TextAnchor;
import org.jfree.data.category.CategoryDataset;
import org.jfree.data.category.DefaultCategoryDataset;
import org.jspecify.annotations.Nullable;
import org.weft.analysis.Table;
import org.weft.diagnosis.Profile;
import org.weft.model.Units;

/** The regions with the most exclusive time, as bars in their category's colour. */
public record ProfileChart(Table<Profile.Row> profile) implements Scene {
  private static final int ROW = 22;
  private static final int MARGINS = 50;
  private static final int MOST_EXPORTED = 20;

  @Override
  public String title() {
    return profile.title();
  }

  @Override
  public int height(int width) {
    return MARGINS + ROW * Math.clamp(profile.rows().size(), 2, MOST_EXPORTED);
  }

  /** The region whose bar is at a height. */
  public Optional<Profile.Row> rowAt(int y, int height) {
    return shown(height).stream()
        .skip(Math.max(0, y - MARGINS + 6) / ROW)
        .findFirst()
        .filter(_ -> y >= MARGINS - 6);
  }

  @Override
  public void paint(Ink ink, int width, int height) {
    List<Profile.Row> rows = shown(height);
    if (rows.isEmpty()) {
      ink.notice("No region is open in this part of the run.", width, height);
      return;
    }
    double most = rows.getFirst().exclusiveSeconds();
    Units.Scale unit = Units.scale(most);
    DefaultCategoryDataset data = new DefaultCategoryDataset();
    rows.forEach(row ->
        data.addValue(
            row.exclusiveSeconds() * unit.perSecond(),
            "time",
            new Name(row.name(), Ink.fit(Ink.printable(row.name()), Ink.SMALL, 0.36 * width))));
    CategoryAxis names = new CategoryAxis();
    names.setMaximumCategoryLabelWidthRatio(0.5f);
    names.setLowerMargin(0.01);
    names.setUpperMargin(0.01);
    NumberAxis times = new NumberAxis("Exclusive time over all ranks (" + unit.name() + ")");
    times.setUpperMargin(150.0 / Math.max(150, 0.6 * width - 110));
    CategoryPlot plot = new CategoryPlot(data, names, times, new Bars(rows));
    plot.setOrientation(PlotOrientation.HORIZONTAL);
    plot.setRangeGridlinePaint(Ink.RULE);
    Charts.draw(
        plot,
        List.of(names, times),
        ink,
        new Rectangle(width, Math.min(height, MARGINS + ROW * rows.size())));
  }

  private List<Profile.Row> shown(int height) {
    return profile.rows().stream()
        .filter(row -> row.exclusiveSeconds() > 0)
        .limit(Math.max(1, (height - MARGINS) / ROW))
        .toList();
  }

  /** A key that stays distinct when two long names are shortened alike. */
  private record Name(String full, String shown) implements Comparable<Name> {
    @Override
    public int compareTo(@Nullable Name other) {
      return full.compareTo(Objects.requireNonNull(other).full);
    }

    @Override
    public String toString() {
      return shown;
    }
  }

  private static final class Bars extends BarRenderer {
    private static final long serialVersionUID = 1;

    private final Color[] colours;

    Bars(List<Profile.Row> rows) {
      colours = rows.stream().map(row -> Ink.colour(row.category())).toArray(Color[]::new);
      setBarPainter(new StandardBarPainter());
      setShadowVisible(false);
      setDefaultItemLabelGenerator(
          new Labels(
              rows.stream()
                  .map(row ->
                      Units.seconds(row.exclusiveSeconds()) + "  " + Units.percent(row.share()))
                  .toArray(String[]::new)));
      setDefaultItemLabelsVisible(true);
      setDefaultItemLabelFont(Ink.SMALL);
      setDefaultItemLabelPaint(Ink.MUTED);
      setDefaultPositiveItemLabelPosition(
          new ItemLabelPosition(ItemLabelAnchor.OUTSIDE3, TextAnchor.CENTER_LEFT));
    }

    @Override
    public Paint getItemPaint(int series, int item) {
      return colours[item];
    }
  }

  private static final class Labels extends StandardCategoryItemLabelGenerator {
    private static final long serialVersionUID = 1;

    private final String[] texts;

    Labels(String[] texts) {
      this.texts = texts;
    }

    @Override
    public String generateLabel(@Nullable CategoryDataset data, int series, int item) {
      return texts[item];
    }
  }
}
