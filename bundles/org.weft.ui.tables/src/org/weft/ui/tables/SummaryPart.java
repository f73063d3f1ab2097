package org.weft.ui.tables;

import jakarta.annotation.PostConstruct;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.eclipse.swt.widgets.Composite;
import org.weft.analysis.Info;
import org.weft.analysis.Scope;
import org.weft.analysis.Table;
import org.weft.ui.SessionView;
import org.weft.ui.Sessions;

/** What {@code weft info} prints: the trace's size, its messages and its anomalies. */
public final class SummaryPart {
  @PostConstruct
  void create(Composite parent, Sessions sessions) {
    SessionView view = new SessionView(parent, sessions);
    Prose prose = new Prose(view.content());
    view.follow(
        "A trace's size and anomalies are shown here.",
        session -> Scope.whole(session.trace()),
        (session, scope, progress) -> new Info().run(session.trace(), scope, progress),
        (_, report) -> {
          prose.clear();
          report.tables().stream()
              .filter(table -> !table.rows().isEmpty())
              .forEach(table -> prose.add(table.title(), lines(table), Optional.empty()));
          if (!report.remarks().isEmpty()) {
            prose.add("Note", report.remarks(), Optional.empty());
          }
        });
  }

  private static <R> List<String> lines(Table<R> table) {
    return table.facts()
        ? table.shown().stream()
            .map(column -> column.title() + ": " + column.text(table.rows().getFirst()))
            .toList()
        : table.rows().stream()
            .map(row ->
                table.shown().stream()
                    .map(column -> column.text(row))
                    .collect(Collectors.joining(" · ")))
            .toList();
  }
}
