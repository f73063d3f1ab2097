package org.weft.cli;

import java.util.Optional;
import java.util.stream.Stream;
import org.weft.analysis.Analysis;
import org.weft.analysis.Report;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.diagnosis.overheads.Overhead;
import org.weft.diagnosis.overheads.Overheads;
import org.weft.model.Extensions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code weft overheads}, which can go into one region or one class. */
@Command
final class OverheadsCommand extends AnalysisCommand {
  @Option(
      names = "--region",
      paramLabel = "NAME",
      description = "Only the time inside this region.")
  private Optional<String> region = Optional.empty();

  @Option(
      names = "--class",
      paramLabel = "CLASS",
      description =
          "List regions and calls by one class: point-to-point, collective, io, synchronisation, control, loss, unidentified or unanalysed.")
  private Optional<String> overhead = Optional.empty();

  OverheadsCommand(Extensions.Extension<Analysis> analysis, Terminal terminal) {
    super(analysis, terminal);
  }

  @Override
  Report run(Analysis all, Trace trace, Scope scope) {
    return new Overheads(region, overhead.map(this::named)).run(trace, scope, terminal);
  }

  private Overhead named(String name) {
    return Stream.of(Overhead.values())
        .filter(own ->
            own != Overhead.ADDITIONAL
                && (own.id().equals(name.replace('-', '_')) || own.title().equalsIgnoreCase(name)))
        .findFirst()
        .orElseThrow(() -> input.usage("one run has no class of overhead called '" + name + "'"));
  }
}
