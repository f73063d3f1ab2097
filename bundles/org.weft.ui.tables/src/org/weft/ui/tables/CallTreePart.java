package org.weft.ui.tables;

import jakarta.annotation.PostConstruct;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.jface.layout.GridLayoutFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Text;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.diagnosis.CallTree;
import org.weft.flowgraph.CallPath;
import org.weft.ui.Session;
import org.weft.ui.SessionView;
import org.weft.ui.Sessions;
import org.weft.ui.TableView;

/** The call tree of the selection. A double click or the arrow keys fold and unfold. */
public final class CallTreePart {
  /** At first, what takes this share of the time is unfolded. */
  private static final double LARGE = 0.2;

  private record Loaded(Trace trace, Scope scope, List<CallTree.Node> nodes) {}

  /** The call paths that the user has toggled. */
  private final Set<CallPath> toggled = Collections.newSetFromMap(new WeakHashMap<>());

  private Optional<Loaded> loaded = Optional.empty();

  @PostConstruct
  void create(Composite parent, Sessions sessions) {
    SessionView view = new SessionView(parent, sessions);
    GridLayoutFactory.fillDefaults().spacing(0, 0).applyTo(view.content());
    TableView<CallTree.Node> table = new TableView<>(view.content());
    Text filter = table.filterField(view.content());
    filter.moveAbove(table.control());
    GridDataFactory.swtDefaults().align(SWT.END, SWT.CENTER).hint(130, SWT.DEFAULT).applyTo(filter);
    GridDataFactory.fillDefaults().grab(true, true).applyTo(table.control());
    table.leadsToTimeline(sessions);
    table.control().addListener(SessionView.FORGET, _ -> loaded = Optional.empty());
    Consumer<CallTree.Node> toggle =
        node -> {
          if (!toggled.remove(node.path())) {
            toggled.add(node.path());
          }
          show(table);
          table.select(node::equals);
        };
    table.on(SWT.DefaultSelection, toggle);
    table
        .control()
        .addListener(
            SWT.KeyDown,
            key ->
                table
                    .selected()
                    .filter(
                        node -> key.keyCode == (isOpen(node) ? SWT.ARROW_LEFT : SWT.ARROW_RIGHT))
                    .ifPresent(toggle));
    view.follow(
        "The time of each call path, and its spread over the ranks, is listed here.",
        Session::range,
        (session, scope, progress) ->
            new Loaded(session.trace(), scope, CallTree.of(session.trace(), scope, progress)),
        (_, tree) -> {
          loaded = Optional.of(tree);
          show(table);
          if (tree.nodes.isEmpty()) {
            view.say("No region is open in this part of the run.");
          }
        });
  }

  private boolean isOpen(CallTree.Node node) {
    return toggled.contains(node.path())
        != loaded
            .filter(tree -> node.inclusiveTicks() >= LARGE * tree.nodes.getFirst().inclusiveTicks())
            .isPresent();
  }

  private void show(TableView<CallTree.Node> table) {
    loaded.ifPresent(tree -> {
      List<CallTree.Node> shown = new ArrayList<>();
      int deepest = 1;
      for (CallTree.Node node : tree.nodes) {
        if (node.path().depth() <= deepest) {
          shown.add(node);
          deepest = node.path().depth() + (isOpen(node) ? 1 : 0);
        }
      }
      table.show(
          CallTree.table(
              tree.trace,
              tree.scope,
              shown,
              node -> !node.hasCallees() ? "    " : isOpen(node) ? "▾ " : "▸ "));
    });
  }
}
