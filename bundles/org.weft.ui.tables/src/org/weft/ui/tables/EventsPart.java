package org.weft.ui.tables;

import jakarta.annotation.PostConstruct;
import org.eclipse.swt.widgets.Composite;
import org.weft.diagnosis.CallSearch;
import org.weft.ui.ReportView;
import org.weft.ui.SessionView;
import org.weft.ui.Sessions;

/** The calls in the selection that fit the timeline's search. */
public final class EventsPart extends ReportPart {
  @PostConstruct
  void create(Composite parent, Sessions sessions) {
    SessionView view = new SessionView(parent, sessions);
    show(
        view,
        new ReportView(view.content(), sessions, _ -> {}),
        "The calls in the selection are listed here.",
        session -> new CallSearch(session.look().filter()));
  }
}
