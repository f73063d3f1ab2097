package org.weft.cli;

import com.google.common.base.CharMatcher;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.weft.analysis.Trace;
import org.weft.model.Anomaly;
import org.weft.model.Progress;
import org.weft.model.WeftException;
import org.weft.render.notes.Notes;

/** Results go to standard output; warnings, errors and progress to standard error. */
final class Terminal implements Progress {
  private static final long REDRAW_NANOS = 200_000_000;

  private final PrintWriter out;
  private final PrintWriter err;

  /** The start script knows whether standard error is a terminal; Java cannot tell. */
  private final boolean showsProgress = Boolean.getBoolean("weft.progress");

  private String step = "";
  private long work = 1;
  private long done;
  private long drawnNanos = System.nanoTime();
  private boolean drawn;

  Terminal(PrintWriter out, PrintWriter err) {
    this.out = out;
    this.err = err;
  }

  /** Text from a trace must not reach the terminal as control codes. */
  static String printable(String text) {
    return CharMatcher.javaIsoControl().replaceFrom(text, '\uFFFD');
  }

  PrintWriter out() {
    erase();
    return out;
  }

  void error(@Nullable String message) {
    erase();
    err.println("weft: " + printable(String.valueOf(message)));
  }

  /** Opens a trace, with a warning for each file that could not be read whole. */
  Trace open(Path path) {
    Trace trace = Trace.open(path, this);
    review(path, trace.store().anomalies(), true);
    return trace;
  }

  /** Returns a trace's notes, with a warning if a notes file beside the trace is ignored. */
  Notes openNotes(Trace trace) {
    Notes notes = Notes.of(trace);
    notes.findWarning().ifPresent(warning -> error("warning: " + warning));
    return notes;
  }

  /** Warns of damage if the user wants what is whole, and refuses it otherwise. */
  void review(Path path, List<Anomaly> anomalies, boolean salvage) {
    List<String> damage = anomalies.stream().filter(Anomaly::damage).map(Anomaly::example).toList();
    if (!damage.isEmpty()) {
      String told =
          String.join("; ", damage.subList(0, Math.min(damage.size(), 5)))
              + (damage.size() > 5
                  ? "; and " + (damage.size() - 5) + " more, which 'weft info' lists"
                  : "");
      if (!salvage) {
        throw new WeftException(path, told + ". Give --salvage to take what is whole");
      }
      error("warning: " + path + ": " + told + ". The rest is used");
    }
  }

  @Override
  public synchronized void begin(String nextStep, long nextWork) {
    step = nextStep;
    work = Math.max(1, nextWork);
    done = 0;
  }

  @Override
  public void advance(long units) {
    if (showsProgress) {
      draw(units);
    }
  }

  private synchronized void draw(long units) {
    done += units;
    if (System.nanoTime() - drawnNanos > REDRAW_NANOS) {
      drawnNanos = System.nanoTime();
      drawn = true;
      err.print("\r" + step + ": " + Math.min(100, 100 * done / work) + "%\u001B[K");
      err.flush();
    }
  }

  private synchronized void erase() {
    if (drawn) {
      err.print("\r\u001B[K");
      err.flush();
      drawn = false;
    }
  }
}
