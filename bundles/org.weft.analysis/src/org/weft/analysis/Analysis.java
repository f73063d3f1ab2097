package org.weft.analysis;

import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.weft.model.Progress;

/**
 * A question about a trace. Register it at {@value #POINT}; that one declaration gives its command,
 * with text, JSON and CSV.
 */
public interface Analysis {
  String POINT = "org.weft.analysis.analyses";

  /** Data that not every trace has. */
  enum Need {
    /** The time of each event; an order-only file has only totals. */
    TIMES;

    public boolean isMetBy(Trace trace) {
      return trace.store().timed();
    }

    /** What to tell the user of a trace that does not meet this need. */
    public String lack() {
      return "this needs the time of each event, and the file was made with --order-only";
    }
  }

  /** What the trace must have. A scope that is not the whole run needs times in any case. */
  default Set<Need> needs() {
    return Set.of();
  }

  /** What to look at unless the user says otherwise. */
  default Scope usualScope(Trace trace) {
    return Scope.whole(trace);
  }

  /** Answers for a trace that meets the needs. */
  Report run(Trace trace, Scope scope, Progress progress);

  /** Says why the analysis cannot be run, if it cannot. */
  default Optional<String> lack(Trace trace, Scope scope) {
    return Stream.concat(
            needs().stream(),
            scope.coversAllTime(trace) ? Stream.<Need>empty() : Stream.of(Need.TIMES))
        .filter(need -> !need.isMetBy(trace))
        .map(Need::lack)
        .findFirst();
  }

  /** Checks the needs, then runs. */
  default Outcome evaluate(Trace trace, Scope scope, Progress progress) {
    return lack(trace, scope)
        .<Outcome>map(Outcome.Unavailable::new)
        .orElseGet(() -> run(trace, scope, progress));
  }
}
