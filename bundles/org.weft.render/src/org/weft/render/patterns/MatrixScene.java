package org.weft.render.patterns;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.awt.Rectangle;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.stream.IntStream;
import org.weft.analysis.Messages;
import org.weft.analysis.RankSet;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.model.Progress;
import org.weft.model.Units;
import org.weft.patterns.Matrix;
import org.weft.patterns.MessageSizes;
import org.weft.patterns.Pattern;
import org.weft.render.Ink;
import org.weft.render.Metric;
import org.weft.render.Scene;

/** The communication matrix. Where a rank would be too thin to see, a cell sums several. */
public final class MatrixScene implements Scene {
  private static final int LEFT = 58;
  private static final int TOP = 38;
  private static final int RIGHT = 16;
  private static final int LEGEND = 50;
  private static final int MOST_CELLS = 128;
  private static final int LARGEST_CELL = 56;

  /** The ranks that are shown: equally many senders and receivers. */
  public record Window(int firstSender, int firstReceiver, int ranks) {
    public static Window all(Trace trace) {
      return new Window(0, 0, trace.ranks());
    }
  }

  private final Trace trace;
  private final String title;
  private final Metric metric;
  private final boolean hasSizes;
  private final Window window;
  private final int perCell;
  private final int cells;
  private final Int2ObjectMap<Matrix.Pair> sums = new Int2ObjectOpenHashMap<>();

  public MatrixScene(
      Trace trace,
      Scope scope,
      Optional<Pattern> pattern,
      Metric metric,
      Window window,
      Progress progress) {
    this.trace = trace;
    hasSizes = MessageSizes.areKnown(trace, progress);
    this.metric = metric == Metric.BYTES && !hasSizes ? Metric.COUNT : metric;
    this.window = window;
    title = Matrix.title(trace, scope, pattern);
    perCell = Math.ceilDiv(window.ranks, MOST_CELLS);
    cells = Math.ceilDiv(window.ranks, perCell);
    Messages messages = trace.messages(progress);
    RankSet senders =
        RankSet.of(
            IntStream.range(window.firstSender, window.firstSender + window.ranks)
                .filter(scope.ranks()::contains)
                .toArray());
    Matrix.forEachPair(
        trace,
        new Scope(scope.startTicks(), scope.endTicks(), senders),
        pattern,
        progress,
        pair -> {
          int to = pair.to() - window.firstReceiver;
          if (to >= 0 && to < window.ranks) {
            sums.merge(
                (pair.from() - window.firstSender) / perCell * cells + to / perCell,
                pair,
                (a, b) ->
                    new Matrix.Pair(
                        a.from(),
                        a.to(),
                        a.count() + b.count(),
                        a.bytes() + b.bytes(),
                        a.ticks() + b.ticks(),
                        messages.travelTicks(b.slowest()) > messages.travelTicks(a.slowest())
                            ? b.slowest()
                            : a.slowest()));
          }
        });
  }

  @Override
  public String title() {
    return title;
  }

  @Override
  public int width() {
    return Math.max(560, LEFT + RIGHT + Math.min(768, LARGEST_CELL * cells));
  }

  @Override
  public int height(int width) {
    return TOP + plot(width, Integer.MAX_VALUE).height + LEGEND;
  }

  /** The messages of the cell at a point, if it has any. */
  public Optional<Matrix.Pair> pairAt(int x, int y, int width, int height) {
    Rectangle plot = plot(width, height);
    return plot.contains(x, y)
        ? Optional.ofNullable(
            sums.get(
                (y - plot.y) * cells / plot.height * cells + (x - plot.x) * cells / plot.width))
        : Optional.empty();
  }

  /** The window with fewer or more ranks, and with the same at a point. */
  public Window zoomed(double factor, int x, int y, int width, int height) {
    Rectangle plot = plot(width, height);
    int ranks = (int) Math.min(trace.ranks(), Math.max(8, Math.round(window.ranks * factor)));
    double change = (double) (window.ranks - ranks) / plot.width;
    return new Window(
        Math.clamp(
            window.firstSender + Math.round(change * (y - plot.y)), 0, trace.ranks() - ranks),
        Math.clamp(
            window.firstReceiver + Math.round(change * (x - plot.x)), 0, trace.ranks() - ranks),
        ranks);
  }

  public String describe(Matrix.Pair pair) {
    return "From "
        + ranks(pair.from(), window.firstSender)
        + " to "
        + ranks(pair.to(), window.firstReceiver)
        + "\n"
        + MessageSizes.formatTraffic(pair.count(), pair.bytes(), hasSizes)
        + (trace.store().timed()
            ? ", " + Units.seconds(trace.seconds(pair.ticks())) + " under way"
            : "");
  }

  @Override
  public void paint(Ink ink, int width, int height) {
    Rectangle plot = plot(width, height);
    if (sums.isEmpty() || plot.width < 40) {
      ink.notice(
          sums.isEmpty()
              ? "No point-to-point message is sent in this part of the run."
              : "There is no room for the matrix.",
          width,
          height);
      return;
    }
    LongSummaryStatistics range = sums.values().stream().mapToLong(this::value).summaryStatistics();
    // At least a factor of ten, so that nearly equal pairs look alike.
    long lowest = Math.min(range.getMin(), range.getMax() / 10);
    double least = Math.log1p(lowest);
    double span = Math.log1p(range.getMax()) - least;
    double size = (double) plot.width / cells;
    ink.fill(plot, Ink.PANEL);
    sums.int2ObjectEntrySet()
        .forEach(entry -> {
          double heat =
              span == 0 ? 0.6 : 0.25 + 0.75 * (Math.log1p(value(entry.getValue())) - least) / span;
          double gap = size >= 8 ? 0.5 : 0;
          ink.fill(
              plot.x + entry.getIntKey() % cells * size + gap,
              plot.y + Math.floorDiv(entry.getIntKey(), cells) * size + gap,
              size - 2 * gap,
              size - 2 * gap,
              Ink.heat(heat));
        });
    axes(ink, plot);
    Rectangle bar = new Rectangle(plot.x, plot.y + plot.height + 10, Math.max(220, plot.width), 9);
    ink.heatBar(bar, span == 0 ? 0.6 : 0.25, span == 0 ? 0.6 : 1);
    ink.text(text(lowest), bar.x, bar.y + 18, Ink.Align.LEFT, Ink.SMALL, Ink.TEXT);
    ink.text(text(range.getMax()), bar.getMaxX(), bar.y + 18, Ink.Align.RIGHT, Ink.SMALL, Ink.TEXT);
    ink.text(
        (metric == Metric.TIME ? "Time under way" : metric.title())
            + (perCell > 1 ? " per " + perCell + "×" + perCell + " ranks" : "")
            + ", log scale",
        bar.getCenterX(),
        bar.y + 32,
        Ink.Align.CENTRE,
        Ink.SMALL,
        Ink.MUTED);
  }

  private void axes(Ink ink, Rectangle plot) {
    double perRank = (double) plot.width / (cells * perCell);
    int step =
        Integer.highestOneBit(
            Math.max(
                1,
                (int)
                    (2 * (10 + Ink.width(Integer.toString(trace.ranks()), Ink.SMALL)) / perRank)));
    for (int i = 0; i < window.ranks; i++) {
      if ((window.firstReceiver + i) % step == 0) {
        ink.text(
            Integer.toString(window.firstReceiver + i),
            plot.x + (i + 0.5) * perRank,
            plot.y - 9,
            Ink.Align.CENTRE,
            Ink.SMALL,
            Ink.TEXT);
      }
      if ((window.firstSender + i) % step == 0) {
        ink.text(
            Integer.toString(window.firstSender + i),
            plot.x - 5,
            plot.y + (i + 0.5) * perRank,
            Ink.Align.RIGHT,
            Ink.SMALL,
            Ink.TEXT);
      }
    }
    ink.text("Receiver", plot.getCenterX(), 12, Ink.Align.CENTRE, Ink.SMALL, Ink.MUTED);
    ink.within(
        new Rectangle(0, plot.y, plot.x, plot.height),
        true,
        side -> {
          side.g().rotate(-Math.PI / 2);
          side.text("Sender", -plot.height / 2.0, 11, Ink.Align.CENTRE, Ink.SMALL, Ink.MUTED);
        });
  }

  private Rectangle plot(int width, int height) {
    int side =
        Math.max(
            1,
            Math.min(LARGEST_CELL * cells, Math.min(width - LEFT - RIGHT, height - TOP - LEGEND)));
    side -= side >= 4 * cells ? side % cells : 0;
    return new Rectangle(LEFT, TOP, side, side);
  }

  private String ranks(int rank, int first) {
    int start = rank - (rank - first) % perCell;
    return perCell == 1
        ? "rank " + rank
        : "ranks " + RankSet.range(start, Math.min(first + window.ranks, start + perCell));
  }

  private long value(Matrix.Pair pair) {
    return metric == Metric.COUNT
        ? pair.count()
        : metric == Metric.TIME ? pair.ticks() : pair.bytes();
  }

  private String text(long value) {
    return metric == Metric.COUNT
        ? Units.count(value)
        : metric == Metric.TIME ? Units.seconds(trace.seconds(value)) : Units.bytes(value);
  }
}
