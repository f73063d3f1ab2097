package org.weft.model;

import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;

/** Follows a long job, and may stop it. Any thread may report. */
public interface Progress {
  Progress NONE = until(() -> false);

  /** Starts the next step, which is done after {@code work} units. */
  void begin(String step, long work);

  /**
   * Reports units of work done.
   *
   * @throws CancellationException if the job is no longer wanted
   */
  void advance(long work);

  /** For a job on the side, which shows nothing but stops with this one. */
  default Progress silent() {
    return until(() -> {
      advance(0);
      return false;
    });
  }

  /** Shows nothing, and cancels the job once the condition holds. */
  static Progress until(BooleanSupplier cancelled) {
    return new Progress() {
      @Override
      public void begin(String step, long work) {
        advance(0);
      }

      @Override
      public void advance(long work) {
        if (cancelled.getAsBoolean()) {
          throw new CancellationException();
        }
      }
    };
  }
}
