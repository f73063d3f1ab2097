package org.weft.ui.internal;

import org.eclipse.e4.core.di.annotations.CanExecute;
import org.eclipse.e4.core.di.annotations.Execute;
import org.eclipse.swt.widgets.Shell;
import org.weft.ui.Session;
import org.weft.ui.Sessions;

/** A command that acts on the current trace, and is disabled while there is none. */
public abstract class SessionCommand {
  abstract void run(Shell shell, Session session);

  @CanExecute
  final boolean isPossible(Sessions sessions) {
    return sessions.current().isPresent();
  }

  @Execute
  final void execute(Shell shell, Sessions sessions) {
    sessions.current().ifPresent(session -> run(shell, session));
  }
}
