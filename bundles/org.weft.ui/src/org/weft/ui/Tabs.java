package org.weft.ui;

import com.google.common.base.Joiner;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.eclipse.e4.ui.model.application.MApplication;
import org.eclipse.e4.ui.model.application.ui.basic.MPart;
import org.eclipse.e4.ui.model.application.ui.basic.MPartStack;
import org.eclipse.e4.ui.workbench.modeling.EModelService;
import org.eclipse.e4.ui.workbench.modeling.EPartService;
import org.eclipse.swt.widgets.Display;
import org.weft.analysis.Trace;

/** Opens each trace in a tab of its own; the welcome page stands in while there is none. */
public final class Tabs {
  private static final String STACK = "org.weft.ui.traces";
  private static final String WELCOME = "org.weft.ui.welcome";
  private static final String TIMELINE = "org.weft.ui.timeline";
  private static final String COMPARE = "org.weft.ui.compare";
  private static final String PATHS = "paths";
  private static final String ON_SHOW = "onShow";

  private final MApplication application;
  private final EModelService model;
  private final Memory memory = new Memory();

  public Tabs(MApplication application, EModelService model) {
    this.application = application;
    this.model = model;
  }

  /** Makes these tabs available to the dialogs of {@code display}. */
  public void register(Display display) {
    display.setData(Tabs.class.getName(), this);
  }

  static Tabs of(Display display) {
    return (Tabs) display.getData(Tabs.class.getName());
  }

  public Memory memory() {
    return memory;
  }

  /** The traces that a tab was opened for. */
  public static List<Path> pathsOf(MPart tab) {
    return List.of((Path[]) tab.getTransientData().getOrDefault(PATHS, new Path[0]));
  }

  /** Runs an action whenever a tab is asked for again. */
  public static void onShow(MPart tab, Runnable action) {
    tab.getTransientData().put(ON_SHOW, action);
  }

  /** The open traces. */
  public List<Path> paths() {
    return tabs().stream().flatMap(tab -> pathsOf(tab).stream()).distinct().toList();
  }

  public void open(Path path) {
    show(TIMELINE, List.of(path));
  }

  public void openLinked(List<Path> paths) {
    show(TIMELINE, paths);
  }

  public void compare() {
    show(COMPARE, List.of());
  }

  public void close(MPart tab) {
    parts().hidePart(tab, true);
    tidy();
  }

  public void closeCurrent() {
    tabs().stream()
        .filter(tab -> tab.equals(tab.getParent().getSelectedElement()))
        .findFirst()
        .ifPresent(this::close);
  }

  /** Brings the welcome page back after the last tab has gone. */
  public void tidy() {
    if (tabs().isEmpty() && !model.find(WELCOME, application).isToBeRendered()) {
      parts().showPart((MPart) model.find(WELCOME, application), EPartService.PartState.ACTIVATE);
    }
  }

  /** Remembers the window for the next start. */
  public void remember() {
    memory.close(application.getChildren().getFirst(), model, paths());
  }

  private void show(String descriptor, List<Path> paths) {
    Optional<MPart> known =
        tabs().stream().filter(other -> pathsOf(other).equals(paths)).findFirst();
    MPart tab =
        known.orElseGet(() -> {
          MPart fresh = parts().createPart(descriptor);
          if (!paths.isEmpty()) {
            fresh.setLabel(
                Dialogs.plain(
                    paths.stream().map(Trace::name).collect(Collectors.joining(" above "))));
            fresh.setTooltip(Dialogs.plain(Joiner.on(", ").join(paths)));
          }
          fresh.getTransientData().put(PATHS, paths.toArray(Path[]::new));
          ((MPartStack) model.find(STACK, application)).getChildren().add(fresh);
          return fresh;
        });
    parts().showPart(tab, EPartService.PartState.ACTIVATE);
    model.find(WELCOME, application).setToBeRendered(false);
    if (known.isPresent() && tab.getTransientData().get(ON_SHOW) instanceof Runnable action) {
      action.run();
    }
  }

  private List<MPart> tabs() {
    return model.findElements(application, null, MPart.class).stream()
        .filter(part -> part.isToBeRendered() && part.getTransientData().containsKey(PATHS))
        .toList();
  }

  private EPartService parts() {
    return application.getChildren().getFirst().getContext().get(EPartService.class);
  }
}
