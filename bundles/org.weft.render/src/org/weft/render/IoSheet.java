package org.weft.render;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Rectangle;
import java.awt.geom.Path2D;
import java.awt.geom.Rectangle2D;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jfree.chart.axis.CategoryAxis;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.category.BarRenderer;
import org.jfree.chart.renderer.xy.XYStepRenderer;
import org.jfree.data.Range;
import org.jfree.data.category.DefaultCategoryDataset;
import org.jfree.data.xy.XYSeries;
import org.jfree.data.xy.XYSeriesCollection;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.diagnosis.io.Accesses;
import org.weft.diagnosis.io.FileAnalysis;
import org.weft.model.Category;
import org.weft.model.Progress;
import org.weft.model.Units;

/**
 * For each of the busiest files: offsets against time, bandwidth over time, and the sizes of
 * requests.
 */
public record IoSheet(Trace trace, Scope scope, Accesses accesses, List<Integer> files)
    implements Scene {
  private static final int MOST_FILES = 4;
  private static final int ROW = 230;
  private static final int LEAST_ROW = 150;
  private static final int HEADING = 22;
  private static final int COLUMNS = 200;
  private static final int LEVELS = 80;
  private static final int BARS = 50;

  public static IoSheet of(Trace trace, Scope scope, Progress progress) {
    Accesses all = Accesses.of(trace, progress);
    return new IoSheet(
        trace, scope, all, all.files(all.in(scope)).stream().limit(MOST_FILES).sorted().toList());
  }

  public static Color colour(boolean writes) {
    return writes ? Ink.series(5) : Ink.series(0);
  }

  @Override
  public String title() {
    return "File I/O, " + scope.describe(trace);
  }

  @Override
  public int height(int width) {
    return Math.max(80, ROW * files.size());
  }

  /** The part of the run that is drawn at a height. */
  public Optional<Scope> placeAt(int y, int height) {
    return files.stream()
        .limit(rows(height))
        .skip(Math.max(0, y) * rows(height) / height)
        .findFirst()
        .map(this::span);
  }

  @Override
  public void paint(Ink ink, int width, int height) {
    if (files.isEmpty()) {
      ink.notice("No file is read or written here.", width, height);
    }
    for (int i = 0; i < Math.min(files.size(), rows(height)); i++) {
      int file = files.get(i);
      int top = i * height / rows(height) + HEADING;
      boolean below = of(file).anyMatch(access -> !accesses.isMpi(access));
      Supplier<IntStream> layer = () -> of(file).filter(access -> accesses.isMpi(access) != below);
      ink.text(
          Ink.fit(
              accesses.name(file)
                  + (below
                      ? ", in the system's calls"
                      : ", in calls of MPI-IO; the system's were not recorded"),
              Ink.BOLD,
              width - 24),
          12,
          top - 10,
          Ink.Align.LEFT,
          Ink.BOLD,
          Ink.TEXT);
      IntFunction<Rectangle> cell =
          column ->
              new Rectangle(column * width / 3, top, width / 3, height / rows(height) - HEADING);
      offsets(ink, cell.apply(0), span(file), layer);
      bandwidth(ink, cell.apply(1), span(file), layer.get());
      sizes(ink, cell.apply(2), file);
    }
  }

  private int rows(int height) {
    return Math.clamp(height / LEAST_ROW, 1, Math.max(1, files.size()));
  }

  private IntStream of(int file) {
    return accesses.in(scope).filter(access -> accesses.file(access) == file);
  }

  private Scope span(int file) {
    long start = of(file).mapToLong(accesses::startTicks).min().orElse(0);
    return scope.during(
        start, Math.max(start + 1, of(file).mapToLong(accesses::endTicks).max().orElse(0)));
  }

  private static int bin(Scope span, long ticks, int bins) {
    return (int) Math.min(bins - 1, (double) (ticks - span.startTicks()) * bins / span.ticks());
  }

  private void offsets(Ink ink, Rectangle area, Scope span, Supplier<IntStream> layer) {
    Supplier<IntStream> placed = () -> layer.get().filter(access -> accesses.offset(access) >= 0);
    long size =
        placed
            .get()
            .mapToLong(access -> accesses.offset(access) + accesses.bytes(access))
            .max()
            .orElse(0);
    if (size <= 0) {
      ink.within(
          area,
          true,
          inner -> inner.notice("The offsets were not recorded.", area.width, area.height));
      return;
    }
    BitSet[] cells = {new BitSet(), new BitSet()};
    IntConsumer mark =
        access ->
            IntStream.rangeClosed(
                    bin(span, accesses.startTicks(access), COLUMNS),
                    bin(span, accesses.endTicks(access), COLUMNS))
                .forEach(column ->
                    cells[accesses.writes(access) ? 1 : 0].set(
                        column * LEVELS
                            + (int)
                                Math.min(
                                    LEVELS - 1, (double) accesses.offset(access) * LEVELS / size),
                        column * LEVELS
                            + 1
                            + (int)
                                Math.min(
                                    LEVELS - 1,
                                    (double) (accesses.offset(access) + accesses.bytes(access))
                                        * LEVELS
                                        / size)));
    placed.get().forEach(mark);
    int power = Math.clamp((long) Math.log10(size) / 3, 0, 4);
    NumberAxis offsets =
        new NumberAxis("Offset (" + List.of("B", "kB", "MB", "GB", "TB").get(power) + ")");
    offsets.setRange(0, size / Math.pow(1000, power));
    XYPlot plot = plot(span, offsets);
    Rectangle data = Charts.draw(plot, List.of(plot.getDomainAxis(), offsets), ink, area);
    for (int writes = 0; writes <= 1; writes++) {
      Path2D blocks = new Path2D.Double();
      for (int cell = cells[writes].nextSetBit(0), end;
          cell >= 0;
          cell = cells[writes].nextSetBit(end)) {
        end = Math.min(cells[writes].nextClearBit(cell), cell - cell % LEVELS + LEVELS);
        blocks.append(
            new Rectangle2D.Double(
                data.x + (double) Math.floorDiv(cell, LEVELS) * data.width / COLUMNS,
                data.getMaxY() - (cell % LEVELS + end - cell) * (double) data.height / LEVELS,
                (double) data.width / COLUMNS,
                (end - cell) * (double) data.height / LEVELS),
            false);
      }
      ink.fill(blocks, colour(writes == 1));
    }
  }

  private void bandwidth(Ink ink, Rectangle area, Scope span, IntStream layer) {
    double[][] bytes = new double[2][BARS];
    layer.forEach(access -> {
      int first = bin(span, accesses.startTicks(access), BARS);
      int last = bin(span, accesses.endTicks(access), BARS);
      IntStream.rangeClosed(first, last)
          .forEach(bar ->
              bytes[accesses.writes(access) ? 1 : 0][bar] +=
                  accesses.bytes(access) / (last - first + 1.0));
    });
    XYPlot plot = plot(span, new NumberAxis("MB/s"));
    Range times = plot.getDomainAxis().getRange();
    XYSeriesCollection data = new XYSeriesCollection();
    XYStepRenderer steps = new XYStepRenderer();
    for (int writes = 0; writes <= 1; writes++) {
      XYSeries series = new XYSeries(writes == 1 ? "Written" : "Read");
      for (int bar = 0; bar <= BARS; bar++) {
        series.add(
            times.getLowerBound() + bar * times.getLength() / BARS,
            bytes[writes][Math.min(bar, BARS - 1)] / 1e6 / trace.seconds(span.ticks()) * BARS);
      }
      data.addSeries(series);
      steps.setSeriesPaint(writes, colour(writes == 1));
      steps.setSeriesStroke(writes, new BasicStroke(1.5f));
    }
    plot.setDataset(data);
    plot.setRenderer(steps);
    Charts.drawWithLegend(plot, List.of(plot.getDomainAxis(), plot.getRangeAxis()), ink, area);
  }

  private void sizes(Ink ink, Rectangle area, int file) {
    DefaultCategoryDataset data = new DefaultCategoryDataset();
    for (FileAnalysis.Size size : FileAnalysis.sizes(accesses, of(file))) {
      data.addValue(size.mpiCalls(), "MPI-IO", Units.bytes(size.belowBytes()));
      data.addValue(size.systemCalls(), "System", Units.bytes(size.belowBytes()));
    }
    BarRenderer bars = Charts.flat(new BarRenderer());
    bars.setSeriesPaint(0, Ink.colour(Category.IO));
    bars.setSeriesPaint(1, Ink.colour(Category.TRACER));
    bars.setMinimumBarLength(0);
    NumberAxis counts = new NumberAxis("Requests");
    counts.setStandardTickUnits(NumberAxis.createIntegerTickUnits(Locale.ROOT));
    CategoryPlot plot = new CategoryPlot(data, new CategoryAxis("Smaller than"), counts, bars);
    plot.setRangeGridlinePaint(Ink.RULE);
    Charts.drawWithLegend(plot, List.of(plot.getDomainAxis(), counts), ink, area);
  }

  private XYPlot plot(Scope span, NumberAxis values) {
    Units.Scale unit = Units.scale(trace.seconds(span.endTicks()));
    NumberAxis times = new NumberAxis("Time (" + unit.name() + ")");
    times.setRange(
        trace.seconds(span.startTicks()) * unit.perSecond(),
        trace.seconds(span.endTicks()) * unit.perSecond());
    Stream.of(times, values)
        .forEach(
            axis -> axis.setStandardTickUnits(NumberAxis.createStandardTickUnits(Locale.ROOT)));
    XYPlot plot = new XYPlot(new XYSeriesCollection(), times, values, new XYStepRenderer());
    plot.setDomainGridlinesVisible(false);
    plot.setRangeGridlinePaint(Ink.RULE);
    return plot;
  }
}
