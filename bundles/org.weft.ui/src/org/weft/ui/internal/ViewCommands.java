package org.weft.ui.internal;

import org.eclipse.e4.core.di.annotations.Execute;
import org.eclipse.e4.ui.workbench.IWorkbench;
import org.eclipse.swt.widgets.Shell;
import org.weft.analysis.Scope;
import org.weft.ui.Dialogs;
import org.weft.ui.KeySheet;
import org.weft.ui.NoteDialog;
import org.weft.ui.Session;
import org.weft.ui.Tabs;
import org.weft.ui.Theme;

/** The handlers of the View and Help menus. */
public final class ViewCommands {
  private ViewCommands() {}

  public static final class WholeRun extends SessionCommand {
    @Override
    void run(Shell shell, Session session) {
      session.zoomTo(Scope.whole(session.trace()));
    }
  }

  public static final class Fit extends SessionCommand {
    @Override
    void run(Shell shell, Session session) {
      session.fit();
    }
  }

  public static final class Back extends SessionCommand {
    @Override
    void run(Shell shell, Session session) {
      session.undo();
    }
  }

  public static final class Previous extends SessionCommand {
    @Override
    void run(Shell shell, Session session) {
      session.step(-1);
    }
  }

  public static final class Next extends SessionCommand {
    @Override
    void run(Shell shell, Session session) {
      session.step(1);
    }
  }

  public static final class FindSimilar extends SessionCommand {
    @Override
    void run(Shell shell, Session session) {
      Dialogs.findSimilar(shell, session);
    }
  }

  public static final class AddNote extends SessionCommand {
    @Override
    void run(Shell shell, Session session) {
      NoteDialog.add(shell, session);
    }
  }

  public static final class SaveView extends SessionCommand {
    @Override
    void run(Shell shell, Session session) {
      NoteDialog.saveView(shell, session);
    }
  }

  public static final class Compare {
    @Execute
    void run(Tabs tabs) {
      tabs.compare();
    }
  }

  /** The toolkit takes its theme at its start, so the window opens again, as it was. */
  public static final class SwitchTheme {
    @Execute
    void run(Shell shell, Tabs tabs, IWorkbench workbench) {
      if (!Dialogs.mayQuit(shell)) {
        return;
      }
      tabs.memory().setTheme(Theme.isDark() ? "light" : "dark");
      tabs.remember();
      workbench.restart();
    }
  }

  public static final class ListKeys {
    @Execute
    void run(Shell shell) {
      KeySheet.open(shell);
    }
  }
}
