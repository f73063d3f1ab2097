package org.weft.cli;

import org.weft.analysis.Analysis;
import org.weft.analysis.Report;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.diagnosis.CallSearch;
import org.weft.diagnosis.Query;
import org.weft.model.Extensions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code weft events}, which can search. */
@Command
final class EventsCommand extends AnalysisCommand {
  @Option(
      names = "--filter",
      paramLabel = "TERMS",
      description = "Such as '" + Query.EXAMPLE + "'.")
  private String filter = "";

  EventsCommand(Extensions.Extension<Analysis> analysis, Terminal terminal) {
    super(analysis, terminal);
  }

  @Override
  Report run(Analysis all, Trace trace, Scope scope) {
    return new CallSearch(input.checked(filter)).run(trace, scope, terminal);
  }
}
