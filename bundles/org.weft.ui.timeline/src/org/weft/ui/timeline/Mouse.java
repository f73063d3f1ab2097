package org.weft.ui.timeline;

import java.util.Optional;
import java.util.stream.IntStream;
import org.eclipse.swt.SWT;
import org.eclipse.swt.graphics.Point;
import org.eclipse.swt.widgets.Canvas;
import org.eclipse.swt.widgets.Event;
import org.weft.analysis.RankSet;
import org.weft.analysis.Scope;
import org.weft.render.timeline.Geometry;
import org.weft.render.timeline.Strips;
import org.weft.ui.SceneCanvas;
import org.weft.ui.Session;
import org.weft.ui.Worker;

/** The timeline's mouse gestures. */
final class Mouse {
  private static final int LEAST_DRAG = 4;
  private static final int GESTURE_MILLIS = 600;
  private static final double WHEEL_ZOOM = 0.72;

  /** Where a drag began. */
  private record Press(int button, int x, int y, Geometry geometry) {}

  private final Canvas canvas;
  private final Session session;
  private final Overlay overlay;
  private final Worker worker;
  private Optional<Press> press = Optional.empty();
  private int lastGestureMillis;

  Mouse(SceneCanvas scene, Session session, Overlay overlay) {
    this.session = session;
    this.overlay = overlay;
    canvas = scene.control();
    worker = new Worker(canvas, message -> overlay.showTip(message, pointer()));
    canvas.addListener(SWT.MouseDown, this::pressed);
    canvas.addListener(SWT.MouseMove, this::moved);
    canvas.addListener(SWT.MouseUp, this::released);
    canvas.addListener(SWT.MouseVerticalWheel, this::wheeled);
    canvas.addListener(
        SWT.MouseHorizontalWheel,
        event -> glide(event, viewport().panned(-0.04 * event.count * viewport().span())));
    canvas.addListener(SWT.MouseHover, this::hovered);
    canvas.addListener(SWT.MouseExit, _ -> overlay.showTip("", pointer()));
  }

  Viewport viewport() {
    return new Viewport(session.trace(), session.view());
  }

  /** The time under the pointer, or the middle of the view if it is elsewhere. */
  long pointerTicks() {
    Geometry geometry = overlay.geometry();
    return geometry.ticksAt(
        geometry.plot().contains(pointer().x, pointer().y)
            ? pointer().x
            : geometry.plot().getCenterX());
  }

  /** The selection, or else the point under the pointer, or else the view. */
  Scope place() {
    Geometry geometry = overlay.geometry();
    Point at = pointer();
    return session
        .focus()
        .orElse(
            geometry.plot().contains(at.x, at.y)
                ? new Scope(
                    geometry.ticksAt(at.x - 1),
                    geometry.ticksAt(at.x + 1),
                    RankSet.of(pointerRank()))
                : session.view());
  }

  int pointerRank() {
    return rankAt(overlay.geometry(), pointer().y);
  }

  /** Moves the view; moves that follow each other closely are undone together. */
  void glide(Event event, Scope view) {
    if (event.time - lastGestureMillis > GESTURE_MILLIS) {
      session.remember();
    }
    lastGestureMillis = event.time;
    overlay.showTip("", pointer());
    session.move(view);
  }

  private Point pointer() {
    return canvas.toControl(canvas.getDisplay().getCursorLocation());
  }

  private int rankAt(Geometry geometry, int y) {
    return geometry.rows() == 0 ? 0 : session.trace().rank(geometry.location(geometry.rowAt(y)));
  }

  /** The ranks of the row under the pointer. */
  RankSet pointerRanks() {
    return ranksBetween(overlay.geometry(), pointer().y, pointer().y);
  }

  private RankSet ranksBetween(Geometry geometry, int y, int otherY) {
    return IntStream.rangeClosed(
            geometry.rowAt(Math.min(y, otherY)), geometry.rowAt(Math.max(y, otherY)))
        .limit(geometry.rows())
        .mapToObj(row -> geometry.get(row).ranks(session.trace()))
        .reduce(RankSet::union)
        .orElse(geometry.view().ranks());
  }

  private void pressed(Event event) {
    canvas.setFocus();
    press =
        Optional.of(new Press(event.button, event.x, event.y, overlay.geometry()))
            .filter(_ -> session.trace().store().timed());
    moved(event);
  }

  private void moved(Event event) {
    overlay.showTip("", pointer());
    press.ifPresent(start -> {
      Geometry geometry = start.geometry;
      if (geometry.overview().contains(start.x, start.y)
          && !geometry.view().coversAllTime(session.trace())) {
        glide(event, viewport().centred(geometry.overviewTicksAt(event.x)));
      } else if (start.button == 2) {
        Scope panned =
            new Viewport(session.trace(), geometry.view())
                .panned((start.x - event.x) * geometry.ticksPerUnit());
        glide(
            event,
            new Viewport(session.trace(), panned)
                .scrolled(rankAt(geometry, start.y) - rankAt(geometry, event.y)));
      } else {
        overlay.showDrag(dragged(start, event));
      }
    });
  }

  private Optional<Scope> dragged(Press start, Event event) {
    Geometry geometry = start.geometry;
    RankSet ranks =
        (event.stateMask & SWT.SHIFT) != 0
            ? ranksBetween(geometry, start.y, event.y)
            : start.button == 1 ? Scope.whole(session.trace()).ranks() : geometry.view().ranks();
    return Optional.of(
            new Scope(
                geometry.ticksAt(Math.min(start.x, event.x)),
                geometry.ticksAt(Math.max(start.x, event.x)),
                ranks))
        .filter(scope ->
            Math.abs(event.x - start.x) >= LEAST_DRAG && scope.startTicks() < scope.endTicks());
  }

  private void released(Event event) {
    overlay.showDrag(Optional.empty());
    press.ifPresent(start -> {
      boolean inOverview = start.geometry.overview().contains(start.x, start.y);
      if (start.button != 2
          && (!inOverview || start.geometry.view().coversAllTime(session.trace()))) {
        dragged(start, event)
            .ifPresentOrElse(
                start.button == 1 && !inOverview ? session::select : session::zoomTo,
                () -> clicked(start));
      }
    });
    press = Optional.empty();
  }

  private void clicked(Press at) {
    if (at.button == 1 && at.geometry.phases().contains(at.x, at.y)) {
      Strips.phaseAt(session.timeline().marks(), at.geometry, at.x)
          .ifPresent(phase ->
              session.reveal(
                  Scope.whole(session.trace()).during(phase.startTicks(), phase.endTicks())));
    } else if (at.button == 1 && at.geometry.plot().contains(at.x, at.y)) {
      Probe probe = new Probe(session.timeline(), at.geometry, at.x, at.y);
      worker.replace(_ -> probe.click(session.lifetime()), action -> action.accept(session));
    } else if (at.button == 1
        && at.x < at.geometry.plot().x
        && at.geometry.plot().contains(at.geometry.plot().x, at.y)) {
      session.draw(look ->
          look.toggled(
              session.trace(), at.geometry.get(at.geometry.rowAt(at.y)).ranks(session.trace())));
    }
  }

  private void wheeled(Event event) {
    Viewport viewport = viewport();
    double factor = Math.pow(WHEEL_ZOOM, Integer.signum(event.count));
    if ((event.stateMask & SWT.MOD1) != 0 || viewport.showsAllRanks()) {
      glide(event, viewport.zoomed(factor, pointerTicks()));
    } else {
      glide(
          event,
          viewport.scrolled(
              -Integer.signum(event.count) * Math.max(1, session.view().ranks().size() / 8)));
    }
  }

  private void hovered(Event event) {
    Probe probe = new Probe(session.timeline(), overlay.geometry(), event.x, event.y);
    if (press.isEmpty()
        && session.trace().store().timed()
        && probe.geometry().plot().contains(event.x, event.y)) {
      worker.follow(
          probe::describe,
          text ->
              overlay.showTip(
                  pointer().equals(new Point(probe.x(), probe.y())) ? text : "", pointer()));
    }
  }
}
