package org.weft.render.patterns;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.TreeMultimap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.awt.Color;
import java.awt.Rectangle;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Line2D;
import java.awt.geom.Path2D;
import java.awt.geom.Point2D;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.weft.model.Units;
import org.weft.patterns.Exchange;
import org.weft.patterns.Pattern;
import org.weft.patterns.Shape;
import org.weft.render.Ink;

/** The shape of a pattern's first instance: as a grid, as a tree or as a ring. */
final class Diagram {
  /** More ranks or arrows than this would be a blot, so only some are drawn. */
  private static final int MOST_RANKS = 64;

  private static final int MOST_ARROWS = 100;
  private static final int WIDEST_GRID = 8;

  private final Pattern pattern;
  private final Exchange exchange;

  /** The ranks that are drawn, each at a place within the unit square. */
  private final Map<Integer, Point2D> places = new TreeMap<>();

  private final Set<List<Integer>> arrows = new LinkedHashSet<>();
  private IntUnaryOperator worldRank;
  private int ranks;

  private Diagram(Pattern pattern) {
    this.pattern = pattern;
    exchange = pattern.example();
    worldRank = pattern::worldRank;
    ranks = exchange.ranks();
    Shape shape = pattern.shape();
    if (shape.kind().equals("transpose")) {
      transpose(shape.grid().getFirst());
      return;
    }
    exchange
        .sends()
        .filter(send -> exchange.peer(send) != exchange.rank(send))
        .forEach(send -> arrows.add(List.of(exchange.rank(send), exchange.peer(send))));
    if (!shape.cells().isEmpty() && shape.grid().size() > 1) {
      grid(shape.grid(), shape.cells());
    } else if (shape.root() != Shape.NO_ROOT && !shape.kind().equals("pipeline")) {
      tree(shape.root());
    } else {
      int shown = Math.min(MOST_RANKS / 2, ranks);
      IntStream.range(0, shown)
          .forEach(rank ->
              places.put(
                  rank,
                  new Point2D.Double(
                      0.5 + Math.sin(2 * Math.PI * rank / shown) / 2,
                      0.5 - Math.cos(2 * Math.PI * rank / shown) / 2)));
    }
  }

  static void paint(Ink ink, Pattern pattern, Rectangle area) {
    new Diagram(pattern).paint(ink, area);
  }

  private void paint(Ink ink, Rectangle area) {
    int caption = places.size() < ranks ? 13 : 0;
    double side = Math.min(area.width, area.height - caption) - 20;
    double wide =
        pattern.shape().root() != Shape.NO_ROOT && pattern.shape().grid().isEmpty()
            ? area.width - 20
            : side;
    places.replaceAll((_, place) ->
        new Point2D.Double(
            area.getCenterX() + (place.getX() - 0.5) * wide, area.y + 10 + place.getY() * side));
    double nearest =
        places.values().stream()
            .flatMapToDouble(
                a -> places.values().stream().filter(b -> !b.equals(a)).mapToDouble(a::distance))
            .min()
            .orElse(side);
    double radius = Math.clamp(nearest * 0.4, 1.5, 8.5);
    radius = radius < 6.5 ? Math.min(radius, 3.5) : radius;
    arrows.removeIf(arrow -> !places.keySet().containsAll(arrow));
    Color colour = Ink.faded(Ink.TEXT, arrows.size() > MOST_ARROWS ? 0.25 : 0.7);
    Path2D heads = new Path2D.Double();
    for (List<Integer> arrow : arrows) {
      Point2D from = Objects.requireNonNull(places.get(arrow.getFirst()));
      Point2D to = Objects.requireNonNull(places.get(arrow.getLast()));
      boolean both = arrows.contains(arrow.reversed());
      if (!both || arrow.getFirst() < arrow.getLast()) {
        ink.stroke(new Line2D.Double(from, to), 0.8, colour);
      }
      double back = radius / Math.max(1, from.distance(to));
      if (!both && arrows.size() <= MOST_ARROWS) {
        Ink.arrowhead(
            heads,
            from,
            new Point2D.Double(
                to.getX() + (from.getX() - to.getX()) * back,
                to.getY() + (from.getY() - to.getY()) * back),
            5);
      }
    }
    ink.fill(heads, Ink.TEXT);
    for (Map.Entry<Integer, Point2D> entry : places.entrySet()) {
      Point2D at = entry.getValue();
      boolean root = entry.getKey() == pattern.shape().root();
      String label = Integer.toString(worldRank.applyAsInt(entry.getKey()));
      Ellipse2D dot =
          new Ellipse2D.Double(at.getX() - radius, at.getY() - radius, 2 * radius, 2 * radius);
      ink.fill(dot, root ? Ink.ACCENT : new Color(0xDCE8F8));
      ink.stroke(dot, 0.8, Ink.ACCENT);
      if (radius >= 6.5 && label.length() < 3) {
        ink.text(
            label,
            at.getX(),
            at.getY(),
            Ink.Align.CENTRE,
            Ink.PLAIN.deriveFont(9f),
            root ? Color.WHITE : Ink.TEXT);
      }
    }
    if (caption > 0) {
      ink.text(
          places.size() + " of " + Units.count(ranks, "rank"),
          area.getCenterX(),
          area.getMaxY() - 7,
          Ink.Align.CENTRE,
          Ink.PLAIN.deriveFont(10f),
          Ink.MUTED);
    }
  }

  /** A third dimension recedes, and of a fourth the first layer is drawn. */
  private void grid(List<Integer> extents, IntList cells) {
    int[] shown =
        IntStream.range(0, 3)
            .map(d ->
                d < extents.size()
                    ? Math.min(extents.get(d), extents.size() > 2 ? 4 : WIDEST_GRID)
                    : 1)
            .toArray();
    double deep = (shown[2] - 1) * 0.8 / shown[2];
    double span = Math.max(shown[0], shown[1]) - 1 + deep;
    for (int rank = 0; rank < ranks; rank++) {
      int x = cells.getInt(rank) % extents.get(0);
      int y = cells.getInt(rank) / extents.get(0) % extents.get(1);
      int z = cells.getInt(rank) / extents.get(0) / extents.get(1);
      if (x < shown[0] && y < shown[1] && z < shown[2]) {
        double depth = z * 0.8 / shown[2];
        places.put(
            rank,
            new Point2D.Double(
                0.5 + (x + depth - (shown[0] - 1 + deep) / 2) / span,
                0.5 + (y + 0.7 * (deep - depth) - (shown[1] - 1 + 0.7 * deep) / 2) / span));
      }
    }
  }

  private void transpose(int side) {
    ranks = side * side;
    int block = (pattern.ranks().last() + ranks) / ranks;
    worldRank = place -> place * block;
    grid(List.of(side, side), IntArrayList.toList(IntStream.range(0, ranks)));
    IntStream.range(0, ranks)
        .filter(place -> place % side != place / side)
        .forEach(place -> arrows.add(List.of(place, place % side * side + place / side)));
  }

  private void tree(int root) {
    SetMultimap<Integer, Integer> neighbours = TreeMultimap.create();
    arrows.forEach(arrow -> {
      neighbours.put(arrow.getFirst(), arrow.getLast());
      neighbours.put(arrow.getLast(), arrow.getFirst());
    });
    ListMultimap<Integer, Integer> children = ArrayListMultimap.create();
    List<Integer> reached = new ArrayList<>(List.of(root));
    for (int i = 0; i < reached.size(); i++) {
      for (int other : neighbours.get(reached.get(i))) {
        if (reached.size() < MOST_RANKS / 2 && !reached.contains(other)) {
          reached.add(other);
          children.put(reached.get(i), other);
        }
      }
    }
    double last = Math.max(1, place(root, 0, 0, children) - 1);
    double depth = Math.max(1, places.values().stream().mapToDouble(Point2D::getY).max().orElse(1));
    places.replaceAll((_, at) -> new Point2D.Double(at.getX() / last, at.getY() / depth));
  }

  /** Places a subtree from a column on, and returns the next free column. */
  private int place(int rank, int depth, int column, ListMultimap<Integer, Integer> children) {
    int next = children.containsKey(rank) ? column : column + 1;
    for (int child : children.get(rank)) {
      next = place(child, depth + 1, next, children);
    }
    places.put(rank, new Point2D.Double((column + next - 1) / 2.0, depth));
    return next;
  }
}
