package org.weft.ui.tables;

import jakarta.annotation.PostConstruct;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Composite;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.diagnosis.io.FileAnalysis;
import org.weft.model.Progress;
import org.weft.render.IoSheet;
import org.weft.render.Scene;
import org.weft.ui.Dialogs;
import org.weft.ui.SceneCanvas;
import org.weft.ui.SessionView;
import org.weft.ui.Sessions;
import org.weft.ui.Worker;

/** File I/O in the selection, as tables and as charts for each file. */
public final class FilesPart extends ReportPart {
  @PostConstruct
  void create(Composite parent, Sessions sessions) {
    SceneCanvas canvas =
        show(parent, sessions, "How files are read and written is shown here.", new FileAnalysis())
            .canvas();
    canvas.exportable(sessions, "io");
    Worker worker = new Worker(parent, message -> Dialogs.error(parent.getShell(), "I/O", message));
    canvas.control().addListener(SessionView.FORGET, _ -> worker.cancel());
    canvas.on(
        SWT.MouseUp,
        IoSheet.class,
        (sheet, at, size) ->
            sessions
                .current()
                .filter(_ -> at.button == 1)
                .ifPresent(session ->
                    worker.replace(
                        _ -> sheet.placeAt(at.y, size.y),
                        found ->
                            found.ifPresent(
                                place -> session.reveal(place, "The accesses to a file", place)))));
  }

  @Override
  Map<String, Scene> pictures(Trace trace, Scope scope, Progress progress) {
    IoSheet all = IoSheet.of(trace, scope, progress);
    Map<String, Scene> charts = new LinkedHashMap<>();
    all.files()
        .forEach(file ->
            charts.putIfAbsent(
                "Charts of " + all.accesses().name(file),
                new IoSheet(trace, scope, all.accesses(), List.of(file))));
    return charts;
  }
}
