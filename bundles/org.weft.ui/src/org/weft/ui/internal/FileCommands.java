package org.weft.ui.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.eclipse.e4.core.di.annotations.Execute;
import org.eclipse.e4.ui.di.AboutToShow;
import org.eclipse.e4.ui.model.application.ui.menu.MDirectMenuItem;
import org.eclipse.e4.ui.model.application.ui.menu.MMenuElement;
import org.eclipse.e4.ui.model.application.ui.menu.MMenuItem;
import org.eclipse.e4.ui.workbench.IWorkbench;
import org.eclipse.e4.ui.workbench.modeling.EModelService;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.DirectoryDialog;
import org.eclipse.swt.widgets.FileDialog;
import org.eclipse.swt.widgets.Shell;
import org.weft.analysis.Product;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.flowgraph.Compressor;
import org.weft.flowgraph.Store;
import org.weft.model.WeftException;
import org.weft.render.Choice;
import org.weft.render.notes.Note;
import org.weft.render.notes.Notes;
import org.weft.render.output.StoreOutput;
import org.weft.render.report.HtmlReport;
import org.weft.render.timeline.Timeline;
import org.weft.render.timeline.View;
import org.weft.ui.Dialogs;
import org.weft.ui.ExportDialog;
import org.weft.ui.Session;
import org.weft.ui.Tabs;

/** The handlers of the File menu. */
public final class FileCommands {
  private FileCommands() {}

  public static final class OpenFile {
    @Execute
    void run(Shell shell, Tabs tabs) {
      FileDialog dialog = new FileDialog(shell, SWT.OPEN);
      dialog.setText("Open Trace");
      dialog.openDialog().map(Path::of).ifPresent(tabs::open);
    }
  }

  public static final class OpenFolder {
    @Execute
    void run(Shell shell, Tabs tabs) {
      DirectoryDialog dialog = new DirectoryDialog(shell);
      dialog.setText("Open Trace Folder");
      dialog.openDialog().map(Path::of).ifPresent(tabs::open);
    }
  }

  public static final class OpenSample {
    @Execute
    void run(Tabs tabs) {
      tabs.open(Product.sample());
    }
  }

  public static final class Export extends SessionCommand {
    @Override
    void run(Shell shell, Session session) {
      ExportDialog.open(shell, session, session.timeline(), "timeline");
    }
  }

  public static final class Report extends SessionCommand {
    @Override
    void run(Shell shell, Session session) {
      Trace trace = session.trace();
      View view = new View(Scope.whole(trace), session.look(), "", Choice.ALL);
      List<Note> notes = session.notes();
      Dialogs.save(
          shell,
          "Export Report",
          trace.name() + ".html",
          "*.html",
          (file, _) ->
              HtmlReport.write(
                  Timeline.of(trace, view, notes, session.lifetime()), file, session.lifetime()));
    }
  }

  /** Writes the trace as one file, and beside it the notes with the present view. */
  public static final class Send extends SessionCommand {
    @Override
    void run(Shell shell, Session session) {
      Trace trace = session.trace();
      List<Note> notes =
          Stream.concat(
                  session.notes().stream(), Stream.of(Note.of("As it was sent", session.saved())))
              .toList();
      Dialogs.save(
          shell,
          "Save Trace and Notes to Send",
          trace.name() + ".weft",
          "*.weft",
          (file, guard, progress) -> {
            if (!file.toString().endsWith(".weft")) {
              throw new WeftException(file, "the name must end in .weft");
            }
            Path sidecar = file.resolveSibling(Trace.name(file) + Notes.SUFFIX);
            Notes.of(trace).checkCopy(notes, sidecar, guard);
            // The open .weft file is already what would be written.
            if (!Store.isStore(trace.path()) || !isSameFile(file, trace.path())) {
              StoreOutput output =
                  new StoreOutput(
                      file,
                      trace.store().timed() ? Compressor.Mode.LOSSLESS : Compressor.Mode.ORDER_ONLY,
                      guard);
              output.check();
              output.write(trace.store().source(), _ -> {}, progress);
            }
            Notes.of(trace).saveCopy(notes, sidecar, guard);
          });
    }

    private static boolean isSameFile(Path file, Path other) {
      try {
        return Files.exists(file) && Files.isSameFile(file, other);
      } catch (IOException failure) {
        throw new WeftException(file, failure);
      }
    }
  }

  public static final class Recent {
    @AboutToShow
    void list(List<MMenuElement> items, EModelService model, Tabs tabs) {
      for (Path path : tabs.memory().recent()) {
        MDirectMenuItem item = model.createModelElement(MDirectMenuItem.class);
        item.setLabel(Dialogs.plain(path.toString()));
        item.setContributionURI("bundleclass://org.weft.ui/" + Recent.class.getName());
        item.getTransientData().put("path", path);
        items.add(item);
      }
    }

    @Execute
    void run(MMenuItem item, Tabs tabs) {
      tabs.open((Path) Objects.requireNonNull(item.getTransientData().get("path")));
    }
  }

  public static final class Close {
    @Execute
    void run(Tabs tabs) {
      tabs.closeCurrent();
    }
  }

  public static final class Quit {
    @Execute
    void run(Shell shell, IWorkbench workbench, Tabs tabs) {
      if (Dialogs.mayQuit(shell)) {
        tabs.remember();
        workbench.close();
      }
    }
  }
}
