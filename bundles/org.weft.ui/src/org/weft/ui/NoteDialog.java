package org.weft.ui;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.eclipse.jface.dialogs.Dialog;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.layout.RowLayout;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Label;
import org.eclipse.swt.widgets.Shell;
import org.eclipse.swt.widgets.Text;
import org.jspecify.annotations.Nullable;
import org.weft.model.WeftException;
import org.weft.render.notes.Note;
import org.weft.render.notes.Notes;

/** Asks for a note's text and style, and saves it. */
public final class NoteDialog extends Dialog {
  private static final List<Note.Style> STYLES =
      List.of(Note.Style.RANGE, Note.Style.HIGHLIGHT, Note.Style.ARROW, Note.Style.TEXT);

  private final Session session;
  private final Note given;
  private Note note;

  private NoteDialog(Shell parent, Session session, Note given) {
    super(parent);
    this.session = session;
    this.given = note = given;
  }

  /** Asks for a new note on what is selected or chosen. */
  public static void add(Shell shell, Session session) {
    edit(
        shell,
        session,
        new Note("", session.anchor(), session.subject(), Note.Style.RANGE, Optional.empty()));
  }

  public static void saveView(Shell shell, Session session) {
    edit(shell, session, Note.of("", session.saved()));
  }

  public static void edit(Shell shell, Session session, Note note) {
    new NoteDialog(shell, session, note).open();
  }

  /**
   * Saves a change that can be undone, and says whether that worked; if not, the user has been
   * told.
   */
  public static boolean save(Shell shell, Session session, Consumer<List<Note>> change) {
    List<Note> before = new ArrayList<>();
    List<Note> after = new ArrayList<>();
    boolean saved =
        write(
            shell,
            session,
            notes -> {
              before.addAll(notes);
              change.accept(notes);
              after.addAll(notes);
            });
    if (saved) {
      session.onUndo(() ->
          write(
              shell,
              session,
              notes -> {
                // What another window has added since then stays.
                notes.removeAll(after);
                notes.addAll(0, before);
              }));
    }
    return saved;
  }

  private static boolean write(Shell shell, Session session, Consumer<List<Note>> change) {
    try {
      session.setNotes(Notes.of(session.trace()).edit(change, Dialogs.createGuard(shell)));
      return true;
    } catch (Dialogs.DeclinedException _) {
      return false;
    } catch (WeftException failure) {
      Dialogs.error(shell, "The notes were not saved", String.valueOf(failure.getMessage()));
      return false;
    }
  }

  @Override
  protected Control createDialogArea(@Nullable Composite parent) {
    boolean isView = given.view().isPresent();
    getShell()
        .setText(isView ? "Name the View" : given.text().isEmpty() ? "Add Note" : "Edit Note");
    Composite area = (Composite) super.createDialogArea(parent);
    Label where = new Label(area, SWT.WRAP);
    where.setText(Dialogs.plain(given.where(session.trace())));
    Text text = new Text(area, SWT.BORDER);
    text.setText(given.text());
    text.selectAll();
    Stream.of(where, text).forEach(GridDataFactory.fillDefaults().hint(520, SWT.DEFAULT)::applyTo);
    text.addModifyListener(_ -> note = note.reworded(text.getText().strip(), note.style()));
    Composite styles = new Composite(area, SWT.NONE);
    styles.setLayout(new RowLayout());
    for (Note.Style style : isView ? List.<Note.Style>of() : STYLES) {
      Button button = new Button(styles, SWT.RADIO);
      button.setText("&" + style.title());
      button.setSelection(style == given.style());
      button.addListener(
          SWT.Selection,
          _ -> note = note.reworded(note.text(), button.getSelection() ? style : note.style()));
    }
    return area;
  }

  /** After a failure to save, the dialog stays, so that nothing typed is lost. */
  @Override
  protected void okPressed() {
    if (!note.text().isEmpty()
        && save(
            getParentShell(),
            session,
            notes -> {
              if (!Collections.replaceAll(notes, given, note)) {
                notes.add(note);
              }
            })) {
      super.okPressed();
    }
  }
}
