package org.weft.ui.internal;

import jakarta.annotation.PostConstruct;
import java.nio.file.Path;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.jface.layout.GridLayoutFactory;
import org.eclipse.jface.resource.FontDescriptor;
import org.eclipse.jface.resource.JFaceResources;
import org.eclipse.jface.resource.LocalResourceManager;
import org.eclipse.swt.SWT;
import org.eclipse.swt.layout.GridData;
import org.eclipse.swt.layout.GridLayout;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Label;
import org.eclipse.swt.widgets.Link;
import org.weft.analysis.Trace;
import org.weft.ui.Dialogs;
import org.weft.ui.Tabs;

/** What an empty window shows. */
public final class WelcomePart {
  @PostConstruct
  void create(Composite parent, Tabs tabs) {
    parent.setLayout(new GridLayout());
    Composite middle = new Composite(parent, SWT.NONE);
    middle.setLayoutData(new GridData(SWT.CENTER, SWT.CENTER, true, true));
    GridLayoutFactory.swtDefaults().numColumns(3).equalWidth(true).spacing(10, 14).applyTo(middle);
    GridDataFactory line = GridDataFactory.swtDefaults().align(SWT.CENTER, SWT.CENTER).span(3, 1);
    Label heading = new Label(middle, SWT.NONE);
    heading.setText("Drop a trace here");
    heading.setFont(
        new LocalResourceManager(JFaceResources.getResources(), heading)
            .create(FontDescriptor.createFrom(heading.getFont()).setHeight(22)));
    line.applyTo(heading);
    Label kinds = new Label(middle, SWT.NONE);
    kinds.setText(
        "OTF2, Paraver, Pajé, HDTrace, Trace Event JSON or .weft: a file, a folder or an archive");
    line.applyTo(kinds);
    button(middle, "Open a File…", () -> new FileCommands.OpenFile().run(parent.getShell(), tabs));
    button(
        middle, "Open a Folder…", () -> new FileCommands.OpenFolder().run(parent.getShell(), tabs));
    button(middle, "Try the Sample", () -> new FileCommands.OpenSample().run(tabs));
    for (Path path : tabs.memory().recent().stream().limit(5).toList()) {
      Link recent = new Link(middle, SWT.NONE);
      recent.setText("<a>" + Dialogs.plain(Trace.name(path)).replace('<', '‹') + "</a>");
      recent.setToolTipText(Dialogs.plain(path.toString()));
      recent.addListener(SWT.Selection, _ -> parent.getDisplay().asyncExec(() -> tabs.open(path)));
      line.applyTo(recent);
    }
  }

  private static void button(Composite parent, String text, Runnable action) {
    Button button = new Button(parent, SWT.PUSH);
    button.setText(text);
    button.setLayoutData(new GridData(SWT.FILL, SWT.CENTER, true, false));
    // Opening a trace disposes of this page, which must not happen inside its own event.
    button.addListener(SWT.Selection, _ -> button.getDisplay().asyncExec(action));
  }
}
