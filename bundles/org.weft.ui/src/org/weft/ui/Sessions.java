package org.weft.ui;

import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.eclipse.swt.widgets.Widget;
import org.weft.analysis.Trace;

/** The open traces, and the one that the parts show. For the UI thread. */
public final class Sessions {
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private Optional<Session> current = Optional.empty();

  public Optional<Session> current() {
    return current;
  }

  /** Calls the listener after each change to any session, for as long as the widget lives. */
  public void listen(Widget owner, Runnable listener) {
    listeners.add(listener);
    owner.addDisposeListener(_ -> listeners.remove(listener));
  }

  /** As {@link #listen}, and calls it once now. */
  public void follow(Widget owner, Runnable listener) {
    listen(owner, listener);
    listener.run();
  }

  public Session add(Trace trace) {
    return new Session(trace, this::changed);
  }

  public void activate(Optional<Session> session) {
    current = session;
    changed();
  }

  public void close(Session session) {
    activate(current.filter(other -> !other.equals(session)));
    session.close();
    // Only a collection unmaps the trace's files and gives their space back.
    CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS)
        .execute(ManagementFactory.getMemoryMXBean()::gc);
  }

  private void changed() {
    listeners.forEach(Runnable::run);
  }
}
