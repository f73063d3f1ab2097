package org.weft.ui.tables;

import jakarta.annotation.PostConstruct;
import org.eclipse.swt.widgets.Composite;
import org.weft.diagnosis.waits.WaitAnalysis;
import org.weft.ui.Sessions;

/**
 * The waiting in the selection, by call path, cause, pattern or rank. A row leads to its worst
 * case.
 */
public final class WaitsPart extends ReportPart {
  @PostConstruct
  void create(Composite parent, Sessions sessions) {
    show(parent, sessions, "Who waits for whom, and why, is listed here.", new WaitAnalysis());
  }
}
