package org.weft.ui;

import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.eclipse.swt.widgets.Display;
import org.eclipse.swt.widgets.Widget;
import org.weft.analysis.Cache;
import org.weft.model.Progress;
import org.weft.model.WeftException;

/**
 * Runs a widget's jobs off the UI thread, one at a time; a job that a newer one replaces is
 * dropped.
 */
public final class Worker {
  private static final Runnable NOTHING = () -> {};

  private final Widget owner;
  private final AtomicReference<Runnable> undelivered = new AtomicReference<>(NOTHING);
  private final Display display;
  private final Consumer<String> onFailure;
  private final AtomicLong newest = new AtomicLong();
  private final AtomicLong oldestWanted = new AtomicLong();
  private final Executor thread =
      new ThreadPoolExecutor(
          0,
          1,
          10,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          Thread.ofPlatform().daemon().factory());

  public Worker(Widget owner, Consumer<String> onFailure) {
    this.owner = owner;
    this.onFailure = onFailure;
    display = owner.getDisplay();
    owner.addDisposeListener(_ -> cancel());
  }

  /** Cancels what is running, and hands the job's result to the UI thread. */
  public <T> void replace(Function<Progress, T> job, Consumer<T> onResult) {
    cancel();
    follow(job, onResult);
  }

  /**
   * As {@link #replace}, but what is running may finish, so that a long gesture shows its frames.
   */
  public <T> void follow(Function<Progress, T> job, Consumer<T> onResult) {
    long ticket = newest.incrementAndGet();
    thread.execute(() -> {
      try {
        if (ticket == newest.get()) {
          T result = job.apply(Progress.until(() -> ticket < oldestWanted.get()));
          deliver(ticket, () -> onResult.accept(result));
        }
      } catch (CancellationException _) {
        // Nobody waits for it any more.
      } catch (WeftException failure) {
        deliver(ticket, () -> onFailure.accept(String.valueOf(failure.getMessage())));
      } catch (OutOfMemoryError _) {
        deliver(
            ticket,
            () -> onFailure.accept("Out of memory. Start Weft with more, as in WEFT_OPTS=-Xmx8g."));
      } catch (InternalError fault) {
        String message = Cache.explain(fault);
        deliver(ticket, () -> onFailure.accept(message));
      } catch (RuntimeException bug) {
        deliver(ticket, () -> onFailure.accept("Weft failed: " + bug));
        throw bug;
      }
    });
  }

  public void cancel() {
    oldestWanted.set(newest.incrementAndGet());
  }

  /** Runs an action on the UI thread, if the widget still lives. */
  public void onUiThread(Runnable action) {
    if (!display.isDisposed()) {
      display.asyncExec(() -> {
        if (!owner.isDisposed()) {
          action.run();
        }
      });
    }
  }

  /** Only the newest result waits for a busy UI thread, since a frame takes megabytes. */
  private void deliver(long ticket, Runnable action) {
    undelivered.set(() -> {
      if (ticket >= oldestWanted.get()) {
        action.run();
      }
    });
    onUiThread(() -> undelivered.getAndSet(NOTHING).run());
  }
}
