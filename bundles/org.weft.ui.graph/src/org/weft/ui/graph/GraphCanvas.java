package org.weft.ui.graph;

import java.awt.geom.AffineTransform;
import java.awt.geom.Point2D;
import java.util.Optional;
import java.util.function.Supplier;
import org.eclipse.swt.SWT;
import org.eclipse.swt.graphics.Point;
import org.eclipse.swt.widgets.Canvas;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Event;
import org.weft.render.Metric;
import org.weft.render.graph.Box;
import org.weft.render.graph.GraphScene;
import org.weft.render.graph.Layout;
import org.weft.ui.Dialogs;
import org.weft.ui.SceneCanvas;
import org.weft.ui.SessionView;
import org.weft.ui.Sessions;
import org.weft.ui.Worker;

/**
 * Shows a flow graph. A click on a triangle folds or unfolds, and one on a box leads to its calls
 * or iterations; a drag or the wheel moves the graph, and Ctrl+wheel zooms.
 */
final class GraphCanvas {
  private static final double LEAST_READABLE_SCALE = 0.8;
  private static final int SCROLL = 16;

  private final SceneCanvas scene;
  private final Sessions sessions;
  private final Supplier<Metric> metric;
  private final Worker worker;
  private Optional<Layout> layout = Optional.empty();

  /** Empty until the user has moved the graph. */
  private Optional<AffineTransform> camera = Optional.empty();

  private Optional<Point> held = Optional.empty();
  private boolean dragged;

  GraphCanvas(Composite parent, Sessions sessions, Supplier<Metric> metric) {
    this.sessions = sessions;
    this.metric = metric;
    scene = new SceneCanvas(parent);
    Canvas canvas = scene.control();
    worker = new Worker(canvas, message -> Dialogs.error(canvas.getShell(), "Flow Graph", message));
    canvas.addListener(SWT.Resize, _ -> repaint());
    canvas.addListener(
        SessionView.FORGET,
        _ -> {
          worker.cancel();
          layout = Optional.empty();
        });
    canvas.addListener(
        SWT.MouseDown,
        event -> {
          held = Optional.of(new Point(event.x, event.y)).filter(_ -> event.button < 3);
          dragged = false;
        });
    canvas.addListener(SWT.MouseMove, this::moved);
    canvas.addListener(
        SWT.MouseUp,
        event -> {
          held = Optional.empty();
          layout
              .filter(_ -> !dragged && event.button == 1)
              .ifPresent(shown -> clicked(shown, inLayout(shown, event)));
        });
    canvas.addListener(
        SWT.MouseVerticalWheel,
        event -> {
          double factor = Math.pow(1.15, Integer.signum(event.count));
          move(
              (event.stateMask & SWT.MOD1) == 0
                  ? AffineTransform.getTranslateInstance(0, SCROLL * event.count)
                  : new AffineTransform(
                      factor, 0, 0, factor, event.x * (1 - factor), event.y * (1 - factor)));
        });
  }

  SceneCanvas scene() {
    return scene;
  }

  void show(Layout next) {
    worker.cancel();
    layout = Optional.of(next);
    camera = Optional.empty();
    repaint();
  }

  void fit() {
    camera = layout.map(shown -> fitted(shown, 0));
    repaint();
  }

  void repaint() {
    layout.ifPresent(
        shown -> scene.show(new GraphScene(shown, metric.get(), Optional.of(camera(shown)))));
  }

  private AffineTransform camera(Layout shown) {
    return camera.orElseGet(() -> fitted(shown, LEAST_READABLE_SCALE));
  }

  private AffineTransform fitted(Layout shown, double leastScale) {
    Point size = scene.control().getSize();
    return new GraphScene(shown, metric.get(), Optional.empty()).fitted(size.x, size.y, leastScale);
  }

  private Point2D inLayout(Layout shown, Event event) {
    AffineTransform now = camera(shown);
    return new Point2D.Double(
        (event.x - now.getTranslateX()) / now.getScaleX(),
        (event.y - now.getTranslateY()) / now.getScaleY());
  }

  /** Changes the camera, but keeps some of the graph in sight. */
  private void move(AffineTransform change) {
    Point size = scene.control().getSize();
    layout.ifPresent(shown -> {
      change.concatenate(camera(shown));
      double scale = change.getScaleX();
      if (scale > 0.01 && scale < 4) {
        camera =
            Optional.of(
                new AffineTransform(
                    scale,
                    0,
                    0,
                    scale,
                    Math.clamp(
                        change.getTranslateX(),
                        -scale * shown.width() + Math.min(80, size.x),
                        Math.max(80, size.x - 80)),
                    Math.clamp(
                        change.getTranslateY(),
                        -scale * shown.height() + Math.min(80, size.y),
                        Math.max(80, size.y / 2.0))));
      }
    });
    repaint();
  }

  private void moved(Event event) {
    held.filter(from -> dragged || Math.hypot(event.x - from.x, event.y - from.y) > 4)
        .ifPresent(from -> {
          dragged = true;
          held = Optional.of(new Point(event.x, event.y));
          move(AffineTransform.getTranslateInstance(event.x - from.x, event.y - from.y));
        });
    layout.ifPresent(shown ->
        scene.tip(new GraphScene(shown, metric.get(), camera).describe(inLayout(shown, event))));
  }

  private void clicked(Layout shown, Point2D point) {
    shown
        .boxAt(point)
        .ifPresent(placed -> {
          Box box = placed.box();
          boolean timed = shown.structure().trace().store().timed();
          if (!box.inside().isEmpty()
              && (placed.glyph().contains(point) || box.single().isEmpty() || !timed)) {
            worker.replace(
                progress -> new Layout(shown.folding().toggled(box), progress),
                next -> {
                  camera = Optional.of(camera(shown));
                  layout = Optional.of(next);
                  next.areaOf(box)
                      .ifPresent(area ->
                          move(
                              AffineTransform.getTranslateInstance(
                                  Math.max(0, placed.area().getX() - area.getX())
                                      * camera(next).getScaleX(),
                                  (placed.area().getY() - area.getY())
                                      * camera(next).getScaleY())));
                });
          } else if (timed) {
            sessions
                .current()
                .ifPresent(session ->
                    box.single()
                        .ifPresent(block ->
                            worker.replace(
                                _ -> shown.structure().occurrences(block),
                                found ->
                                    session.follow(
                                        found, found.indexAt(session.view().startTicks())))));
          }
        });
  }
}
