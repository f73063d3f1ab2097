package org.weft.ui;

import java.util.stream.Stream;
import org.eclipse.jface.dialogs.Dialog;
import org.eclipse.jface.dialogs.IDialogConstants;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.jface.layout.GridLayoutFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Label;
import org.eclipse.swt.widgets.Shell;
import org.eclipse.swt.widgets.Spinner;
import org.jspecify.annotations.Nullable;
import org.weft.render.Ink;
import org.weft.render.Page;
import org.weft.render.Pictures;
import org.weft.render.Scene;

/** Shows a picture as it will be exported, at a size that the user can change. */
public final class ExportDialog extends Dialog {
  private final String name;
  private Page page;

  /** A page shrunk to fit, on a grey ground. */
  private record Preview(Page page) implements Scene {
    @Override
    public String title() {
      return page.title();
    }

    @Override
    public int height(int width) {
      return page.height();
    }

    @Override
    public void paint(Ink ink, int width, int height) {
      double scale =
          Math.min(1, Math.min((width - 16.0) / page.width(), (height - 16.0) / page.height()));
      ink.fill(0, 0, width, height, Ink.RULE);
      ink.g()
          .translate(
              (int) (width - scale * page.width()) / 2, (int) (height - scale * page.height()) / 2);
      ink.g().scale(scale, scale);
      ink.fill(0, 0, page.width(), page.height(), java.awt.Color.WHITE);
      page.paint(
          new Ink(ink.g(), ink.scale() * scale, ink.progress()), page.width(), page.height());
    }
  }

  private ExportDialog(Shell parent, Page page, String name) {
    super(parent);
    this.page = page;
    this.name = name;
  }

  /** Takes a name for the file, without its ending. */
  public static void open(Shell shell, Page page, String name) {
    new ExportDialog(shell, page, name).open();
  }

  public static void open(Shell shell, Session session, Scene scene, String view) {
    open(
        shell,
        Page.of(session.trace(), scene, session.notes()),
        session.trace().name() + "-" + view);
  }

  @Override
  protected boolean isResizable() {
    return true;
  }

  @Override
  protected Control createDialogArea(@Nullable Composite parent) {
    getShell().setText("Preview");
    Composite area = (Composite) super.createDialogArea(parent);
    GridLayoutFactory.swtDefaults().numColumns(5).margins(10, 8).applyTo(area);
    SceneCanvas canvas = new SceneCanvas(area);
    canvas.keepLight();
    GridDataFactory.fillDefaults()
        .grab(true, true)
        .span(5, 1)
        .hint(1000, 540)
        .applyTo(canvas.control());
    Spinner width = spinner(area, "&Width", page.width());
    Spinner height = spinner(area, "&Height", page.height());
    new Label(area, SWT.NONE).setText("The file's ending chooses SVG, PDF or PNG.");
    Stream.of(width, height)
        .forEach(side ->
            side.addModifyListener(_ -> {
              page = page.withWidth(width.getSelection()).withHeight(height.getSelection());
              canvas.show(new Preview(page));
            }));
    canvas.show(new Preview(page));
    return area;
  }

  @Override
  protected void createButtonsForButtonBar(@Nullable Composite parent) {
    createButton(parent, IDialogConstants.CANCEL_ID, IDialogConstants.CANCEL_LABEL, false);
    createButton(parent, IDialogConstants.OK_ID, "Export…", true).setFocus();
  }

  @Override
  protected void okPressed() {
    Shell parent = getParentShell();
    super.okPressed();
    Dialogs.save(
        parent,
        "Export as SVG, PDF or PNG",
        name + ".svg",
        "*.svg;*.pdf;*.png",
        (file, progress) -> Pictures.export(page, file, progress));
  }

  private static Spinner spinner(Composite parent, String label, int value) {
    new Label(parent, SWT.NONE).setText(label);
    Spinner spinner = new Spinner(parent, SWT.BORDER);
    spinner.setValues(value, Math.min(value, Pictures.SMALLEST), Pictures.LARGEST, 0, 50, 200);
    return spinner;
  }
}
