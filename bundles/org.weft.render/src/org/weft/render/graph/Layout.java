package org.weft.render.graph;

import java.awt.geom.Line2D;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.eclipse.elk.alg.layered.LayeredLayoutProvider;
import org.eclipse.elk.alg.layered.options.LayeredOptions;
import org.eclipse.elk.alg.layered.options.NodePlacementStrategy;
import org.eclipse.elk.core.data.LayoutMetaDataService;
import org.eclipse.elk.core.math.ElkPadding;
import org.eclipse.elk.core.math.KVector;
import org.eclipse.elk.core.options.CoreOptions;
import org.eclipse.elk.core.options.Direction;
import org.eclipse.elk.core.util.ElkUtil;
import org.eclipse.elk.core.util.NullElkProgressMonitor;
import org.eclipse.elk.graph.ElkEdge;
import org.eclipse.elk.graph.ElkLabel;
import org.eclipse.elk.graph.ElkNode;
import org.eclipse.elk.graph.ElkShape;
import org.eclipse.elk.graph.util.ElkGraphUtil;
import org.weft.analysis.structure.Structure;
import org.weft.model.Progress;
import org.weft.model.Units;
import org.weft.render.Ink;

/** Where ELK puts the boxes and arrows of a folding. Each unfolded box is laid out by itself. */
public final class Layout {
  static final int HEADING = 24;
  static final int GLYPH = 16;
  private static final int BOX_HEIGHT = 34;
  private static final int WIDEST_NAME = 230;
  private static final int PAD = 7;
  private static final int DOT = 7;

  static {
    // The one algorithm is called directly, so ELK's search for others is not needed.
    LayoutMetaDataService.initElkReflect();
  }

  /** A box in its place. */
  public record Placed(Box box, boolean open, Rectangle2D area, String title, String detail) {
    /** The mark that folds and unfolds it. */
    public Rectangle2D glyph() {
      return new Rectangle2D.Double(
          area.getX(), area.getY(), GLYPH + 4, open ? HEADING : BOX_HEIGHT);
    }
  }

  /** An arrow in its place. */
  record Route(Arrow arrow, List<Point2D> points, String label, Rectangle2D labelArea) {}

  /** Outer boxes come before those inside them. */
  final List<Placed> boxes = new ArrayList<>();

  final List<Route> routes = new ArrayList<>();
  final List<Rectangle2D> dots = new ArrayList<>();

  private final Folding folding;
  private final Map<ElkNode, Box> boxOf = new HashMap<>();
  private final Map<ElkEdge, Arrow> arrowOf = new HashMap<>();
  private final ElkNode root = ElkGraphUtil.createGraph();

  public Layout(Folding folding, Progress progress) {
    this.folding = folding;
    fill(root, Box.of(structure().nest().root()), PAD, progress);
    collect(root, 0, 0);
  }

  public Folding folding() {
    return folding;
  }

  public Structure structure() {
    return folding.structure();
  }

  public double width() {
    return root.getWidth();
  }

  public double height() {
    return root.getHeight();
  }

  /** The innermost box at a point. */
  public Optional<Placed> boxAt(Point2D point) {
    return boxes.reversed().stream().filter(placed -> placed.area.contains(point)).findFirst();
  }

  public Optional<Rectangle2D> areaOf(Box box) {
    return boxes.stream().filter(placed -> placed.box.equals(box)).map(Placed::area).findFirst();
  }

  Optional<Route> routeAt(Point2D point) {
    return routes.stream()
        .filter(route ->
            route.labelArea.contains(point)
                || IntStream.range(1, route.points.size())
                    .anyMatch(i ->
                        new Line2D.Double(route.points.get(i - 1), route.points.get(i))
                                .ptSegDist(point)
                            < 4))
        .findFirst();
  }

  private void fill(ElkNode node, Box box, int top, Progress progress) {
    progress.advance(0);
    List<Box> inside = box.inside();
    Map<Arrow.Ends, Arrow> arrows = Arrow.within(box, inside);
    Map<Integer, ElkNode> nodes = new HashMap<>();
    for (int place = 0; place < inside.size(); place++) {
      nodes.put(place, add(node, inside.get(place), progress));
    }
    IntFunction<ElkNode> at =
        place ->
            nodes.computeIfAbsent(
                place,
                _ -> {
                  ElkNode dot = ElkGraphUtil.createNode(node);
                  dot.setDimensions(DOT, DOT);
                  return dot;
                });
    arrows.forEach((ends, arrow) -> {
      ElkEdge edge =
          ElkGraphUtil.createSimpleEdge(
              at.apply(Math.min(ends.from(), ends.to())),
              at.apply(Math.max(ends.from(), ends.to())));
      edge.setProperty(LayeredOptions.PRIORITY_STRAIGHTNESS, arrow.back() ? 0 : 5);
      arrowOf.put(edge, arrow);
      String text = arrow.label(structure());
      if (!text.isEmpty()) {
        ElkLabel label = ElkGraphUtil.createLabel(text, edge);
        label.setDimensions(Ink.width(text, GraphScene.TINY) + 6, 12);
        label.setProperty(LayeredOptions.EDGE_LABELS_INLINE, true);
      }
    });
    node.setProperty(CoreOptions.DIRECTION, Direction.DOWN)
        .setProperty(CoreOptions.PADDING, new ElkPadding(top, PAD, PAD, PAD))
        .setProperty(CoreOptions.SEPARATE_CONNECTED_COMPONENTS, false)
        .setProperty(CoreOptions.SPACING_NODE_NODE, 12.0)
        .setProperty(
            LayeredOptions.SPACING_NODE_NODE_BETWEEN_LAYERS,
            arrows.values().stream().allMatch(arrow -> arrow.label(structure()).isEmpty())
                ? 14.0
                : 7.0)
        .setProperty(LayeredOptions.SPACING_EDGE_NODE_BETWEEN_LAYERS, 7.0)
        .setProperty(LayeredOptions.SPACING_EDGE_EDGE_BETWEEN_LAYERS, 5.0)
        .setProperty(LayeredOptions.NODE_PLACEMENT_STRATEGY, NodePlacementStrategy.NETWORK_SIMPLEX);
    new LayeredLayoutProvider().layout(node, new NullElkProgressMonitor());
  }

  private ElkNode add(ElkNode parent, Box box, Progress progress) {
    ElkNode node = ElkGraphUtil.createGraph();
    boxOf.put(node, box);
    double title = Ink.width(title(box), Ink.PLAIN);
    double detail = Ink.width(detail(box), Ink.SMALL);
    if (folding.open().contains(box)) {
      fill(node, box, HEADING + PAD, progress);
      double more = Math.max(0, GLYPH + title + detail + 3 * PAD - node.getWidth());
      node.setWidth(node.getWidth() + more);
      node.setProperty(CoreOptions.POSITION, new KVector(more / 2, 0));
    } else {
      node.setDimensions(
          Math.max(title, detail) + 2 * PAD + (box.inside().isEmpty() ? 0 : GLYPH), BOX_HEIGHT);
    }
    node.setParent(parent);
    return node;
  }

  private String title(Box box) {
    return Ink.fit(Ink.printable(box.title(structure())), Ink.PLAIN, WIDEST_NAME) + box.trips();
  }

  private String detail(Box box) {
    return Units.seconds(structure().secondsPerRank(box.ticks()))
        + (box.bytes() == 0 || folding.open().contains(box)
            ? ""
            : ", " + Units.bytes(Math.round(structure().perRank(box.bytes()))));
  }

  private void collect(ElkNode parent, double x, double y) {
    for (ElkEdge edge : parent.getContainedEdges()) {
      Arrow arrow = Objects.requireNonNull(arrowOf.get(edge));
      List<Point2D> points =
          ElkUtil.createVectorChain(edge.getSections().getFirst()).stream()
              .<Point2D>map(point -> new Point2D.Double(x + point.x, y + point.y))
              .toList();
      routes.add(
          new Route(
              arrow,
              arrow.back() ? points.reversed() : points,
              arrow.label(structure()),
              edge.getLabels().isEmpty()
                  ? new Rectangle2D.Double()
                  : area(edge.getLabels().getFirst(), x, y)));
    }
    for (ElkNode node : parent.getChildren()) {
      Box box = boxOf.get(node);
      Rectangle2D area = area(node, x, y);
      if (box == null) {
        dots.add(area);
      } else {
        boxes.add(new Placed(box, folding.open().contains(box), area, title(box), detail(box)));
        collect(
            node,
            area.getX()
                + (node.hasProperty(CoreOptions.POSITION)
                    ? node.getProperty(CoreOptions.POSITION).x
                    : 0),
            area.getY());
      }
    }
  }

  private static Rectangle2D area(ElkShape shape, double x, double y) {
    return new Rectangle2D.Double(
        x + shape.getX(), y + shape.getY(), shape.getWidth(), shape.getHeight());
  }
}
