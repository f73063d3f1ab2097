package org.weft.ui.tables;

import jakarta.annotation.PostConstruct;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.eclipse.swt.widgets.Composite;
import org.weft.analysis.Analysis;
import org.weft.model.Extensions;
import org.weft.ui.Choices;
import org.weft.ui.ReportView;
import org.weft.ui.SessionView;
import org.weft.ui.Sessions;

/** Any analysis that has no part of its own, such as a plug-in's. */
public final class MorePart extends ReportPart {
  private static final Set<String> ELSEWHERE =
      Set.of(
          "calltree",
          "events",
          "findings",
          "graph",
          "info",
          "internals",
          "io",
          "matrix",
          "overheads",
          "patterns",
          "similar",
          "trust",
          "waits");

  @PostConstruct
  void create(Composite parent, Sessions sessions) {
    Map<String, Analysis> all = new TreeMap<>();
    Extensions.of(Analysis.POINT, Analysis.class).stream()
        .filter(own -> !ELSEWHERE.contains(own.id()))
        .forEach(own -> all.put(own.id(), own.create()));
    SessionView view = new SessionView(parent, sessions);
    List<Choices<String>> which = new ArrayList<>();
    ReportView report =
        new ReportView(
            view.content(),
            sessions,
            bar ->
                which.add(
                    new Choices<>(
                        bar, "The analysis", List.copyOf(all.keySet()), id -> "weft " + id)));
    which
        .getFirst()
        .onChange(
            show(
                view,
                report,
                "The other analyses, and those of plug-ins, are shown here.",
                _ -> Objects.requireNonNull(all.get(which.getFirst().value()))));
  }

  @Override
  boolean hasControls() {
    return true;
  }
}
