package org.weft.ui;

import java.util.List;
import java.util.function.Function;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Combo;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.weft.render.Ink;

/** A drop-down list of values. */
public final class Choices<T> {
  private final Combo combo;
  private final Function<T, String> title;
  private List<T> values = List.of();

  public Choices(Composite parent, String tip, List<T> values, Function<T, String> title) {
    this.title = title;
    combo = new Combo(parent, SWT.READ_ONLY);
    combo.setToolTipText(tip);
    offer(values);
  }

  public Control control() {
    return combo;
  }

  /** Replaces the values, and keeps the choice if it is still there. */
  public void offer(List<T> next) {
    if (!next.equals(values)) {
      int kept = values.isEmpty() ? 0 : next.indexOf(value());
      values = next;
      combo.setItems(next.stream().map(title).map(Ink::printable).toArray(String[]::new));
      combo.select(Math.max(0, kept));
      combo.requestLayout();
    }
  }

  public T value() {
    return values.get(Math.max(0, combo.getSelectionIndex()));
  }

  public void select(T value) {
    if (!value.equals(value())) {
      combo.select(values.indexOf(value));
    }
  }

  public void onChange(Runnable action) {
    combo.addListener(SWT.Selection, _ -> action.run());
  }
}
