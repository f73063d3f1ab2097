package org.weft.ui.tables;

import jakarta.annotation.PostConstruct;
import java.util.List;
import java.util.Optional;
import org.eclipse.swt.widgets.Composite;
import org.weft.analysis.Finding;
import org.weft.analysis.Findings;
import org.weft.analysis.Scope;
import org.weft.model.Units;
import org.weft.ui.SessionView;
import org.weft.ui.Sessions;

/** The findings of all analyses, by cost. A click leads to the worst case. */
public final class FindingsPart {
  @PostConstruct
  void create(Composite parent, Sessions sessions) {
    SessionView view = new SessionView(parent, sessions);
    Prose prose = new Prose(view.content());
    view.follow(
        "What costs time, and what to do about it, is listed here.",
        session -> Scope.whole(session.trace()),
        (session, scope, _) -> new Findings().run(session.trace(), scope, session.lifetime()),
        (session, report) -> {
          prose.clear();
          for (Finding finding : Finding.table(session.trace(), report.findings()).rows()) {
            prose.add(
                Units.seconds(finding.costSeconds()) + "  " + finding.summary(),
                List.of(finding.explanation(), "→ " + finding.remedy()),
                Optional.of(() ->
                    session.reveal(
                        finding.evidence(),
                        "Worst case of: " + finding.summary(),
                        finding.evidence())));
          }
          if (report.findings().isEmpty()) {
            view.say(String.join("\n", report.remarks()));
          } else if (!report.remarks().isEmpty()) {
            prose.add("Note", report.remarks(), Optional.empty());
          }
        });
  }
}
