package org.weft.ui.internal;

import com.google.common.io.Files;
import jakarta.annotation.PostConstruct;
import jakarta.inject.Inject;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.e4.core.di.annotations.Optional;
import org.eclipse.e4.ui.di.UIEventTopic;
import org.eclipse.e4.ui.model.application.MApplication;
import org.eclipse.e4.ui.model.application.ui.basic.MWindow;
import org.eclipse.e4.ui.workbench.UIEvents;
import org.eclipse.e4.ui.workbench.modeling.EModelService;
import org.eclipse.e4.ui.workbench.modeling.IWindowCloseHandler;
import org.eclipse.equinox.app.IApplicationContext;
import org.eclipse.jface.dialogs.MessageDialog;
import org.eclipse.swt.dnd.DND;
import org.eclipse.swt.dnd.DropTarget;
import org.eclipse.swt.dnd.FileTransfer;
import org.eclipse.swt.graphics.Rectangle;
import org.eclipse.swt.widgets.Display;
import org.eclipse.swt.widgets.Shell;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.event.Event;
import org.weft.analysis.Product;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.model.Progress;
import org.weft.model.WeftException;
import org.weft.render.Ink;
import org.weft.render.Pictures;
import org.weft.render.notes.Note;
import org.weft.render.notes.Notes;
import org.weft.render.timeline.Marks;
import org.weft.render.timeline.Timeline;
import org.weft.ui.Dialogs;
import org.weft.ui.NoteDialog;
import org.weft.ui.Sessions;
import org.weft.ui.Tabs;
import org.weft.ui.Theme;
import tools.jackson.databind.ObjectMapper;

/**
 * Sets up what the parts share, lets the window take drops, and opens the traces of the command
 * line.
 */
public final class Startup {
  private final List<String> failedPlugIns = DropIns.install();

  @PostConstruct
  void share(MApplication application, EModelService model, Display display) {
    // Fonts and Jackson are slow to load, and the UI thread would be the first to ask for them.
    Thread.ofPlatform()
        .daemon()
        .start(() -> Ink.width(new ObjectMapper().createObjectNode().toString(), Ink.PLAIN));
    application.getContext().set(Sessions.class, new Sessions());
    Tabs tabs = new Tabs(application, model);
    application.getContext().set(Tabs.class, tabs);
    // The application reads this property after it has made its add-ons.
    System.setProperty(
        "applicationCSS",
        "platform:/plugin/org.weft.ui/css/" + (Theme.isDark() ? "dark" : "weft") + ".css");
    MWindow window = application.getChildren().getFirst();
    tabs.memory().arrange(window, model);
    Rectangle screen = display.getPrimaryMonitor().getClientArea();
    window.setWidth(Math.min(window.getWidth(), screen.width));
    window.setHeight(Math.min(window.getHeight(), screen.height));
    window.setX(screen.x + (screen.width - window.getWidth()) / 2);
    window.setY(screen.y + (screen.height - window.getHeight()) / 2);
  }

  @Inject
  @Optional
  void started(
      @UIEventTopic(UIEvents.UILifeCycle.APP_STARTUP_COMPLETE) Event event,
      MApplication application,
      IApplicationContext launch) {
    MWindow window = application.getChildren().getFirst();
    Shell shell = (Shell) window.getWidget();
    Tabs tabs = application.getContext().get(Tabs.class);
    Sessions sessions = application.getContext().get(Sessions.class);
    sessions.listen(
        shell,
        () ->
            window.setLabel(
                sessions
                        .current()
                        .map(session -> Ink.printable(session.trace().name()) + " - ")
                        .orElse("")
                    + "Weft"));
    acceptDrops(shell, tabs, sessions);
    tabs.register(shell.getDisplay());
    shell.setImage(Theme.icon("weft"));
    // One icon per event, so that a timeline's buttons find theirs ready.
    Objects.requireNonNull(
            Objects.requireNonNull(FrameworkUtil.getBundle(Startup.class)).getEntryPaths("icons"))
        .asIterator()
        .forEachRemaining(icon ->
            shell.getDisplay().asyncExec(() -> Theme.icon(Files.getNameWithoutExtension(icon))));
    window
        .getContext()
        .set(
            IWindowCloseHandler.class,
            _ -> {
              if (!Dialogs.mayQuit(shell)) {
                return false;
              }
              tabs.remember();
              return true;
            });
    String[] arguments =
        (String[])
            Objects.requireNonNull(launch.getArguments().get(IApplicationContext.APPLICATION_ARGS));
    List<Path> given =
        IntStream.range(1, arguments.length)
            .filter(i -> arguments[i - 1].equals("-open"))
            .mapToObj(i -> Path.of(arguments[i]))
            .toList();
    List<Path> first = given.isEmpty() ? tabs.memory().lastOpen() : given;
    first.forEach(tabs::open);
    if (first.isEmpty()) {
      Thread.ofPlatform().daemon().start(Startup::warmUp);
    }
    failedPlugIns.forEach(failure -> Dialogs.error(shell, "A plug-in cannot be used", failure));
  }

  /** Draws the sample unseen while the user chooses a trace, whose code is then loaded. */
  private static void warmUp() {
    try (Trace sample = Trace.open(Product.sample(), Progress.NONE)) {
      Pictures.image(
          new Timeline(sample.repaired(Progress.NONE), Scope.whole(sample), Marks.NONE),
          1200,
          600,
          1,
          Progress.NONE);
    } catch (WeftException _) {
      // Opening a trace will say what is wrong.
    }
  }

  /** Notes join those of the current trace, and several traces may be compared. */
  private static void dropped(List<Path> paths, Shell shell, Tabs tabs, Sessions sessions) {
    List<Path> traces =
        paths.stream().filter(path -> !path.toString().endsWith(Notes.SUFFIX)).toList();
    traces.forEach(tabs::open);
    if (traces.isEmpty()) {
      sessions
          .current()
          .ifPresentOrElse(
              session ->
                  paths.forEach(file ->
                      NoteDialog.save(
                          shell,
                          session,
                          notes -> {
                            List<Note> sent = Notes.sent(file, session.trace());
                            Notes.merge(notes, sent);
                            session.restoreLastSaved(sent);
                          })),
              () ->
                  Dialogs.error(
                      shell, "These are notes", "First open the trace that they are on."));
    } else if (traces.size() > 1
        && MessageDialog.openQuestion(
            shell, "Compare", "Compare these " + traces.size() + " traces?")) {
      tabs.compare();
    }
  }

  private static void acceptDrops(Shell shell, Tabs tabs, Sessions sessions) {
    // Never a move: the source would then delete the trace.
    DropTarget target = new DropTarget(shell, DND.DROP_COPY | DND.DROP_DEFAULT);
    target.setTransfer(FileTransfer.getInstance());
    for (int type :
        new int[] {DND.DragEnter, DND.DragOver, DND.DragOperationChanged, DND.DropAccept}) {
      target.addListener(type, drag -> drag.detail = DND.DROP_COPY);
    }
    target.addListener(
        DND.Drop,
        drop -> {
          if (drop.data instanceof String[] paths) {
            shell
                .getDisplay()
                .asyncExec(
                    () -> dropped(Stream.of(paths).map(Path::of).toList(), shell, tabs, sessions));
          }
        });
  }
}
