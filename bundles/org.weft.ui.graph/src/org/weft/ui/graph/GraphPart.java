package org.weft.ui.graph;

import com.google.common.base.Preconditions;
import jakarta.annotation.PostConstruct;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.jface.layout.GridLayoutFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Combo;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Listener;
import org.weft.analysis.RankSet;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.analysis.structure.RankClasses;
import org.weft.analysis.structure.Structure;
import org.weft.model.Progress;
import org.weft.render.Metric;
import org.weft.render.graph.Folding;
import org.weft.render.graph.Layout;
import org.weft.ui.Buttons;
import org.weft.ui.Choices;
import org.weft.ui.Dialogs;
import org.weft.ui.Session;
import org.weft.ui.SessionView;
import org.weft.ui.Sessions;

/** The flow graph of a class of ranks, of all, or of any that the user types. */
public final class GraphPart {
  private static final String ALL = "All ranks";

  /** The ranks that the user has asked for, in the sessions in which they have. */
  private final Map<Session, RankSet> chosen = new WeakHashMap<>();

  private record Loaded(Layout layout, List<RankClasses.Row> classes) {}

  @PostConstruct
  void create(Composite parent, Sessions sessions) {
    SessionView view = new SessionView(parent, sessions);
    Composite page = view.content();
    GridLayoutFactory.fillDefaults()
        .numColumns(3)
        .extendedMargins(2, 2, 2, 0)
        .spacing(4, 2)
        .applyTo(page);
    Combo ranks = new Combo(page, SWT.DROP_DOWN);
    ranks.setToolTipText(
        "The ranks to merge: a class of ranks that behave alike, or type any, such as 0-3,8");
    GridDataFactory.fillDefaults().grab(true, false).hint(60, SWT.DEFAULT).applyTo(ranks);
    Choices<Metric> metric =
        new Choices<>(page, "What the colours show", List.of(Metric.values()), Metric::title);
    Buttons buttons = Buttons.in(page);
    GraphCanvas canvas = new GraphCanvas(page, sessions, metric::value);
    GridDataFactory.fillDefaults().grab(true, true).span(3, 1).applyTo(canvas.scene().control());
    metric.onChange(canvas::repaint);
    buttons.add("Fit", "Show the whole graph", canvas::fit);
    buttons.add(
        "Export…",
        "Export the graph as it is folded",
        canvas.scene().exportable(sessions, "graph"));

    Runnable refresh =
        view.follow(
            "A program's loops and calls are drawn here.",
            session -> Optional.ofNullable(chosen.get(session)),
            GraphPart::load,
            (_, loaded) -> {
              ranks.setItems(
                  Stream.concat(
                          loaded.classes.stream().map(row -> label(row.ranks())), Stream.of(ALL))
                      .toArray(String[]::new));
              ranks.setText(label(loaded.layout.structure().scope().ranks()));
              canvas.show(loaded.layout);
            });
    Listener choose =
        _ ->
            sessions
                .current()
                .ifPresent(session -> {
                  try {
                    RankSet typed =
                        ranks.getText().equals(ALL)
                            ? Scope.whole(session.trace()).ranks()
                            : RankSet.parse(ranks.getText().replaceFirst("(?i)^ranks? *", ""));
                    Preconditions.checkArgument(
                        typed.last() < session.trace().ranks(),
                        "The trace's last rank is %s.",
                        session.trace().ranks() - 1);
                    chosen.put(session, typed);
                    refresh.run();
                  } catch (IllegalArgumentException wrong) {
                    Dialogs.error(
                        page.getShell(), "Flow Graph", String.valueOf(wrong.getMessage()));
                  }
                });
    ranks.addListener(SWT.Selection, choose);
    ranks.addListener(SWT.DefaultSelection, choose);
  }

  private static Loaded load(Session session, Optional<RankSet> ranks, Progress progress) {
    Trace trace = session.trace();
    Scope scope =
        ranks
            .map(own -> new Scope(0, trace.endTicks(), own))
            .orElseGet(() -> RankClasses.typical(trace));
    return new Loaded(
        new Layout(Folding.upTo(new Structure(trace, scope, progress), Folding.READABLE), progress),
        RankClasses.of(trace).stream().limit(40).toList());
  }

  private static String label(RankSet ranks) {
    return ranks.named("Rank");
  }
}
