package org.weft.ui.timeline;

import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.jface.layout.GridLayoutFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.CLabel;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Link;
import org.weft.analysis.Trace;
import org.weft.model.Units;
import org.weft.ui.Dialogs;
import org.weft.ui.Session;
import org.weft.ui.Sessions;

/** The line under a timeline: what is selected, and the analyses that are under way. */
final class StatusLine {
  private static final int REDRAW_MILLIS = 200;

  private final Session session;
  private final Link work;

  StatusLine(Composite page, Sessions sessions, Session session) {
    this.session = session;
    Composite line = new Composite(page, SWT.NONE);
    GridDataFactory.fillDefaults().grab(true, false).applyTo(line);
    GridLayoutFactory.fillDefaults().numColumns(2).extendedMargins(0, 6, 0, 0).applyTo(line);
    CLabel status = new CLabel(line, SWT.NONE);
    GridDataFactory.fillDefaults().grab(true, false).hint(0, SWT.DEFAULT).applyTo(status);
    work = new Link(line, SWT.NONE);
    work.addListener(SWT.Selection, _ -> session.stopOrGoOn());
    sessions.follow(line, () -> status.setText(Dialogs.plain(status())));
    redraw();
  }

  private void redraw() {
    if (!work.isDisposed()) {
      String step = session.lifetime().status();
      String text =
          session.lifetime().isStopped()
              ? "The analyses are stopped. <a>Go on</a>"
              : step.isEmpty() ? "" : step + "  <a>Stop</a>";
      if (!text.equals(work.getText())) {
        work.setText(text);
        work.getParent().layout();
      }
      work.getDisplay().timerExec(REDRAW_MILLIS, this::redraw);
    }
  }

  private String status() {
    Trace trace = session.trace();
    String subject = session.subject();
    String idle =
        session
            .timeline()
            .marks()
            .layers()
            .matches()
            .map(all ->
                (all.complete() ? "" : "Over ")
                    + Units.count(all.size(), "call")
                    + " found"
                    + (all.size() == 0 ? "" : "; . and , step through them, and Events lists them"))
            .orElse(
                "Drag to select and measure, wheel to zoom, C on a wait for its cause, ? for all keys");
    return session
        .focus()
        .map(scope ->
            (subject.isEmpty() ? "Selected " + scope.describe(trace) : subject)
                + ": "
                + Units.seconds(trace.seconds(scope.ticks())))
        .orElse(subject.isEmpty() ? idle : subject + "; . goes to the first in view");
  }
}
