package org.weft.analysis;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.weft.model.Extensions;
import org.weft.model.Progress;

/** The one list of findings, from all analyses that say that they have some. */
public final class Findings implements Analysis {
  @Override
  public Report run(Trace trace, Scope scope, Progress progress) {
    List<Finding> findings = new ArrayList<>();
    Set<String> remarks = new LinkedHashSet<>();
    for (Extensions.Extension<Analysis> analysis : Extensions.of(POINT, Analysis.class)) {
      if (analysis.attribute("findings").equals("true")) {
        switch (analysis.create().evaluate(trace, scope, progress)) {
          case Report report -> findings.addAll(report.findings());
          case Outcome.Unavailable lack ->
              remarks.add("Some findings are missing: " + lack.reason() + ".");
        }
      }
    }
    if (findings.isEmpty() && remarks.isEmpty()) {
      remarks.add(
          "Nothing stands out: the parallel efficiency is at least 80%, no cause of waiting takes"
              + " 2% of the time, less than 2% is unanalysed, and the trace is sound.");
    }
    return new Report(List.of(), findings, List.copyOf(remarks));
  }
}
