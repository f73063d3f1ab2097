package org.weft.ui.tables;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.eclipse.swt.widgets.Composite;
import org.weft.analysis.Analysis;
import org.weft.analysis.Outcome;
import org.weft.analysis.Report;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.model.Progress;
import org.weft.model.WeftException;
import org.weft.render.Scene;
import org.weft.ui.ReportView;
import org.weft.ui.Session;
import org.weft.ui.SessionView;
import org.weft.ui.Sessions;

/** A part that shows one analysis of the selected range. */
abstract class ReportPart {
  private record Input(Scope scope, Analysis analysis) {}

  private record Loaded(Report report, Map<String, Scene> pictures) {}

  /**
   * Fills the part; the analysis is asked for again when it is no longer equal. Returns what checks
   * that at once.
   */
  final Runnable show(
      SessionView view, ReportView report, String idle, Function<Session, Analysis> analysis) {
    return view.follow(
        idle,
        session -> new Input(session.range(), analysis.apply(session)),
        (session, input, progress) -> {
          try {
            return switch (input.analysis.evaluate(
                session.trace(), input.scope, session.lifetime())) {
              case Report found ->
                  new Loaded(found, pictures(session.trace(), input.scope, progress));
              case Outcome.Unavailable lack ->
                  sentence("This cannot be shown: " + lack.reason() + ".");
            };
          } catch (WeftException failure) {
            return sentence(String.valueOf(failure.getMessage()));
          }
        },
        (_, loaded) -> {
          if (!report.show(loaded.pictures, loaded.report, false) && !hasControls()) {
            view.say(String.join("\n", loaded.report.remarks()));
          }
        });
  }

  private static Loaded sentence(String text) {
    return new Loaded(new Report(List.of(), List.of(), List.of(text)), Map.of());
  }

  /** As {@link #show}, for an analysis with nothing to choose. */
  final ReportView show(Composite parent, Sessions sessions, String idle, Analysis analysis) {
    SessionView view = new SessionView(parent, sessions);
    ReportView report = new ReportView(view.content(), sessions, _ -> {});
    show(view, report, idle, _ -> analysis);
    return report;
  }

  /** Runs on a worker. */
  Map<String, Scene> pictures(Trace trace, Scope scope, Progress progress) {
    return Map.of();
  }

  /** Whether its line must stay in reach when there is nothing to show. */
  boolean hasControls() {
    return false;
  }
}
