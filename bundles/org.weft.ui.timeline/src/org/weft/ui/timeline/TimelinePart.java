package org.weft.ui.timeline;

import jakarta.annotation.PostConstruct;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import org.eclipse.e4.ui.di.Focus;
import org.eclipse.e4.ui.model.application.ui.basic.MPart;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.SashForm;
import org.eclipse.swt.layout.FillLayout;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Shell;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.render.notes.Notes;
import org.weft.render.timeline.View;
import org.weft.ui.Dialogs;
import org.weft.ui.Session;
import org.weft.ui.Sessions;
import org.weft.ui.Tabs;
import org.weft.ui.Worker;

/**
 * The tab of one trace, or of two whose zoom is linked. It shows the import's progress, and then
 * the timeline.
 */
public final class TimelinePart {
  private final List<Session> opened = new ArrayList<>();
  private final Map<Session, Control> canvases = new HashMap<>();

  @PostConstruct
  void create(Composite parent, MPart tab, Sessions sessions, Tabs tabs) {
    Shell shell = parent.getShell();
    parent.setLayout(new FillLayout());
    SashForm stack = new SashForm(parent, SWT.VERTICAL);
    for (Path path : Tabs.pathsOf(tab)) {
      Composite place = new Composite(stack, SWT.NONE);
      place.setLayout(new FillLayout());
      new LoadingPage(
              place,
              () -> tabs.close(tab),
              message -> {
                tabs.close(tab);
                Dialogs.error(shell, "The trace cannot be opened", message);
              })
          .load(
              path,
              trace ->
                  show(place, sessions.add(trace), sessions, tabs, Tabs.pathsOf(tab).size() == 1));
    }
    sessions.listen(parent, () -> link(sessions));
    parent.addDisposeListener(_ -> {
      opened.forEach(session -> {
        tabs.memory().leave(session);
        sessions.close(session);
      });
      opened.clear();
      canvases.clear();
      shell
          .getDisplay()
          .asyncExec(() -> {
            if (!shell.isDisposed()) {
              tabs.tidy();
            }
          });
    });
  }

  @Focus
  void activate(Sessions sessions) {
    Optional<Session> session =
        sessions.current().filter(opened::contains).or(() -> opened.stream().findFirst());
    sessions.activate(session);
    session.map(canvases::get).ifPresent(Control::setFocus);
  }

  private void show(Composite place, Session session, Sessions sessions, Tabs tabs, boolean alone) {
    opened.add(session);
    Control canvas = new TimelinePage(place, sessions, session).canvas();
    canvases.put(session, canvas);
    canvas.addListener(SWT.MouseDown, _ -> sessions.activate(Optional.of(session)));
    place.layout();
    if (place.isVisible()) {
      activate(sessions);
    }
    place
        .getDisplay()
        .asyncExec(() -> {
          if (!place.isDisposed()) {
            resume(place, session, tabs, alone);
          }
        });
  }

  /** Goes to where the user last was, and reads the notes. */
  private static void resume(Composite place, Session session, Tabs tabs, boolean alone) {
    Trace trace = session.trace();
    Optional<View> last = tabs.memory().enter(session).filter(_ -> alone);
    last.ifPresent(session::restore);
    Notes notes = Notes.of(trace);
    new Worker(
            place, message -> Dialogs.error(place.getShell(), "The notes cannot be read", message))
        .replace(
            _ -> notes.read(),
            all -> {
              session.setNotes(all);
              if (alone && last.isEmpty()) {
                session.restoreLastSaved(all);
              }
            });
  }

  /** The other timeline shows the same seconds as the current one. */
  private void link(Sessions sessions) {
    sessions
        .current()
        .filter(opened::contains)
        .ifPresent(leader ->
            opened.stream()
                .filter(other -> other != leader)
                .forEach(other -> {
                  LongUnaryOperator same =
                      ticks -> other.trace().ticks(leader.trace().seconds(ticks));
                  long end =
                      leader.view().coversAllTime(leader.trace())
                          ? Math.max(
                              leader.view().endTicks(),
                              leader.trace().ticks(other.trace().seconds(other.trace().endTicks())))
                          : leader.view().endTicks();
                  Scope view =
                      other
                          .view()
                          .during(
                              same.applyAsLong(leader.view().startTicks()), same.applyAsLong(end));
                  if (end != leader.view().endTicks()) {
                    leader.move(leader.view().during(leader.view().startTicks(), end));
                  } else if (!view.equals(other.view())) {
                    other.move(view);
                  }
                }));
  }
}
