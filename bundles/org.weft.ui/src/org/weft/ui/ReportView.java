package org.weft.ui;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.jface.layout.GridLayoutFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.StackLayout;
import org.eclipse.swt.graphics.GC;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Label;
import org.weft.analysis.Report;
import org.weft.analysis.Table;
import org.weft.model.Search;
import org.weft.model.Units;
import org.weft.render.Scene;

/** Shows one of a report's tables or pictures at a time, under a line with its remarks. */
public final class ReportView {
  private final Composite bar;
  private final Choices<String> which;
  private final Label summary;
  private List<String> facts = List.of();
  private final Composite stack;
  private final StackLayout layout = new StackLayout();
  private final TableView<Object> table;
  private final SceneCanvas canvas;
  private final Map<String, Runnable> pages = new LinkedHashMap<>();

  /** The given controls come first in its line. */
  public ReportView(Composite parent, Sessions sessions, Consumer<Composite> controls) {
    GridLayoutFactory.fillDefaults().spacing(0, 0).applyTo(parent);
    bar = new Composite(parent, SWT.NONE);
    GridDataFactory.fillDefaults().grab(true, false).applyTo(bar);
    controls.accept(bar);
    which = new Choices<>(bar, "What to show", List.of(), title -> title);
    summary = new Label(bar, SWT.WRAP);
    GridDataFactory.fillDefaults()
        .align(SWT.FILL, SWT.CENTER)
        .grab(true, false)
        .hint(1, SWT.DEFAULT)
        .applyTo(summary);
    summary.addListener(SWT.Resize, _ -> summary.getDisplay().asyncExec(this::summarise));
    stack = new Composite(parent, SWT.NONE);
    stack.setLayout(layout);
    GridDataFactory.fillDefaults().grab(true, true).applyTo(stack);
    table = new TableView<>(stack);
    table.filterField(bar);
    table.leadsToTimeline(sessions);
    canvas = new SceneCanvas(stack);
    GridLayoutFactory.fillDefaults()
        .numColumns(bar.getChildren().length)
        .extendedMargins(2, 2, 2, 2)
        .spacing(6, 0)
        .applyTo(bar);
    which.onChange(this::turn);
    stack.addListener(SessionView.FORGET, _ -> pages.clear());
  }

  public TableView<Object> table() {
    return table;
  }

  public SceneCanvas canvas() {
    return canvas;
  }

  public void turnTo(String title) {
    which.select(title);
    turn();
  }

  /** Shows pictures, by their names, and then a report's tables. Says whether there is any. */
  public boolean show(Map<String, Scene> pictures, Report report, boolean picturesFirst) {
    Map<String, Runnable> drawn = new LinkedHashMap<>();
    pictures.forEach((name, scene) ->
        drawn.put(
            name,
            () -> {
              layout.topControl = canvas.control();
              canvas.show(scene);
            }));
    pages.clear();
    pages.putAll(picturesFirst ? drawn : Map.of());
    facts = new ArrayList<>(report.remarks());
    for (Table<?> own : report.tables().stream().filter(any -> !any.shown().isEmpty()).toList()) {
      if (own.facts()) {
        facts.addAll(facts.size() - report.remarks().size(), items(own));
      } else {
        pages.put(
            own.title().replaceFirst(", .*", ""),
            () -> {
              layout.topControl = table.control();
              table.show(own.untyped());
            });
      }
    }
    pages.putAll(drawn);
    summary.setToolTipText(facts.stream().map(Dialogs::plain).collect(Collectors.joining("\n")));
    summarise();
    which.offer(pages.isEmpty() ? List.of("Nothing") : List.copyOf(pages.keySet()));
    turn();
    return !pages.isEmpty();
  }

  private void turn() {
    pages.getOrDefault(which.value(), () -> layout.topControl = null).run();
    stack.layout();
  }

  /** Shows as many whole facts as two lines hold; the tooltip has all. */
  private void summarise() {
    if (summary.isDisposed()) {
      return;
    }
    GC gc = new GC(summary);
    int fitting =
        Search.first(
            Math.min(1, facts.size()),
            facts.size(),
            i ->
                gc.stringExtent(String.join(" ", facts.subList(0, i + 1))).x
                    > 1.8 * summary.getSize().x);
    gc.dispose();
    String text =
        Units.unbroken(
            Dialogs.plain(
                String.join("   ", facts.subList(0, fitting))
                    + (fitting < facts.size() ? " …" : "")));
    if (!text.equals(summary.getText())) {
      summary.setText(text);
      summary.requestLayout();
    }
  }

  private static <R> List<String> items(Table<R> facts) {
    return facts.shown().stream()
        .map(column ->
            column.title().strip()
                + " "
                + column.text(facts.rows().getFirst())
                + (column.equals(facts.shown().getLast()) ? "." : ";"))
        .toList();
  }
}
