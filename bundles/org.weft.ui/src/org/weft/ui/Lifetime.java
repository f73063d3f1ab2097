package org.weft.ui;

import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.LongAdder;
import org.weft.model.Progress;

/**
 * The progress of a session's long work, which the user can stop and let go on. Any thread may use
 * it.
 */
public final class Lifetime implements Progress {
  private static final long QUIET_NANOS = 400_000_000;

  private final LongAdder done = new LongAdder();
  private volatile String step = "";
  private volatile long work = 1;
  private volatile boolean moved;
  private volatile boolean stopped;
  private long seenNanos = System.nanoTime() - QUIET_NANOS;

  @Override
  public void begin(String name, long total) {
    done.reset();
    step = name;
    work = Math.max(1, total);
    advance(0);
  }

  @Override
  public void advance(long units) {
    if (stopped) {
      throw new CancellationException();
    }
    done.add(units);
    if (!moved) {
      moved = true;
    }
  }

  public boolean isStopped() {
    return stopped;
  }

  void setStopped(boolean next) {
    stopped = next;
  }

  /** What is under way, or nothing; for the UI thread. */
  public String status() {
    seenNanos = moved ? System.nanoTime() : seenNanos;
    moved = false;
    return stopped || System.nanoTime() - seenNanos > QUIET_NANOS
        ? ""
        : done.sum() >= work ? "Analysing" : step + ", " + 100 * done.sum() / work + "%";
  }
}
