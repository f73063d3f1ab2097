package org.weft.ui;

import org.eclipse.jface.dialogs.Dialog;
import org.eclipse.jface.dialogs.IDialogConstants;
import org.eclipse.jface.layout.GridLayoutFactory;
import org.eclipse.jface.resource.JFaceResources;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Label;
import org.eclipse.swt.widgets.Shell;
import org.jspecify.annotations.Nullable;

/** The list of the timeline's keys and gestures. */
public final class KeySheet extends Dialog {
  private static final String[][] KEYS = {
    {"W, S or Ctrl+wheel", "Zoom in and out at the pointer"},
    {"A, D or middle drag", "Pan"},
    {"Shift+W, Shift+S", "Show fewer or more ranks"},
    {"Wheel, Up, Down", "Scroll the ranks; with all of them in view, the wheel zooms"},
    {"Drag", "Select and measure a range; with Shift, only on the ranks dragged over"},
    {"Right drag", "Zoom to a range; with Shift, also to its ranks"},
    {"Click", "Choose an MPI call's pattern instance, or else select the call"},
    {"U or click on a row's name", "Unfold it into ranks, threads or its call stack"},
    {"/", "Search, as in MPI_Send rank:0-3 duration>1ms bytes>4k tag:7 pattern:halo"},
    {"Click on a phase", "Select it"},
    {"F", "Fit the selection or the instance"},
    {"Home", "Show the whole run"},
    {", and .", "Step to the previous or next instance, iteration or match"},
    {"Ctrl+F", "Find where the selected stretch occurs again"},
    {"C", "Go from a wait, selected or under the pointer, to its cause; again to go on"},
    {"[ and ]", "Follow a message back to its send, or on to its receive"},
    {"P", "Show or hide the critical path"},
    {"L", "Switch between physical and logical time"},
    {"M", "Add a note"},
    {"B", "Save the view under a name"},
    {"Ctrl+Z", "Undo a zoom, or an edit of the notes"},
    {"Esc", "Clear the selection, the chosen pattern and the search"},
    {"?", "Show this list"}
  };

  private KeySheet(Shell parent) {
    super(parent);
  }

  public static void open(Shell parent) {
    new KeySheet(parent).open();
  }

  @Override
  protected Control createDialogArea(@Nullable Composite parent) {
    getShell().setText("Timeline Keys");
    Composite area = (Composite) super.createDialogArea(parent);
    GridLayoutFactory.swtDefaults().numColumns(2).margins(16, 14).spacing(24, 4).applyTo(area);
    for (String[] key : KEYS) {
      Label name = new Label(area, SWT.NONE);
      name.setText(key[0]);
      name.setFont(JFaceResources.getFontRegistry().getBold(JFaceResources.DIALOG_FONT));
      new Label(area, SWT.NONE).setText(key[1]);
    }
    return area;
  }

  @Override
  protected void createButtonsForButtonBar(@Nullable Composite parent) {
    createButton(parent, IDialogConstants.OK_ID, IDialogConstants.CLOSE_LABEL, true);
  }
}
