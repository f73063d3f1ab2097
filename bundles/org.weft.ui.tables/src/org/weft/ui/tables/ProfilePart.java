package org.weft.ui.tables;

import jakarta.annotation.PostConstruct;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Composite;
import org.weft.analysis.Scope;
import org.weft.diagnosis.Profile;
import org.weft.render.ProfileChart;
import org.weft.render.timeline.Timeline;
import org.weft.ui.SceneCanvas;
import org.weft.ui.SessionView;
import org.weft.ui.Sessions;

/** The profile of the selection. A click on a bar leads to that region's longest stretch. */
public final class ProfilePart {
  @PostConstruct
  void create(Composite parent, Sessions sessions) {
    SessionView view = new SessionView(parent, sessions);
    SceneCanvas canvas = new SceneCanvas(view.content());
    canvas.exportable(sessions, "profile");
    canvas.on(
        SWT.MouseUp,
        ProfileChart.class,
        (chart, at, size) ->
            chart
                .rowAt(at.y, size.y)
                .filter(_ -> at.button == 1)
                .ifPresent(row ->
                    sessions
                        .current()
                        .ifPresent(session ->
                            session.zoomTo(Timeline.around(session.trace(), row.longest())))));
    view.follow(
        "The time of each function is shown here.",
        session -> session.focus().orElse(Scope.whole(session.trace())),
        (session, scope, progress) -> Profile.table(session.trace(), scope, progress),
        (_, table) -> canvas.showTitled(new ProfileChart(table)));
  }
}
