package org.weft.ui.timeline;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.jface.layout.GridLayoutFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Shell;
import org.eclipse.swt.widgets.Text;
import org.eclipse.swt.widgets.ToolItem;
import org.weft.analysis.Readings;
import org.weft.analysis.Scope;
import org.weft.diagnosis.Query;
import org.weft.render.timeline.Look;
import org.weft.ui.Buttons;
import org.weft.ui.Choices;
import org.weft.ui.Dialogs;
import org.weft.ui.ExportDialog;
import org.weft.ui.KeySheet;
import org.weft.ui.NoteDialog;
import org.weft.ui.Session;
import org.weft.ui.Sessions;

/** The line above a timeline: its buttons, how it is drawn, and the search. */
final class Controls {
  private static final String NO_COUNTER = "No counter";

  private final Text search;

  Controls(Composite page, Sessions sessions, Session session, Runnable afterSearch) {
    Composite line = new Composite(page, SWT.NONE);
    GridDataFactory.fillDefaults().grab(true, false).applyTo(line);
    buttons(line, sessions, session);
    Choices<Look.Level> rows =
        new Choices<>(
            line,
            "What a row stands for; a click on a row's name unfolds it",
            List.of(Look.Level.values()),
            Look.Level::title);
    rows.onChange(() -> session.draw(look -> look.withRows(rows.value())));
    Choices<Look.Colouring> colours =
        new Choices<>(
            line,
            "What the colours stand for",
            List.of(Look.Colouring.values()),
            Look.Colouring::title);
    colours.onChange(() -> session.draw(look -> look.withColouring(colours.value())));
    List<String> names = Readings.names(session.trace());
    if (!names.isEmpty()) {
      Choices<String> counters =
          new Choices<>(
              line,
              "The counter under the rows",
              Stream.concat(Stream.of(NO_COUNTER), names.stream()).toList(),
              name -> Ascii.truncate(name, 40, "…"));
      GridDataFactory.swtDefaults().hint(130, SWT.DEFAULT).applyTo(counters.control());
      counters.onChange(() ->
          session.draw(look ->
              look.withCounters(
                  names.contains(counters.value()) ? List.of(counters.value()) : List.of())));
      sessions.follow(
          line, () -> counters.select(Iterables.getFirst(session.look().counters(), NO_COUNTER)));
    }
    search = searchField(line, session, afterSearch);
    GridLayoutFactory.fillDefaults()
        .numColumns(line.getChildren().length)
        .extendedMargins(0, 3, 2, 2)
        .spacing(4, 0)
        .applyTo(line);
    sessions.follow(
        line,
        () -> {
          rows.select(session.look().rows());
          colours.select(session.look().colouring());
          if (!search.isFocusControl() && !search.getText().equals(session.look().filter())) {
            search.setText(session.look().filter());
          }
        });
  }

  void startSearch() {
    search.setFocus();
    search.selectAll();
  }

  private static void buttons(Composite line, Sessions sessions, Session session) {
    Shell shell = line.getShell();
    Buttons buttons = Buttons.in(line);
    buttons.icon(
        SWT.PUSH,
        "whole",
        "Show the whole run (Home)",
        () -> session.zoomTo(Scope.whole(session.trace())));
    ToolItem fit =
        buttons.icon(SWT.PUSH, "fit", "Zoom to the selection or the instance (F)", session::fit);
    buttons.icon(SWT.PUSH, "undo", "Undo the last zoom or edit (Ctrl+Z)", session::undo);
    ToolItem previous =
        buttons.icon(
            SWT.PUSH,
            "previous",
            "Previous instance, iteration or match (,)",
            () -> session.step(-1));
    ToolItem next =
        buttons.icon(
            SWT.PUSH, "next", "Next instance, iteration or match (.)", () -> session.step(1));
    buttons.icon(
        SWT.PUSH,
        "similar",
        "Find where the selected stretch occurs again (Ctrl+F)",
        () -> Dialogs.findSimilar(shell, session));
    ToolItem path =
        buttons.icon(
            SWT.CHECK,
            "path",
            "Critical path: the chain of work that sets the run's length (P)",
            () -> session.draw(Look::withOtherPath));
    ToolItem logical =
        buttons.icon(
            SWT.CHECK,
            "logical",
            "Logical time: line the ranks up by step, and colour by lateness (L)",
            () -> session.draw(Look::withOtherTime));
    buttons.icon(
        SWT.PUSH,
        "note",
        "Add a note on what is selected (M)",
        () -> NoteDialog.add(shell, session));
    buttons.icon(
        SWT.PUSH,
        "view",
        "Save this view under a name (B)",
        () -> NoteDialog.saveView(shell, session));
    buttons.icon(
        SWT.PUSH,
        "export",
        "Export this view as SVG, PDF or PNG (Ctrl+E)",
        () -> ExportDialog.open(shell, session, session.timeline(), "timeline"));
    buttons.icon(SWT.PUSH, "keys", "List the keys (?)", () -> KeySheet.open(shell));
    sessions.follow(
        line,
        () -> {
          fit.setEnabled(session.selection().isPresent() || session.choice().isPresent());
          path.setSelection(session.look().criticalPath());
          logical.setSelection(session.look().logical());
          previous.setEnabled(session.canStep());
          next.setEnabled(session.canStep());
        });
  }

  private static Text searchField(Composite line, Session session, Runnable afterSearch) {
    Text field = new Text(line, SWT.SEARCH | SWT.ICON_CANCEL);
    field.setMessage("Search (/)");
    field.setToolTipText(
        "Press Enter to look for calls, then . and , to step. Such as: " + Query.EXAMPLE);
    GridDataFactory.fillDefaults()
        .align(SWT.FILL, SWT.CENTER)
        .grab(true, false)
        .hint(40, SWT.DEFAULT)
        .applyTo(field);
    field.addListener(
        SWT.DefaultSelection,
        _ -> {
          try {
            String filter = Query.checked(field.getText().strip());
            session.draw(look -> look.withFilter(filter));
            afterSearch.run();
          } catch (IllegalArgumentException wrong) {
            Dialogs.error(field.getShell(), "Search", String.valueOf(wrong.getMessage()));
          }
        });
    return field;
  }
}
