package org.weft.cli;

import java.util.Optional;
import org.weft.analysis.Analysis;
import org.weft.analysis.Report;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.model.Extensions;
import org.weft.patterns.Matrix;
import org.weft.render.Choice;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code weft matrix}, which can keep to one pattern. */
@Command
final class MatrixCommand extends AnalysisCommand {
  @Mixin private ChoiceOptions chosen = new ChoiceOptions();

  MatrixCommand(Extensions.Extension<Analysis> analysis, Terminal terminal) {
    super(analysis, terminal);
  }

  @Override
  Report run(Analysis matrix, Trace trace, Scope scope) {
    Optional<Choice> choice = chosen.choice(trace, input, terminal);
    return Matrix.report(
        trace,
        input.scope(trace, choice.flatMap(Choice::instanceScope).orElse(scope)),
        choice.map(Choice::pattern),
        terminal);
  }
}
