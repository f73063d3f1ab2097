package org.weft.ui.tables;

import jakarta.annotation.PostConstruct;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.jface.layout.GridLayoutFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.CLabel;
import org.eclipse.swt.custom.SashForm;
import org.eclipse.swt.widgets.Composite;
import org.weft.analysis.Scope;
import org.weft.analysis.Table;
import org.weft.analysis.Trace;
import org.weft.model.Progress;
import org.weft.model.Units;
import org.weft.patterns.PatternAnalysis;
import org.weft.patterns.Patterns;
import org.weft.render.Choice;
import org.weft.render.Scene;
import org.weft.render.notes.Note;
import org.weft.render.patterns.PatternCard;
import org.weft.render.patterns.PatternPage;
import org.weft.render.patterns.PatternSheet;
import org.weft.ui.Buttons;
import org.weft.ui.Dialogs;
import org.weft.ui.ExportDialog;
import org.weft.ui.SceneCanvas;
import org.weft.ui.Session;
import org.weft.ui.SessionView;
import org.weft.ui.Sessions;
import org.weft.ui.TableView;
import org.weft.ui.Worker;

/**
 * Lists the patterns of the selection. Choosing one outlines its instances; opening it zooms to
 * one.
 */
public final class PatternsPart {
  private record Found(
      Trace trace, Patterns patterns, Table<PatternAnalysis.Row> table, String whyNone) {}

  private Optional<Found> found = Optional.empty();

  @PostConstruct
  void create(Composite parent, Sessions sessions) {
    SessionView view = new SessionView(parent, sessions);
    SashForm halves = new SashForm(view.content(), SWT.HORIZONTAL);
    Composite list = new Composite(halves, SWT.NONE);
    GridLayoutFactory.fillDefaults().numColumns(3).spacing(0, 0).applyTo(list);
    TableView<PatternAnalysis.Row> table = new TableView<>(list);
    GridDataFactory.fillDefaults().grab(true, true).span(3, 1).applyTo(table.control());
    CLabel explained = new CLabel(list, SWT.NONE);
    GridDataFactory.fillDefaults().grab(true, false).hint(0, SWT.DEFAULT).applyTo(explained);
    table.filterField(list);
    Buttons buttons = Buttons.in(list);
    Worker exporter =
        new Worker(list, message -> Dialogs.error(list.getShell(), "Pattern Sheet", message));
    buttons.add(
        "Sheet…",
        "Export the chosen pattern with one instance and its notes, or else the costliest patterns",
        () ->
            sessions
                .current()
                .ifPresent(session ->
                    found.ifPresent(all -> {
                      Optional<Choice> choice = session.choice();
                      List<Note> notes = session.notes();
                      exporter.replace(
                          progress ->
                              choice
                                  .<Scene>map(
                                      own -> PatternPage.of(all.trace, own, notes, progress))
                                  .orElseGet(
                                      () -> new PatternSheet(all.trace, all.patterns, all.table)),
                          sheet -> ExportDialog.open(list.getShell(), session, sheet, "patterns"));
                    })));
    list.addListener(SessionView.FORGET, _ -> found = Optional.empty());
    SceneCanvas card = new SceneCanvas(halves);
    card.exportable(sessions, "pattern");
    halves.setWeights(58, 42);

    connect(table, card, sessions);
    follow(view, table, card, explained, sessions);
  }

  private void connect(TableView<PatternAnalysis.Row> table, SceneCanvas card, Sessions sessions) {
    Consumer<PatternAnalysis.Row> choose =
        row ->
            sessions
                .current()
                .filter(session -> !isChosen(session, row))
                .ifPresent(session ->
                    found.ifPresent(all ->
                        session.choose(new Choice(all.patterns, row.pattern(), Choice.ALL))));
    table.on(SWT.Selection, choose);
    table.on(
        SWT.DefaultSelection,
        choose.andThen(_ -> sessions.current().ifPresent(session -> session.step(0))));
    card.on(
        SWT.MouseUp,
        PatternCard.class,
        (shown, at, size) ->
            sessions
                .current()
                .filter(session -> at.button == 1 && session.trace().store().timed())
                .ifPresent(session ->
                    shown
                        .chart(size.x, size.y)
                        .at(at.x, at.y)
                        .ifPresent(instance -> {
                          session.choose(instance);
                          session.fit();
                        })));
  }

  private void follow(
      SessionView view,
      TableView<PatternAnalysis.Row> table,
      SceneCanvas card,
      CLabel explained,
      Sessions sessions) {
    Runnable mirror =
        () ->
            sessions
                .current()
                .ifPresent(session ->
                    found
                        .filter(all -> all.trace.equals(session.trace()))
                        .ifPresent(all -> {
                          table.select(row -> isChosen(session, row));
                          session
                              .choice()
                              .or(() ->
                                  all.table.rows().stream()
                                      .findFirst()
                                      .map(row ->
                                          new Choice(all.patterns, row.pattern(), Choice.ALL)))
                              .ifPresent(choice -> card.show(new PatternCard(all.trace, choice)));
                        }));
    sessions.listen(explained, mirror);
    view.follow(
        "The communication patterns of a trace are named here.",
        Session::range,
        PatternsPart::find,
        (_, loaded) -> {
          found = Optional.of(loaded);
          table.show(loaded.table);
          explained.setText(
              "Named: "
                  + Units.percent(
                      PatternAnalysis.explained(loaded.table, PatternAnalysis.Row::messages))
                  + " of messages"
                  + PatternAnalysis.getExplainedBytes(loaded.table)
                      .map(share -> ", " + Units.percent(share) + " of bytes")
                      .orElse(""));
          mirror.run();
          if (loaded.table.rows().isEmpty()) {
            view.say(loaded.whyNone);
          }
        });
  }

  private static Found find(Session session, Scope scope, Progress progress) {
    Patterns all = Patterns.of(session.trace(), session.lifetime());
    return new Found(
        session.trace(),
        all,
        PatternAnalysis.table(session.trace(), scope, progress),
        PatternAnalysis.whyNone(session.trace(), all, progress));
  }

  private static boolean isChosen(Session session, PatternAnalysis.Row row) {
    return session.choice().filter(choice -> choice.pattern().equals(row.pattern())).isPresent();
  }
}
