package org.weft.ui.timeline;

import java.util.List;
import java.util.Optional;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.jface.layout.GridLayoutFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.CLabel;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Listener;
import org.weft.analysis.Trace;
import org.weft.model.Anomaly;
import org.weft.render.notes.Notes;
import org.weft.ui.Diagnosis;
import org.weft.ui.Dialogs;
import org.weft.ui.SceneCanvas;
import org.weft.ui.Session;
import org.weft.ui.Sessions;

/** The timeline, between its buttons and a line that says what is selected. */
final class TimelinePage {
  private final SceneCanvas canvas;

  TimelinePage(Composite parent, Sessions sessions, Session session) {
    Composite page = new Composite(parent, SWT.NONE);
    GridLayoutFactory.fillDefaults().spacing(0, 0).applyTo(page);
    Controls controls = new Controls(page, sessions, session, () -> canvas().setFocus());
    Diagnosis diagnosis = new Diagnosis(page, sessions, session);
    warnOfDamage(page, session.trace());
    Notes.of(session.trace()).findWarning().ifPresent(warning -> addWarning(page, warning + "."));
    canvas = new SceneCanvas(page);
    GridDataFactory.fillDefaults().grab(true, true).applyTo(canvas.control());
    new StatusLine(page, sessions, session);
    page.getDisplay().addFilter(SWT.KeyDown, forwardCause(page, session, sessions, diagnosis));
    Overlay overlay = new Overlay(canvas, session);
    new Keys(canvas.control(), session, new Mouse(canvas, session, overlay), diagnosis, controls)
        .listen();
    sessions.follow(
        page,
        () -> {
          canvas.show(session.timeline());
          overlay.follow();
        });
  }

  /**
   * After a click on a finding or a row, C works at once, wherever the focus is but in a text
   * field.
   */
  private static Listener forwardCause(
      Composite page, Session session, Sessions sessions, Diagnosis diagnosis) {
    Listener listener =
        key -> {
          if (key.character == 'c'
              && key.stateMask == 0
              && (key.widget instanceof StyledText
                  || key.widget instanceof org.eclipse.swt.widgets.Table)
              && ((Control) key.widget).getShell() == page.getShell()
              && sessions.current().equals(Optional.of(session))) {
            key.doit = false;
            session.focus().ifPresent(diagnosis::goToCause);
          }
        };
    page.addDisposeListener(_ -> page.getDisplay().removeFilter(SWT.KeyDown, listener));
    return listener;
  }

  Control canvas() {
    return canvas.control();
  }

  private static void warnOfDamage(Composite page, Trace trace) {
    List<Anomaly> damage = trace.store().anomalies().stream().filter(Anomaly::damage).toList();
    if (!damage.isEmpty()) {
      addWarning(
          page,
          "Part of this trace is lost. "
              + damage.getFirst().example()
              + (damage.size() > 1 ? "; Summary lists " + (damage.size() - 1) + " more." : "."));
    }
  }

  private static void addWarning(Composite page, String text) {
    CLabel warning = new CLabel(page, SWT.NONE);
    warning.setData("org.eclipse.e4.ui.css.CssClassName", "warning");
    warning.setText(Dialogs.plain(text));
    GridDataFactory.fillDefaults().hint(0, SWT.DEFAULT).applyTo(warning);
  }
}
