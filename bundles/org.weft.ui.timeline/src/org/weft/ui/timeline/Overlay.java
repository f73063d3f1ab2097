package org.weft.ui.timeline;

import com.google.common.collect.EvictingQueue;
import java.util.Optional;
import java.util.Queue;
import org.eclipse.swt.SWT;
import org.eclipse.swt.graphics.Color;
import org.eclipse.swt.graphics.GC;
import org.eclipse.swt.graphics.Point;
import org.eclipse.swt.widgets.Control;
import org.weft.analysis.Scope;
import org.weft.model.Units;
import org.weft.render.Ink;
import org.weft.render.timeline.Geometry;
import org.weft.render.timeline.Timeline;
import org.weft.ui.SceneCanvas;
import org.weft.ui.Session;
import org.weft.ui.Theme;

/**
 * What the UI thread draws over the newest frame, at once: the moved view, the selection and the
 * tooltip.
 */
final class Overlay {
  private static final Color ACCENT = Theme.shown(Ink.ACCENT);
  private static final Color TIP = Theme.shown(Ink.TEXT);
  private static final Color WHITE = Theme.shown(java.awt.Color.WHITE);
  private static final int PAD = 6;
  private static final int LIFT = 2;
  private static final int KEPT = 8;
  private static final int PATIENCE_MILLIS = 40;

  private record Known(Timeline timeline, Point size, Geometry geometry) {}

  private final SceneCanvas canvas;
  private final Session session;
  private Optional<Scope> dragged = Optional.empty();
  private String tip = "";
  private boolean wasBehind;
  private final Queue<Known> known = EvictingQueue.create(KEPT);
  private Point tipAt = new Point(0, 0);

  Overlay(SceneCanvas canvas, Session session) {
    this.canvas = canvas;
    this.session = session;
    canvas.control().addPaintListener(event -> paint(event.gc));
  }

  /** The geometry of the present view, which the frame on the screen may not have reached yet. */
  Geometry geometry() {
    return geometry(session.timeline(), canvas.control().getSize());
  }

  private Geometry geometry(Timeline timeline, Point size) {
    for (Known own : known) {
      if (own.size.equals(size) && own.timeline.equals(timeline)) {
        return own.geometry;
      }
    }
    Geometry geometry = timeline.geometry(size.x, size.y);
    known.add(new Known(timeline, size, geometry));
    return geometry;
  }

  /** Redraws for a change of the session; after a move, a frame that comes at once saves that. */
  void follow() {
    Control control = canvas.control();
    if (isBehind() && !wasBehind) {
      control
          .getDisplay()
          .timerExec(
              PATIENCE_MILLIS,
              () -> {
                if (!control.isDisposed() && isBehind()) {
                  control.redraw();
                }
              });
    } else {
      control.redraw();
    }
    wasBehind = isBehind();
  }

  /** Whether the frame on the screen shows another view than the session has. */
  private boolean isBehind() {
    return canvas
        .frame()
        .filter(
            frame -> frame.scene() instanceof Timeline old && !old.view().equals(session.view()))
        .isPresent();
  }

  void showDrag(Optional<Scope> scope) {
    dragged = scope;
    canvas.control().redraw();
  }

  /** Shows a tooltip, or none if the text is empty. */
  void showTip(String text, Point at) {
    if (!text.isEmpty() || !tip.isEmpty()) {
      tip = text;
      tipAt = at;
      canvas.control().redraw();
    }
  }

  private void paint(GC gc) {
    wasBehind = isBehind();
    Geometry now = geometry();
    canvas.frame().ifPresent(frame -> stretch(gc, frame, now));
    dragged
        .or(session::selection)
        .map(scope -> now.box(session.trace(), scope).getBounds())
        .filter(box -> !box.isEmpty())
        .ifPresent(box -> {
          gc.setBackground(ACCENT);
          gc.setAlpha(46);
          gc.fillRectangle(box.x, box.y, box.width, box.height);
          gc.setAlpha(255);
          gc.setForeground(ACCENT);
          gc.drawRectangle(box.x, box.y, box.width - 1, box.height - 1);
        });
    dragged
        .or(session::selection)
        .filter(_ -> !now.isLogical())
        .ifPresent(scope -> measure(gc, scope, now));
    if (!tip.isEmpty()) {
      paintTip(gc);
    }
  }

  /** Writes a range's length over it. */
  private void measure(GC gc, Scope scope, Geometry now) {
    java.awt.Rectangle box = now.box(session.trace(), scope).getBounds();
    String length = " " + Units.seconds(session.trace().seconds(scope.ticks())) + " ";
    if (!box.isEmpty()) {
      Point size = gc.textExtent(length);
      gc.setBackground(ACCENT);
      gc.setForeground(WHITE);
      int x =
          Math.max(
              now.plot().x,
              Math.min(box.x + (box.width - size.x) / 2, now.plot().x + now.plot().width - size.x));
      // Tall enough to hide a label of the axis.
      gc.fillRectangle(x, box.y - size.y - 2 * LIFT, size.x, size.y + 2 * LIFT);
      gc.drawText(length, x, box.y - size.y - LIFT);
    }
  }

  /** Until the next frame is ready, the last one is moved to where its times now lie. */
  private void stretch(GC gc, SceneCanvas.Frame frame, Geometry now) {
    if (frame.scene() instanceof Timeline old
        && !old.view().equals(now.view())
        && !now.isLogical()
        && session.trace().store().timed()) {
      Geometry then = geometry(old, new Point(frame.width(), frame.height()));
      java.awt.Rectangle plot = then.plot();
      long from = Math.max(old.view().startTicks(), now.view().startTicks());
      long to = Math.min(old.view().endTicks(), now.view().endTicks());
      double scale = (double) frame.image().getBounds().width / frame.width();
      gc.setBackground(WHITE);
      gc.fillRectangle(plot.x, plot.y, plot.width, plot.height);
      if (from < to && !plot.isEmpty()) {
        gc.setInterpolation(SWT.NONE);
        gc.drawImage(
            frame.image(),
            (int) (scale * then.x(from)),
            (int) (scale * plot.y),
            Math.max(1, (int) (scale * (then.x(to) - then.x(from)))),
            (int) (scale * plot.height),
            (int) now.x(from),
            plot.y,
            Math.max(1, (int) (now.x(to) - now.x(from))),
            plot.height);
      }
    }
  }

  private void paintTip(GC gc) {
    Point size = gc.textExtent(tip, SWT.DRAW_DELIMITER);
    Point room = canvas.control().getSize();
    int x = Math.max(0, Math.min(tipAt.x + 12, room.x - size.x - 2 * PAD - 2));
    int y =
        tipAt.y + 20 + size.y + 2 * PAD < room.y
            ? tipAt.y + 20
            : Math.max(0, tipAt.y - size.y - 2 * PAD - 8);
    gc.setBackground(TIP);
    gc.fillRoundRectangle(x, y, size.x + 2 * PAD, size.y + 2 * PAD, 8, 8);
    gc.setForeground(WHITE);
    gc.drawText(tip, x + PAD, y + PAD, SWT.DRAW_DELIMITER | SWT.DRAW_TRANSPARENT);
  }
}
