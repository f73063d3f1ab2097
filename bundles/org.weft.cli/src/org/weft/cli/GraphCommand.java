package org.weft.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.weft.analysis.Analysis;
import org.weft.analysis.Report;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.analysis.structure.Dot;
import org.weft.analysis.structure.LoopAnalysis;
import org.weft.analysis.structure.Structure;
import org.weft.model.AtomicFile;
import org.weft.model.Extensions;
import org.weft.render.output.OutputGuard;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code weft graph}, which can also write DOT. */
@Command
final class GraphCommand extends AnalysisCommand {
  @Option(
      names = "--dot",
      paramLabel = "FILE",
      description = "Also write the whole flow graph for Graphviz.")
  private Optional<Path> dot = Optional.empty();

  @Mixin private ForceOption force = new ForceOption();

  GraphCommand(Extensions.Extension<Analysis> analysis, Terminal terminal) {
    super(analysis, terminal);
  }

  @Override
  Report run(Analysis loops, Trace trace, Scope scope) {
    dot.ifPresent(
        file -> force.createGuard(List.of(trace.path())).check(file, GraphCommand::findLoss));
    Structure structure = new Structure(trace, scope, terminal);
    dot.ifPresent(
        file -> AtomicFile.write(file, draft -> Files.writeString(draft, Dot.of(structure))));
    return LoopAnalysis.report(structure);
  }

  private static Optional<String> findLoss(Path file) {
    return OutputGuard.readHead(file).startsWith("digraph")
        ? Optional.empty()
        : Optional.of("it exists and is not a DOT file");
  }
}
