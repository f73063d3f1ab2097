package org.weft.ui.tables;

import com.google.common.base.Ascii;
import jakarta.annotation.PostConstruct;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.ToolItem;
import org.weft.diagnosis.overheads.Overhead;
import org.weft.diagnosis.overheads.Overheads;
import org.weft.flowgraph.CallPath;
import org.weft.ui.Buttons;
import org.weft.ui.Dialogs;
import org.weft.ui.ReportView;
import org.weft.ui.Session;
import org.weft.ui.SessionView;
import org.weft.ui.Sessions;

/**
 * Overheads and efficiencies. Opening a class lists where it arises, and opening a region shows the
 * overheads inside it.
 */
public final class OverheadsPart extends ReportPart {
  private final Map<Session, Overheads> chosen = new WeakHashMap<>();
  private final List<ToolItem> back = new ArrayList<>();
  private Runnable refresh = () -> {};

  @PostConstruct
  void create(Composite parent, Sessions sessions) {
    SessionView view = new SessionView(parent, sessions);
    ReportView report =
        new ReportView(
            view.content(),
            sessions,
            bar ->
                back.add(
                    Buttons.in(bar)
                        .add(
                            "All",
                            "Show all again; a double click goes into a class or a region",
                            () -> {
                              sessions.current().ifPresent(chosen::remove);
                              refresh.run();
                            })));
    refresh =
        show(
            view,
            report,
            "The time that is no useful work is classified here.",
            session -> {
              Overheads now = chosen.getOrDefault(session, new Overheads());
              back.getFirst().setEnabled(chosen.containsKey(session));
              back.getFirst()
                  .setText(
                      " "
                          + Dialogs.plain(
                              Ascii.truncate(
                                  Stream.concat(
                                          now.region().stream(),
                                          now.overhead().map(Overhead::title).stream())
                                      .map(name -> "✕ " + name)
                                      .reduce((a, b) -> a + " " + b)
                                      .orElse("All"),
                                  36,
                                  "…"))
                          + " ");
              back.getFirst().getParent().requestLayout();
              return now;
            });
    report
        .table()
        .on(
            SWT.DefaultSelection,
            row ->
                sessions
                    .current()
                    .ifPresent(session -> {
                      Overheads now = chosen.getOrDefault(session, new Overheads());
                      if (row instanceof Overheads.Row<?>(Overhead overhead, _)) {
                        chosen.put(session, new Overheads(now.region(), Optional.of(overhead)));
                        report.turnTo("Where the overhead arises");
                      } else if (row instanceof Overheads.Row<?>(CallPath path, _)
                          && path.depth() > 0) {
                        chosen.put(
                            session,
                            new Overheads(
                                Optional.of(session.trace().name(path)), Optional.empty()));
                      }
                      refresh.run();
                    }));
  }

  @Override
  boolean hasControls() {
    return true;
  }
}
