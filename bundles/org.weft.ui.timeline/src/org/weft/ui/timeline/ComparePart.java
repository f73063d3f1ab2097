package org.weft.ui.timeline;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import jakarta.annotation.PostConstruct;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.e4.ui.di.Focus;
import org.eclipse.e4.ui.model.application.ui.basic.MPart;
import org.eclipse.jface.dialogs.InputDialog;
import org.eclipse.jface.dialogs.MessageDialog;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.jface.layout.GridLayoutFactory;
import org.eclipse.jface.window.Window;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.SashForm;
import org.eclipse.swt.layout.FillLayout;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.TableItem;
import org.weft.analysis.Report;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.experiments.Comparison;
import org.weft.experiments.Repository;
import org.weft.experiments.Summary;
import org.weft.model.Progress;
import org.weft.render.Ink;
import org.weft.render.Notice;
import org.weft.render.ScalingSheet;
import org.weft.ui.Buttons;
import org.weft.ui.Choices;
import org.weft.ui.Dialogs;
import org.weft.ui.ExportDialog;
import org.weft.ui.ReportView;
import org.weft.ui.Sessions;
import org.weft.ui.Tabs;
import org.weft.ui.Worker;

/** Compares the open traces and the experiments in the repository. */
public final class ComparePart {
  private static final String WHOLE = "Whole run";

  /** An open trace, or an experiment. */
  private record Run(String label, Optional<Path> trace, long id) {}

  private record Shown(Comparison comparison, Report report) {}

  /** By path and fingerprint, since a path may be recorded to again. */
  private final Map<List<Object>, Summary> summaries = new ConcurrentHashMap<>();

  private final Set<Run> unchecked = new HashSet<>();
  private final Set<Run> checked = new HashSet<>();
  private Optional<Shown> shown = Optional.empty();
  private List<Path> listed = List.of();
  private Runnable relist = () -> {};

  @PostConstruct
  void create(Composite parent, MPart tab, Sessions sessions, Tabs tabs) {
    Body body = new Body(parent, tab, sessions, tabs);
    relist = body::list;
    body.list();
  }

  @Focus
  void activate(Tabs tabs) {
    if (!tabs.paths().equals(listed)) {
      relist.run();
    }
  }

  /** The widgets. */
  private final class Body {
    private final Tabs tabs;
    private final org.eclipse.swt.widgets.Table runs;
    private final ReportView report;
    private final Worker lister;
    private final Worker comparer;
    private final List<Choices<String>> choices = new ArrayList<>();

    Body(Composite parent, MPart tab, Sessions sessions, Tabs tabs) {
      this.tabs = tabs;
      parent.setLayout(new FillLayout());
      SashForm halves = new SashForm(parent, SWT.HORIZONTAL);
      Composite left = new Composite(halves, SWT.NONE);
      GridLayoutFactory.fillDefaults().spacing(0, 0).applyTo(left);
      Buttons keeping = Buttons.in(left);
      keeping.add(
          "Keep…", "Add the ticked traces to the repository, which outlives them", this::keep);
      keeping.add("Remove…", "Remove the selected experiment from the repository", this::remove);
      runs = new org.eclipse.swt.widgets.Table(left, SWT.CHECK | SWT.SINGLE);
      GridDataFactory.fillDefaults().grab(true, true).applyTo(runs);
      Buttons.in(left)
          .add(
              "Two Timelines",
              "Show two ticked traces one above the other, with one zoom",
              this::link);
      report =
          new ReportView(
              new Composite(halves, SWT.NONE),
              sessions,
              bar -> {
                Buttons.in(bar)
                    .icon(
                        SWT.PUSH,
                        "export",
                        "Export the table and the charts",
                        () ->
                            sheet()
                                .ifPresent(sheet ->
                                    ExportDialog.open(bar.getShell(), sheet.page(), "comparison")));
                choices.add(
                    new Choices<>(
                        bar,
                        "Whether the problem grows with the ranks",
                        List.of("Strong", "Weak"),
                        name -> name));
                choices.add(
                    new Choices<>(
                        bar,
                        "The region that the charts show",
                        List.of(WHOLE),
                        name -> Ascii.truncate(name, 24, "…")));
              });
      halves.setWeights(18, 82);
      lister = new Worker(runs, this::say);
      comparer = new Worker(runs, this::say);
      choices.getFirst().onChange(this::compare);
      choices.getLast().onChange(this::draw);
      runs.addListener(
          SWT.Selection,
          event -> {
            if (event.detail == SWT.CHECK
                && event.item instanceof TableItem item
                && item.getData() instanceof Run run) {
              (item.getChecked() ? checked : unchecked).add(run);
              (item.getChecked() ? unchecked : checked).remove(run);
              compare();
            }
          });
      Tabs.onShow(tab, this::list);
    }

    void list() {
      listed = tabs.paths();
      List<Run> open =
          listed.stream().map(path -> new Run(Trace.name(path), Optional.of(path), 0)).toList();
      lister.replace(
          _ -> Repository.usual().list(),
          kept -> {
            runs.removeAll();
            Stream.concat(
                    open.stream(),
                    kept.stream()
                        .map(own ->
                            new Run(
                                "@"
                                    + own.id()
                                    + " "
                                    + Stream.of(
                                            own.application(),
                                            own.version(),
                                            own.name(),
                                            own.machine())
                                        .filter(part -> !part.isEmpty())
                                        .distinct()
                                        .collect(Collectors.joining(", ")),
                                Optional.empty(),
                                own.id())))
                .forEach(run -> {
                  TableItem item = new TableItem(runs, SWT.NONE);
                  item.setData(run);
                  item.setText(Ink.printable(run.label));
                  item.setChecked(
                      run.trace.isPresent() ? !unchecked.contains(run) : checked.contains(run));
                });
            compare();
          });
    }

    private List<Run> ticked() {
      return Stream.of(runs.getItems())
          .filter(TableItem::getChecked)
          .map(item -> (Run) item.getData())
          .toList();
    }

    private List<Path> tickedTraces() {
      return ticked().stream().flatMap(run -> run.trace.stream()).toList();
    }

    private void compare() {
      List<Run> ticked = ticked();
      boolean weak = choices.getFirst().value().equals("Weak");
      comparer.cancel();
      say(
          ticked.size() < 2
              ? "Tick two or more runs. Open traces are listed on the left, and below them the experiments that you have kept."
              : "Working…");
      if (ticked.size() >= 2) {
        comparer.replace(
            progress -> {
              Comparison comparison =
                  new Comparison(
                      ticked.stream()
                          .map(run -> summary(run, progress))
                          .sorted(Comparator.comparingInt(Summary::ranks))
                          .toList(),
                      weak);
              return new Shown(comparison, comparison.report());
            },
            result -> {
              shown = Optional.of(result);
              choices
                  .getLast()
                  .offer(
                      Stream.concat(Stream.of(WHOLE), result.comparison.regions().stream())
                          .toList());
              draw();
            });
      }
    }

    private Optional<ScalingSheet> sheet() {
      return shown.map(own ->
          new ScalingSheet(
              own.comparison,
              Optional.of(choices.getLast().value()).filter(name -> !name.equals(WHOLE))));
    }

    private void draw() {
      shown.ifPresent(
          own -> report.show(Map.of("Charts", sheet().orElseThrow()), own.report, true));
    }

    private void say(String text) {
      shown = Optional.empty();
      report.show(
          Map.of("Charts", new Notice(text)), new Report(List.of(), List.of(), List.of()), true);
    }

    private void link() {
      if (tickedTraces().size() == 2) {
        tabs.openLinked(tickedTraces());
      } else {
        MessageDialog.openInformation(
            runs.getShell(), "Two Timelines", "First tick exactly two open traces.");
      }
    }

    private void keep() {
      List<Run> traces = ticked().stream().filter(run -> run.trace.isPresent()).toList();
      InputDialog dialog =
          new InputDialog(
              runs.getShell(),
              "Keep in the Repository",
              "Application, version, machine",
              "",
              text ->
                  traces.isEmpty()
                      ? "First tick one or more open traces."
                      : text.isBlank() ? "" : null);
      if (dialog.open() == Window.OK) {
        List<String> names = Splitter.on(',').trimResults().splitToList(dialog.getValue() + ",,");
        new Worker(runs, this::say)
            .replace(
                progress ->
                    traces.stream()
                        .map(run ->
                            Repository.usual()
                                .add(
                                    summary(run, progress),
                                    run.trace.orElseThrow(),
                                    names.get(0),
                                    names.get(1),
                                    names.get(2)))
                        .toList(),
                _ -> list());
      }
    }

    private void remove() {
      Stream.of(runs.getSelection())
          .map(item -> (Run) item.getData())
          .filter(run -> run.trace.isEmpty())
          .findFirst()
          .ifPresentOrElse(
              run -> {
                if (MessageDialog.openConfirm(
                    runs.getShell(),
                    "Remove Experiment",
                    Dialogs.plain("Remove " + run.label + " for good?"))) {
                  new Worker(runs, this::say)
                      .replace(
                          _ -> {
                            Repository.usual().remove(run.id);
                            return run;
                          },
                          _ -> list());
                }
              },
              () ->
                  MessageDialog.openInformation(
                      runs.getShell(),
                      "Remove Experiment",
                      "First select an experiment: one whose name starts with @."));
    }
  }

  private Summary summary(Run run, Progress progress) {
    return run.trace
        .map(path -> {
          try (Trace trace = Trace.open(path, progress)) {
            return summaries.computeIfAbsent(
                List.of(path, trace.fingerprint()),
                _ -> {
                  Trace repaired = trace.repaired(progress);
                  return Summary.of(repaired, Scope.whole(repaired), progress);
                });
          }
        })
        .orElseGet(() -> Repository.usual().summary(run.id));
  }
}
