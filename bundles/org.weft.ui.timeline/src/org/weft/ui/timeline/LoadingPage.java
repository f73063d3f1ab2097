package org.weft.ui.timeline;

import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.layout.GridLayout;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Label;
import org.eclipse.swt.widgets.ProgressBar;
import org.weft.analysis.Trace;
import org.weft.model.Progress;
import org.weft.render.timeline.Timeline;
import org.weft.ui.Worker;

/** Shows how far an import has come, and lets the user cancel it. */
final class LoadingPage {
  private static final int STEPS = 1000;
  private static final int REDRAW_MILLIS = 80;

  private final Composite page;
  private final Label label;
  private final ProgressBar bar;
  private final Worker worker;
  private final AtomicLong done = new AtomicLong();
  private volatile String step = "Reading definitions";
  private volatile long work = 1;

  LoadingPage(Composite parent, Runnable onCancel, Consumer<String> onFailure) {
    page = new Composite(parent, SWT.NONE);
    page.setLayout(new GridLayout());
    label = new Label(page, SWT.CENTER);
    GridDataFactory.fillDefaults().align(SWT.FILL, SWT.END).grab(true, true).applyTo(label);
    bar = new ProgressBar(page, SWT.SMOOTH);
    bar.setMaximum(STEPS);
    GridDataFactory.swtDefaults().align(SWT.CENTER, SWT.CENTER).hint(360, SWT.DEFAULT).applyTo(bar);
    Button cancel = new Button(page, SWT.PUSH);
    cancel.setText("Cancel");
    cancel.addListener(SWT.Selection, _ -> page.getDisplay().asyncExec(onCancel));
    GridDataFactory.swtDefaults()
        .align(SWT.CENTER, SWT.BEGINNING)
        .grab(false, true)
        .indent(0, 8)
        .applyTo(cancel);
    worker = new Worker(page, onFailure);
    redraw();
  }

  /** Opens a trace with all that its timeline needs, and then makes way for that. */
  void load(Path path, Consumer<Trace> onOpened) {
    worker.replace(
        cancellation -> open(path, shown(cancellation)),
        trace -> {
          page.dispose();
          onOpened.accept(trace);
        });
  }

  private static Trace open(Path path, Progress progress) {
    Trace trace = Trace.open(path, progress);
    try {
      Trace repaired = trace.repaired(progress);
      if (trace.store().timed()) {
        Timeline.prepare(repaired, progress);
      }
      // The UI thread asks for it next.
      var _ = repaired.fingerprint();
      return repaired;
    } catch (RuntimeException | Error failure) {
      trace.close();
      throw failure;
    }
  }

  private Progress shown(Progress cancellation) {
    return new Progress() {
      @Override
      public void begin(String name, long total) {
        done.set(0);
        step = name;
        work = Math.max(1, total);
      }

      @Override
      public void advance(long units) {
        cancellation.advance(units);
        done.addAndGet(units);
      }
    };
  }

  private void redraw() {
    if (!page.isDisposed()) {
      label.setText(step + "…");
      bar.setSelection((int) (STEPS * done.get() / work));
      page.getDisplay().timerExec(REDRAW_MILLIS, this::redraw);
    }
  }
}
