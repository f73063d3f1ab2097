package org.weft.ui.tables;

import jakarta.annotation.PostConstruct;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.jface.layout.GridLayoutFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.ToolItem;
import org.weft.render.notes.Note;
import org.weft.render.timeline.Timeline;
import org.weft.ui.Buttons;
import org.weft.ui.NoteDialog;
import org.weft.ui.Session;
import org.weft.ui.SessionView;
import org.weft.ui.Sessions;
import org.weft.ui.TableView;

/** Lists the notes and the saved views, and lets the user go to, edit and delete them. */
public final class NotesPart {
  @PostConstruct
  void create(Composite parent, Sessions sessions) {
    SessionView view = new SessionView(parent, sessions);
    Composite page = view.content();
    GridLayoutFactory.fillDefaults().numColumns(2).spacing(0, 0).applyTo(page);
    Buttons buttons = Buttons.in(page);
    GridDataFactory.fillDefaults().grab(true, false).applyTo(buttons.bar());
    TableView<Note> table = new TableView<>(page);
    table.filterField(page).moveAbove(table.control());
    GridDataFactory.fillDefaults().grab(true, true).span(2, 1).applyTo(table.control());
    Function<BiConsumer<Session, Note>, Runnable> withNote =
        action ->
            () ->
                sessions
                    .current()
                    .ifPresent(session ->
                        table.selected().ifPresent(note -> action.accept(session, note)));
    Runnable edit =
        withNote.apply((session, note) -> NoteDialog.edit(page.getShell(), session, note));
    Runnable go =
        withNote.apply((session, note) ->
            note.view()
                .ifPresentOrElse(
                    session::restore,
                    () -> session.zoomTo(Timeline.around(session.trace(), note.scope()))));
    List<ToolItem> actions =
        List.of(
            buttons.add("Edit…", "Edit the selected note", edit),
            buttons.add(
                "Delete",
                "Delete the selected note; Ctrl+Z brings it back",
                withNote.apply((session, note) ->
                    NoteDialog.save(page.getShell(), session, notes -> notes.remove(note)))));
    Runnable enable = () -> actions.forEach(item -> item.setEnabled(table.selected().isPresent()));
    table.on(SWT.Selection, _ -> enable.run());
    Set<Note> listed = new HashSet<>();
    table.on(SWT.Selection, _ -> go.run());
    table.on(SWT.DefaultSelection, _ -> edit.run());
    view.follow(
        "Your notes on a trace are listed here.",
        Session::notes,
        (session, notes, _) -> Note.table(session.trace(), notes),
        (_, notes) -> {
          table.show(notes);
          table.select(note -> !listed.contains(note));
          enable.run();
          listed.clear();
          listed.addAll(notes.rows());
          if (notes.rows().isEmpty()) {
            view.say(
                "No notes yet. Select a call, a range or a pattern, then press M in the timeline. B saves the view.");
          }
        });
  }
}
