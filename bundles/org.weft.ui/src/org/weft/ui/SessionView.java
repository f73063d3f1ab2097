package org.weft.ui;

import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.CTabFolder;
import org.eclipse.swt.custom.StackLayout;
import org.eclipse.swt.layout.FillLayout;
import org.eclipse.swt.layout.GridData;
import org.eclipse.swt.layout.GridLayout;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Event;
import org.eclipse.swt.widgets.Label;
import org.eclipse.swt.widgets.Shell;
import org.weft.model.Progress;

/**
 * The inside of a part that follows the current session: it shows its content or a sentence in its
 * place, and loads only while it can be seen.
 */
public final class SessionView {
  /**
   * An event that each control of the content gets when its session is gone, to let go of the
   * trace.
   */
  public static final int FORGET = 0x5EF7;

  private final Sessions sessions;
  private final Composite stack;
  private final StackLayout layout = new StackLayout();
  private final Composite notice;
  private final Label sentence;
  private final Composite content;
  private final Worker worker;
  private Optional<Session> loadedSession = Optional.empty();
  private Object loadedInput = this;
  private boolean pending;

  public SessionView(Composite parent, Sessions sessions) {
    this.sessions = sessions;
    parent.setLayout(new FillLayout());
    stack = new Composite(parent, SWT.NONE);
    stack.setLayout(layout);
    notice = new Composite(stack, SWT.NONE);
    notice.setLayout(new GridLayout());
    sentence = new Label(notice, SWT.WRAP | SWT.CENTER);
    sentence.setLayoutData(new GridData(SWT.FILL, SWT.CENTER, true, true));
    content = new Composite(stack, SWT.NONE);
    content.setLayout(new FillLayout());
    worker = new Worker(stack, this::say);
  }

  public Composite content() {
    return content;
  }

  /** Shows a sentence instead of the content. */
  public void say(String text) {
    sentence.setText(text.replace("&", "&&"));
    layout.topControl = notice;
    stack.layout(true, true);
  }

  /**
   * Keeps the content up to date.
   *
   * @param idle the sentence for when no trace is open
   * @param input what the content depends on in a session; it is loaded again when that changes
   * @param load runs on a worker
   * @param show runs on the UI thread, and may {@link #say} that there is nothing
   * @return checks the input at once, for when the part has changed it itself
   */
  public <I, T> Runnable follow(
      String idle, Function<Session, I> input, Loader<I, T> load, BiConsumer<Session, T> show) {
    Runnable refresh =
        () ->
            sessions
                .current()
                .filter(_ -> !stack.isDisposed() && stack.isVisible())
                .ifPresentOrElse(
                    session -> {
                      I now = input.apply(session);
                      if (session.lifetime().isStopped()) {
                        stopped(now);
                        return;
                      }
                      if (!loadedSession.equals(Optional.of(session)) || !loadedInput.equals(now)) {
                        if (!loadedSession.equals(Optional.of(session))) {
                          say("Working…");
                          forget(content);
                        }
                        loadedSession = Optional.of(session);
                        pending = true;
                        loadedInput = now;
                        worker.replace(
                            progress -> load.load(session, now, progress),
                            result -> {
                              pending = false;
                              layout.topControl = content;
                              stack.layout();
                              show.accept(session, result);
                            });
                      }
                    },
                    () -> forget(idle));
    sessions.listen(stack, refresh);
    for (Control around = stack;
        !(around instanceof CTabFolder || around instanceof Shell);
        around = around.getParent()) {
      around.addListener(SWT.Show, _ -> worker.onUiThread(refresh));
    }
    say(idle);
    worker.onUiThread(refresh);
    return refresh;
  }

  private void forget(String idle) {
    if (!stack.isDisposed() && !loadedSession.equals(sessions.current())) {
      worker.cancel();
      loadedSession = Optional.empty();
      loadedInput = this;
      say(idle);
      forget(content);
    }
  }

  private void stopped(Object input) {
    forget("");
    if (pending || !loadedInput.equals(input)) {
      loadedInput = this;
      say("The analyses are stopped. Click Go on, under the timeline.");
    }
  }

  private static void forget(Control control) {
    control.notifyListeners(FORGET, new Event());
    if (control instanceof Composite composite) {
      Stream.of(composite.getChildren()).forEach(SessionView::forget);
    }
  }

  /** Computes what a part shows. Of the session it may use only the trace and the lifetime. */
  public interface Loader<I, T> {
    T load(Session session, I input, Progress progress);
  }
}
