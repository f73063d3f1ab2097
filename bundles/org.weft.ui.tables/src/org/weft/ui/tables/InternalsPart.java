package org.weft.ui.tables;

import jakarta.annotation.PostConstruct;
import org.eclipse.swt.widgets.Composite;
import org.weft.diagnosis.Internals;
import org.weft.ui.Sessions;

/**
 * The algorithms inside MPI's collectives. A row leads to its longest call, which unfolds into its
 * messages.
 */
public final class InternalsPart extends ReportPart {
  @PostConstruct
  void create(Composite parent, Sessions sessions) {
    show(
        parent,
        sessions,
        "The algorithms inside MPI's collectives are named here.",
        new Internals());
  }
}
