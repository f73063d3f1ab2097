package org.weft.ui;

import java.nio.file.Path;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.eclipse.jface.dialogs.IDialogConstants;
import org.eclipse.jface.dialogs.MessageDialog;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Display;
import org.eclipse.swt.widgets.FileDialog;
import org.eclipse.swt.widgets.Shell;
import org.weft.analysis.structure.Similar;
import org.weft.model.Progress;
import org.weft.model.WeftException;
import org.weft.render.Ink;
import org.weft.render.output.OutputGuard;

/** The small dialogs that several parts and menus open. */
public final class Dialogs {
  /** Writes the file that the user chose, after checking it with the guard. */
  public interface GuardedWriter {
    void write(Path file, OutputGuard guard, Progress progress);
  }

  /** The user's answer that a file must not be replaced. */
  static final class DeclinedException extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private static final AtomicInteger WRITING = new AtomicInteger();

  private Dialogs() {}

  /** Whether the window may close; it asks while a file is being written. */
  public static boolean mayQuit(Shell shell) {
    return WRITING.get() == 0
        || MessageDialog.openConfirm(
            shell, "Quit", "A file is still being written, and would be lost. Quit anyway?");
  }

  /** Text for a label, which would take an ampersand for a mnemonic. */
  public static String plain(String text) {
    return Ink.printable(text).replace("&", "&&");
  }

  public static void error(Shell shell, String title, String message) {
    MessageDialog.openError(shell, title, plain(message));
  }

  /** Returns a guard of the open traces that asks the user; any thread may then use it. */
  static OutputGuard createGuard(Shell shell) {
    Display display = shell.getDisplay();
    return new OutputGuard(
        Tabs.of(display).paths(),
        (file, reason) -> {
          if (!display.syncCall(() -> askToReplace(shell, file, reason))) {
            throw new DeclinedException();
          }
        });
  }

  private static boolean askToReplace(Shell shell, Path file, String reason) {
    // Cancel is the default button, so that a stray Return loses nothing.
    return new MessageDialog(
                shell,
                "Replace File",
                null,
                plain(file + ": " + reason + ". Replace it anyway?"),
                MessageDialog.WARNING,
                0,
                IDialogConstants.CANCEL_LABEL,
                "&Replace")
            .open()
        == 1;
  }

  /** Asks for the file of a picture, report or table, and writes it on a worker. */
  public static void save(
      Shell shell, String title, String name, String endings, BiConsumer<Path, Progress> write) {
    save(
        shell,
        title,
        name,
        endings,
        (file, guard, progress) -> {
          guard.check(file);
          write.accept(file, progress);
        });
  }

  /** Asks for a file, and runs {@code writer} on a worker. */
  public static void save(
      Shell shell, String title, String name, String endings, GuardedWriter writer) {
    OutputGuard guard = createGuard(shell);
    FileDialog dialog = new FileDialog(shell, SWT.SAVE);
    dialog.setText(title);
    dialog.setFilterExtensions(new String[] {endings});
    dialog.setFileName(name);
    dialog.setOverwrite(true);
    dialog
        .openDialog()
        .map(Path::of)
        .ifPresent(file ->
            new Worker(shell, message -> error(shell, "The file was not written", message))
                .replace(
                    progress -> {
                      WRITING.incrementAndGet();
                      try {
                        writer.write(file, guard, progress);
                      } catch (DeclinedException _) {
                        return file;
                      } catch (CancellationException _) {
                        throw new WeftException(
                            file, "the analyses were stopped, or the trace was closed");
                      } finally {
                        WRITING.decrementAndGet();
                      }
                      return file;
                    },
                    _ -> {}));
  }

  /** Lets the user step through the other occurrences of what is selected. */
  public static void findSimilar(Shell shell, Session session) {
    if (session.lifetime().isStopped()) {
      session.stopOrGoOn();
    }
    session
        .focus()
        .ifPresentOrElse(
            scope ->
                new Worker(shell, message -> error(shell, "Find Similar", message))
                    .replace(
                        _ -> Similar.find(session.trace(), scope, session.lifetime()),
                        found -> session.follow(found, found.indexAt(scope.startTicks()))),
            () ->
                MessageDialog.openInformation(
                    shell,
                    "Find Similar",
                    "First drag over the stretch of the timeline to look for."));
  }
}
