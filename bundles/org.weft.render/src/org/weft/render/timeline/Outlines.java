package org.weft.render.timeline;

import it.unimi.dsi.fastutil.ints.Int2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.longs.LongList;
import java.awt.geom.Path2D;
import java.awt.geom.Point2D;
import java.awt.image.BufferedImage;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.weft.analysis.Messages;
import org.weft.analysis.Occurrences;
import org.weft.analysis.RankSet;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.model.Progress;
import org.weft.patterns.Instances;
import org.weft.render.Choice;
import org.weft.render.Ink;

/**
 * Marks where the chosen pattern runs, or else the filter's matches: the rest is veiled, and
 * instances that can be told apart get an outline.
 */
final class Outlines {

  private static final int LEAST_WIDTH_PER_OUTLINE = 14;
  private static final int FEW = 16;
  private static final double VEIL = 0.68;

  private final Geometry geometry;
  private final boolean active;

  /** For each row, the columns in which the pattern runs. */
  private final List<BitSet> covered;

  /** For each instance and each of its rows, its left and right side. */
  private final Int2ObjectMap<SortedMap<Integer, double[]>> spans =
      new Int2ObjectLinkedOpenHashMap<>();

  private final int chosenInstance;

  Outlines(
      Trace trace,
      Geometry geometry,
      Optional<Choice> choice,
      Optional<Occurrences> matches,
      Progress progress) {
    this.geometry = geometry;
    active = choice.isPresent() || matches.isPresent();
    covered = Stream.generate(BitSet::new).limit(active ? geometry.rows() : 0).toList();
    chosenInstance =
        choice.map(chosen -> chosen.instance().orElse(Instances.NONE)).orElse(Instances.NONE);
    choice.ifPresentOrElse(
        chosen -> find(trace, chosen, trace.messages(progress)),
        () -> matches.ifPresent(this::cover));
  }

  /** Past the last of too many matches, nothing is known and so nothing is veiled. */
  private void cover(Occurrences all) {
    LongList bounds = all.bounds();
    for (int i = all.indexAt(geometry.view().endTicks() + 1) - 1; i >= 0; i--) {
      if (bounds.getLong(2 * i + 1) >= geometry.view().startTicks()
          && geometry.shows(all.locations().getInt(i))) {
        covered
            .get(geometry.row(all.locations().getInt(i)))
            .set(column(x(bounds.getLong(2 * i))), column(x(bounds.getLong(2 * i + 1))) + 1);
      }
    }
    if (!all.complete() && all.size() > 0) {
      covered.forEach(row ->
          row.set(column(x(all.scope(all.size() - 1).startTicks())), geometry.plot().width + 8));
    }
  }

  boolean isVeiled(int row, double x) {
    return active && !covered.get(row).get(column(x));
  }

  void veil(BufferedImage image) {
    int[] pixels = Shares.pixels(image);
    double scale = (double) image.getWidth() / geometry.plot().width;
    int kept = (int) (256 * (1 - VEIL));
    for (int y = 0; active && y < image.getHeight(); y++) {
      BitSet own =
          covered.get(
              Math.min(
                  geometry.rows() - 1, (int) ((y + 0.5) * geometry.rows() / image.getHeight())));
      for (int x = 0, at = y * image.getWidth(); x < image.getWidth(); x++, at++) {
        if (!own.get((int) (x / scale))) {
          int ink = ~pixels[at];
          pixels[at] =
              ~((ink & 0xFF00FF) * kept >>> 8 & 0xFF00FF | (ink & 0xFF00) * kept >>> 8 & 0xFF00);
        }
      }
    }
  }

  void paint(Ink ink) {
    if (spans.containsKey(chosenInstance)) {
      ink.stroke(outline(spans.get(chosenInstance)), 2.2, Ink.ACCENT);
    } else if (canBeToldApart()) {
      spans.values().forEach(rows -> ink.stroke(outline(rows), 1.5, Ink.ACCENT));
    }
  }

  /** Many narrow outlines, or many that interlock as a pipeline's do, would hide the rows. */
  private boolean canBeToldApart() {
    double widths =
        spans.values().stream()
            .mapToDouble(rows ->
                rows.values().stream().mapToDouble(span -> span[1]).max().orElse(0)
                    - rows.values().stream().mapToDouble(span -> span[0]).min().orElse(0))
            .sum();
    return spans.size() * LEAST_WIDTH_PER_OUTLINE <= geometry.plot().width
        && (spans.size() <= FEW || widths <= 3 * geometry.plot().width);
  }

  private void find(Trace trace, Choice choice, Messages messages) {
    Scope view = geometry.view();
    // A call that reaches into the view may have its endpoints just outside.
    long reach = view.ticks() / 2;
    Scope near = view.during(view.startTicks() - reach, view.endTicks() + reach);
    boolean few = messages.count(near) <= Choice.MOST_ENDPOINTS;
    IntConsumer add =
        endpoint -> {
          if (geometry.shows(messages.location(endpoint))
              && choice.patterns().isIn(choice.pattern(), endpoint)) {
            double[] span =
                spans
                    .computeIfAbsent(
                        choice.patterns().instances().of(endpoint), _ -> new TreeMap<>())
                    .computeIfAbsent(
                        geometry.row(messages.location(endpoint)),
                        _ -> new double[] {Double.MAX_VALUE, -Double.MAX_VALUE});
            span[0] = Math.min(span[0], x(messages.enterTicks(endpoint)));
            span[1] = Math.max(span[1], x(messages.leaveTicks(endpoint)));
          }
        };
    boolean listable = choice.isListable(messages);
    boolean fillsView =
        listable && choice.scope().overlaps(view) && 2 * choice.scope().ticks() >= view.ticks();
    if (few && !fillsView) {
      messages.forEach(near, add);
    }
    if (listable) {
      choice.forEachEndpoint(messages, add);
    }
    spans
        .values()
        .removeIf(rows ->
            rows.values().stream()
                .allMatch(
                    span -> span[1] < geometry.plot().x || span[0] > geometry.plot().getMaxX()));
    boolean alone =
        spans.containsKey(chosenInstance)
            && spans.size() * LEAST_WIDTH_PER_OUTLINE <= geometry.plot().width
            && few;
    (alone ? List.of(spans.get(chosenInstance)) : spans.values())
        .forEach(rows ->
            rows.forEach(
                (row, span) -> covered.get(row).set(column(span[0]), column(span[1]) + 1)));
    if (!few && !fillsView) {
      coverByTime(trace, choice);
    }
  }

  /**
   * With too many messages to visit, a column counts if the last instance to start by then reaches
   * it.
   */
  private void coverByTime(Trace trace, Choice choice) {
    BitSet columns = new BitSet();
    for (int column = 0; column < geometry.plot().width; column++) {
      int last = choice.indexAt(geometry.ticksAt(geometry.plot().x + column + 1)) - 1;
      columns.set(
          column,
          last >= 0
              && choice.patterns().instances().endTicks(choice.pattern().instances().getInt(last))
                  >= geometry.ticksAt(geometry.plot().x + column));
    }
    RankSet ranks = choice.pattern().ranks();
    IntStream.range(0, geometry.rows())
        .filter(row -> ranks.contains(trace.rank(geometry.location(row))))
        .forEach(row -> covered.get(row).or(columns));
  }

  /** Down the left sides and up the right ones, for each run of neighbouring rows. */
  private Path2D outline(SortedMap<Integer, double[]> rows) {
    Path2D path = new Path2D.Double();
    Deque<Point2D> back = new ArrayDeque<>();
    rows.forEach((row, span) -> {
      if (back.isEmpty()) {
        path.moveTo(span[0], geometry.y(row));
      }
      for (int side = 0; side <= 1; side++) {
        path.lineTo(span[0], geometry.y(row + side));
        back.push(new Point2D.Double(span[1], geometry.y(row + side)));
      }
      double[] below = rows.get(row + 1);
      if (below == null || below[0] > span[1] || below[1] < span[0]) {
        back.forEach(point -> path.lineTo(point.getX(), point.getY()));
        back.clear();
        path.closePath();
      }
    });
    return path;
  }

  private double x(long ticks) {
    return Math.clamp(geometry.x(ticks), geometry.plot().x - 4, geometry.plot().getMaxX() + 4);
  }

  private int column(double x) {
    return Math.max(0, (int) (x - geometry.plot().x));
  }
}
