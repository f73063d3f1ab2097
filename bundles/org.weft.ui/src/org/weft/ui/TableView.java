package org.weft.ui;

import java.io.Writer;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.jface.dialogs.MessageDialog;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.dnd.Clipboard;
import org.eclipse.swt.dnd.TextTransfer;
import org.eclipse.swt.dnd.Transfer;
import org.eclipse.swt.graphics.GC;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Event;
import org.eclipse.swt.widgets.Menu;
import org.eclipse.swt.widgets.TableColumn;
import org.eclipse.swt.widgets.TableItem;
import org.eclipse.swt.widgets.Text;
import org.eclipse.swt.widgets.Widget;
import org.weft.analysis.Column;
import org.weft.analysis.Placed;
import org.weft.analysis.Table;
import org.weft.model.AtomicFile;
import org.weft.model.Units;
import org.weft.render.Ink;
import org.weft.render.report.DataFormats;

/**
 * Shows a {@link Table}, which can be sorted, filtered, copied and exported. The widget holds only
 * the rows that have been scrolled to, and a worker arranges the rest.
 */
public final class TableView<R> {
  private static final int MEASURED_ROWS = 100;
  private static final int PAGE = 1000;
  private static final int MOST_COPIED = 100_000;
  private static final int WIDEST = 300;
  private static final int PADDING = 18;

  private final org.eclipse.swt.widgets.Table widget;
  private final Worker worker;
  private Table<R> table = Table.rows("", "", List.of());
  private List<Column<R>> columns = List.of();
  private List<R> rows = List.of();
  private String filter = "";

  public TableView(Composite parent) {
    widget =
        new org.eclipse.swt.widgets.Table(parent, SWT.VIRTUAL | SWT.FULL_SELECTION | SWT.SINGLE);
    worker = new Worker(widget, message -> Dialogs.error(widget.getShell(), "Table", message));
    widget.setHeaderVisible(true);
    widget.addListener(SWT.SetData, this::fill);
    widget.addListener(SessionView.FORGET, _ -> show(Table.rows("", "", List.of())));
    widget.addListener(
        SWT.KeyDown,
        event -> {
          if (event.stateMask == SWT.MOD1 && event.keyCode == 'c') {
            copy();
          }
        });
    Menu menu = new Menu(widget);
    Buttons.item(menu, "&Copy All Rows\tCtrl+C", this::copy);
    Buttons.item(menu, "&Export as CSV…", this::export);
    widget.setMenu(menu);
  }

  public Control control() {
    return widget;
  }

  /** Adds a field whose words the rows must hold. */
  public Text filterField(Composite parent) {
    Text field = new Text(parent, SWT.SEARCH | SWT.ICON_CANCEL);
    field.setMessage("Filter rows");
    GridDataFactory.swtDefaults().hint(130, SWT.DEFAULT).applyTo(field);
    field.addModifyListener(_ -> {
      filter = field.getText().toLowerCase(Locale.ROOT).strip();
      arrange();
    });
    return field;
  }

  /** Calls an action with the row on which an SWT event happens, such as a selection. */
  public void on(int eventType, Consumer<R> action) {
    widget.addListener(eventType, _ -> selected().ifPresent(action));
  }

  /** Makes a row that has a place lead there. */
  public void leadsToTimeline(Sessions sessions) {
    on(
        SWT.Selection,
        row ->
            sessions
                .current()
                .filter(session -> session.trace().store().timed())
                .ifPresent(session -> {
                  if (row instanceof Placed placed) {
                    session.reveal(
                        placed.place(),
                        columns.stream()
                                .filter(column -> column.type() == Column.Type.TEXT)
                                .findFirst()
                                .map(column -> column.text(row).strip() + ", ")
                                .orElse("")
                            + placed.place().describe(session.trace()),
                        placed.place());
                  }
                }));
  }

  public Optional<R> selected() {
    return widget.getSelectionIndex() < 0
        ? Optional.empty()
        : Optional.of(rows.get(widget.getSelectionIndex()));
  }

  /** Selects the first row for which the test holds, or none. */
  public void select(Predicate<R> test) {
    int index =
        IntStream.range(0, widget.getItemCount())
            .filter(i -> test.test(rows.get(i)))
            .findFirst()
            .orElse(-1);
    if (index < 0) {
      widget.deselectAll();
    } else if (index != widget.getSelectionIndex()) {
      widget.setSelection(index);
    }
  }

  public void show(Table<R> next) {
    worker.cancel();
    widget.setItemCount(0);
    Arrays.stream(widget.getColumns()).forEach(Widget::dispose);
    table = next;
    columns = next.shown();
    GC gc = new GC(widget);
    for (Column<R> column : columns) {
      TableColumn heading =
          new TableColumn(widget, column.type().isNumber() ? SWT.RIGHT : SWT.LEFT);
      heading.setText(column.title());
      int width =
          Stream.concat(
                  Stream.of(column.title() + " "),
                  next.rows().stream().limit(MEASURED_ROWS).map(column::text))
              .sorted(Comparator.comparingInt(text -> -text.length()))
              .limit(3)
              .mapToInt(text -> gc.stringExtent(text).x)
              .max()
              .orElse(0);
      heading.setWidth(
          PADDING + (column.equals(columns.getLast()) ? width : Math.min(WIDEST, width)));
      heading.addListener(
          SWT.Selection,
          _ -> {
            widget.setSortDirection(
                (heading.equals(widget.getSortColumn())
                        ? widget.getSortDirection() == SWT.UP
                        : column.type().isNumber())
                    ? SWT.DOWN
                    : SWT.UP);
            widget.setSortColumn(heading);
            arrange();
          });
    }
    gc.dispose();
    // GTK stretches the last column, which would pull its numbers away from their rows.
    new TableColumn(widget, SWT.LEFT).setWidth(PADDING);
    setRows(next.rows());
    if (!filter.isEmpty()) {
      arrange();
    }
  }

  private void fill(Event event) {
    // GTK also asks for a row that it is removing.
    if (event.index < 0) {
      return;
    }
    R row = rows.get(event.index);
    ((TableItem) event.item)
        .setText(
            columns.stream().map(column -> Ink.printable(column.text(row))).toArray(String[]::new));
    if (event.index == widget.getItemCount() - 1 && widget.getItemCount() < rows.size()) {
      worker.onUiThread(
          () -> widget.setItemCount(Math.min(rows.size(), widget.getItemCount() + PAGE)));
    }
  }

  private void setRows(List<R> next) {
    Optional<R> before = selected();
    widget.setItemCount(0);
    rows = next;
    widget.setItemCount(Math.min(rows.size(), PAGE));
    before.ifPresent(row -> select(row::equals));
  }

  private void arrange() {
    Table<R> all = table;
    String words = filter;
    Optional<Column<R>> by =
        Optional.ofNullable(widget.getSortColumn())
            .map(widget::indexOf)
            .filter(index -> index >= 0)
            .map(columns::get);
    boolean descending = widget.getSortDirection() == SWT.DOWN;
    worker.replace(progress -> all.arranged(words, by, descending, progress), this::setRows);
  }

  private void copy() {
    Stream<Stream<String>> lines =
        Stream.concat(
            Stream.of(
                columns.stream()
                    .map(Column::title)
                    .map(org.weft.model.Text::forSpreadsheet)
                    .map(Ink::printable)),
            rows.stream()
                .limit(MOST_COPIED)
                .map(row ->
                    columns.stream().map(column -> Ink.printable(column.spreadsheetText(row)))));
    worker.follow(
        _ ->
            lines
                .map(cells -> cells.collect(Collectors.joining("\t", "", "\n")))
                .collect(Collectors.joining()),
        text -> {
          Clipboard clipboard = new Clipboard(widget.getDisplay());
          clipboard.setContents(new Object[] {text}, new Transfer[] {TextTransfer.getInstance()});
          clipboard.dispose();
          if (rows.size() > MOST_COPIED) {
            MessageDialog.openInformation(
                widget.getShell(),
                "Copy",
                "The first " + Units.count(MOST_COPIED, "row") + " are copied. An export has all.");
          }
        });
  }

  private void export() {
    Table<R> shown = new Table<>(table.id(), table.title(), table.facts(), rows, table.columns());
    Dialogs.save(
        widget.getShell(),
        "Export as CSV",
        table.id() + ".csv",
        "*.csv",
        (file, _) ->
            AtomicFile.write(
                file,
                draft -> {
                  try (Writer out = Files.newBufferedWriter(draft)) {
                    DataFormats.csv(shown, out);
                  }
                }));
  }
}
