package org.weft.diagnosis;

import java.util.Set;
import org.weft.analysis.Analysis;
import org.weft.analysis.Report;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.model.Progress;

/** Lists the calls that fit a {@link Query}. */
public record CallSearch(String filter) implements Analysis {
  public CallSearch() {
    this("");
  }

  @Override
  public Set<Need> needs() {
    return Set.of(Need.TIMES);
  }

  @Override
  public Report run(Trace trace, Scope scope, Progress progress) {
    return new CallList(trace, scope, new Query(filter), progress).report();
  }
}
