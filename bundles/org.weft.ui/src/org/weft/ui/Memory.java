package org.weft.ui;

import com.google.common.base.Strings;
import java.io.File;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.e4.ui.model.application.ui.MUIElement;
import org.eclipse.e4.ui.model.application.ui.basic.MPartStack;
import org.eclipse.e4.ui.model.application.ui.basic.MWindow;
import org.eclipse.e4.ui.workbench.modeling.EModelService;
import org.weft.analysis.Preferences;
import org.weft.render.notes.Note;
import org.weft.render.notes.NoteFormat;
import org.weft.render.timeline.View;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.ObjectMapper;

/**
 * What one start of the workbench tells the next: the layout, the recent traces, and where the user
 * was in each.
 */
public final class Memory {
  private static final int MOST_RECENT = 8;

  private final Preferences preferences = new Preferences();
  private final Set<Session> open = new LinkedHashSet<>();

  public List<Path> recent() {
    return paths("recent");
  }

  /** The traces that were open at the end. */
  public List<Path> lastOpen() {
    return paths("open");
  }

  /** Notes that a trace is open, and says where the user last was in it. */
  public Optional<View> enter(Session session) {
    open.add(session);
    Path path = session.trace().path();
    preferences.put(
        "recent",
        lines(Stream.concat(Stream.of(path), recent().stream()).distinct().limit(MOST_RECENT)));
    preferences.save();
    return preferences.list("views").stream()
        .filter(line -> line.startsWith(session.trace().fingerprint()))
        .findFirst()
        .flatMap(line -> {
          try {
            return NoteFormat.read(new ObjectMapper().readTree(line.substring(line.indexOf(' '))))
                .view();
          } catch (JacksonException | IllegalArgumentException _) {
            return Optional.empty();
          }
        });
  }

  public void leave(Session session) {
    if (open.remove(session)) {
      String run = session.trace().fingerprint();
      preferences.put(
          "views",
          lines(
              Stream.concat(
                      Stream.of(run + " " + NoteFormat.write(Note.of("", session.saved()))),
                      preferences.list("views").stream().filter(line -> !line.startsWith(run)))
                  .limit(4 * MOST_RECENT)));
      preferences.save();
    }
  }

  public void setTheme(String name) {
    preferences.put(Preferences.THEME, name);
  }

  /** Sizes the window and its parts as they last were. */
  public void arrange(MWindow window, EModelService model) {
    List<Integer> size =
        preferences.list("size").stream()
            .filter(side -> side.matches("\\d{1,5}"))
            .map(Integer::valueOf)
            .filter(side -> side >= 400)
            .toList();
    if (size.size() == 2) {
      window.setWidth(size.getFirst());
      window.setHeight(size.getLast());
    }
    for (MUIElement area : areas(window, model)) {
      Optional.of(preferences.get(area.getElementId()))
          .filter(weight -> weight.matches("\\d{1,6}"))
          .ifPresent(area::setContainerData);
      if (area instanceof MPartStack stack) {
        stack.getChildren().stream()
            .filter(part -> preferences.list("parts").contains(part.getElementId()))
            .findFirst()
            .ifPresent(stack::setSelectedElement);
      }
    }
  }

  /** Writes all down, at the end. */
  public void close(MWindow window, EModelService model, List<Path> traces) {
    List.copyOf(open).forEach(this::leave);
    preferences.put("open", lines(traces.stream()));
    preferences.put("size", lines(Stream.of(window.getWidth(), window.getHeight())));
    areas(window, model)
        .forEach(area ->
            preferences.put(area.getElementId(), Strings.nullToEmpty(area.getContainerData())));
    preferences.put(
        "parts",
        lines(
            model.findElements(window, null, MPartStack.class).stream()
                .skip(1)
                .flatMap(stack -> Stream.ofNullable(stack.getSelectedElement()))
                .map(MUIElement::getElementId)));
    preferences.save();
  }

  private static List<MUIElement> areas(MWindow window, EModelService model) {
    return Stream.of("left", "traces", "below", "side")
        .map(name -> model.find("org.weft.ui." + name, window))
        .toList();
  }

  private List<Path> paths(String key) {
    return preferences.list(key).stream()
        .map(File::new)
        .filter(File::exists)
        .map(File::toPath)
        .toList();
  }

  private static String lines(Stream<?> values) {
    return values.map(String::valueOf).collect(Collectors.joining("\n"));
  }
}
