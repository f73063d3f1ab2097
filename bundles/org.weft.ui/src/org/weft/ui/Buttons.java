package org.weft.ui;

import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Menu;
import org.eclipse.swt.widgets.MenuItem;
import org.eclipse.swt.widgets.ToolBar;
import org.eclipse.swt.widgets.ToolItem;

/** A row of flat buttons. */
public record Buttons(ToolBar bar) {
  public static Buttons in(Composite parent) {
    return new Buttons(new ToolBar(parent, SWT.FLAT));
  }

  public ToolItem add(String text, String tip, Runnable action) {
    ToolItem item = add(SWT.PUSH, tip, action);
    // GTK leaves no room around a button that has only text.
    item.setText(" " + text + " ");
    return item;
  }

  public ToolItem icon(int style, String name, String tip, Runnable action) {
    ToolItem item = add(style, tip, action);
    item.setImage(Theme.icon(name));
    return item;
  }

  /** Adds an item to a menu. */
  public static void item(Menu menu, String text, Runnable action) {
    MenuItem item = new MenuItem(menu, SWT.PUSH);
    item.setText(text);
    item.addListener(SWT.Selection, _ -> action.run());
  }

  private ToolItem add(int style, String tip, Runnable action) {
    ToolItem item = new ToolItem(bar, style);
    item.setToolTipText(tip);
    item.addListener(SWT.Selection, _ -> action.run());
    return item;
  }
}
