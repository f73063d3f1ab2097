package org.weft.cli;

import java.util.stream.Stream;
import org.weft.analysis.Analysis;
import org.weft.analysis.Finding;
import org.weft.analysis.Report;
import org.weft.analysis.Scope;
import org.weft.analysis.Table;
import org.weft.analysis.Trace;
import org.weft.model.Extensions;
import org.weft.model.WeftException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The command of any registered {@link Analysis}. */
@Command
class AnalysisCommand implements Runnable {
  private final Extensions.Extension<Analysis> analysis;
  final Terminal terminal;
  @Mixin ScopeOptions input = new ScopeOptions();
  @Mixin private OutputOptions output = new OutputOptions();

  AnalysisCommand(Extensions.Extension<Analysis> analysis, Terminal terminal) {
    this.analysis = analysis;
    this.terminal = terminal;
  }

  @Override
  public void run() {
    output.check();
    try (Trace trace = input.open(terminal)) {
      Analysis question = analysis.create();
      Scope scope = input.scope(trace, question.usualScope(trace));
      question
          .lack(trace, scope)
          .ifPresent(reason -> {
            throw new WeftException(input.trace, reason);
          });
      Report report = run(question, trace, scope);
      Table<Finding> findings = Finding.table(trace, report.findings());
      if (output.isText()) {
        output.print(report.tables(), report.remarks(), terminal);
        TextOutput.findings(
            trace,
            findings.rows(),
            !report.tables().isEmpty() || !report.remarks().isEmpty(),
            terminal.out());
      } else {
        output.print(
            Stream.concat(report.tables().stream(), Stream.<Table<?>>of(findings)).toList(),
            report.remarks(),
            terminal);
      }
    }
  }

  /** A command with options of its own answers in its own way. */
  Report run(Analysis question, Trace trace, Scope scope) {
    return question.run(trace, scope, terminal);
  }
}
