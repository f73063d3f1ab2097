package org.weft.ui.graph;

import jakarta.annotation.PostConstruct;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.jface.layout.GridLayoutFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Composite;
import org.weft.analysis.Analysis;
import org.weft.analysis.Scope;
import org.weft.model.Progress;
import org.weft.patterns.Pattern;
import org.weft.render.Choice;
import org.weft.render.Metric;
import org.weft.render.Notice;
import org.weft.render.patterns.MatrixScene;
import org.weft.render.timeline.Timeline;
import org.weft.ui.Buttons;
import org.weft.ui.Choices;
import org.weft.ui.SceneCanvas;
import org.weft.ui.Session;
import org.weft.ui.SessionView;
import org.weft.ui.Sessions;

/**
 * Who sends to whom, in the selection and in the chosen pattern. A cell leads to its slowest
 * message.
 */
public final class MatrixPart {
  private final Map<Session, MatrixScene.Window> windows = new WeakHashMap<>();

  private record Input(
      Scope scope, Optional<Pattern> pattern, Metric metric, MatrixScene.Window window) {}

  @PostConstruct
  void create(Composite parent, Sessions sessions) {
    SessionView view = new SessionView(parent, sessions);
    Composite page = view.content();
    GridLayoutFactory.fillDefaults()
        .numColumns(2)
        .extendedMargins(2, 2, 2, 0)
        .spacing(4, 2)
        .applyTo(page);
    Choices<Metric> metric =
        new Choices<>(
            page,
            "What the colours show",
            List.of(Metric.BYTES, Metric.COUNT, Metric.TIME),
            Metric::title);
    Buttons buttons = Buttons.in(page);
    SceneCanvas canvas = new SceneCanvas(page);
    GridDataFactory.fillDefaults().grab(true, true).span(2, 1).applyTo(canvas.control());
    buttons.add("Export…", "Export the matrix", canvas.exportable(sessions, "matrix"));

    Runnable refresh =
        view.follow(
            "Who sends how much to whom is shown here.",
            session ->
                new Input(
                    session.focus().orElse(Scope.whole(session.trace())),
                    session.choice().map(Choice::pattern),
                    metric.value(),
                    windows.getOrDefault(session, MatrixScene.Window.all(session.trace()))),
            (session, input, progress) ->
                input.metric == Metric.TIME && !session.trace().store().timed()
                    ? new Notice("Time cannot be shown: " + Analysis.Need.TIMES.lack() + ".")
                    : new MatrixScene(
                        session.trace(),
                        input.scope,
                        input.pattern,
                        input.metric,
                        input.window,
                        progress),
            (_, matrix) -> canvas.showTitled(matrix));
    metric.onChange(refresh);
    canvas.on(
        SWT.MouseMove,
        MatrixScene.class,
        (matrix, at, size) ->
            canvas.tip(matrix.pairAt(at.x, at.y, size.x, size.y).map(matrix::describe).orElse("")));
    canvas.on(
        SWT.MouseUp,
        MatrixScene.class,
        (matrix, at, size) ->
            sessions
                .current()
                .filter(session -> at.button == 1 && session.trace().store().timed())
                .ifPresent(session ->
                    matrix
                        .pairAt(at.x, at.y, size.x, size.y)
                        .ifPresent(pair ->
                            session.zoomTo(
                                Timeline.around(
                                    session.trace(),
                                    session
                                        .trace()
                                        .messages(Progress.NONE)
                                        .scope(pair.slowest()))))));
    canvas.on(
        SWT.MouseVerticalWheel,
        MatrixScene.class,
        (matrix, at, size) ->
            sessions
                .current()
                .ifPresent(session -> {
                  windows.put(
                      session, matrix.zoomed(at.count > 0 ? 0.5 : 2, at.x, at.y, size.x, size.y));
                  refresh.run();
                }));
  }
}
