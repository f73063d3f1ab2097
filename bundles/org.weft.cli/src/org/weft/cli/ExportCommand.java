package org.weft.cli;

import java.util.List;
import java.util.Optional;
import org.weft.analysis.Analysed;
import org.weft.analysis.Trace;
import org.weft.model.AtomicFile;
import org.weft.model.Exporter;
import org.weft.model.Extensions;
import org.weft.render.output.OutputGuard;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code weft export}. */
@Command
final class ExportCommand implements Runnable {
  private final Terminal terminal;

  @Mixin private ConversionOptions paths = new ConversionOptions();

  @Option(
      names = "--format",
      required = true,
      paramLabel = "FORMAT",
      description = "otf2 (PATH is a new folder), csv, trace-event, or a plug-in's format.")
  private String format = "";

  @Spec private CommandLine.Model.CommandSpec spec = CommandLine.Model.CommandSpec.create();

  ExportCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    List<Extensions.Extension<Exporter>> known = Extensions.of(Exporter.POINT, Exporter.class);
    Exporter exporter =
        known.stream()
            .filter(extension -> extension.id().equals(format))
            .findFirst()
            .orElseThrow(() ->
                new ParameterException(
                    spec.commandLine(),
                    "--format must be one of "
                        + known.stream().map(Extensions.Extension::id).toList()))
            .create();
    OutputGuard guard = paths.createGuard();
    OutputGuard.LossFinder anyContent = _ -> Optional.of("it exists already");
    guard.check(paths.output, anyContent);
    try (Trace trace = Trace.open(paths.trace, terminal)) {
      paths.requireTimes(trace.store());
      terminal.review(paths.trace, trace.store().anomalies(), paths.salvage);
      AtomicFile.write(
          paths.output,
          draft -> {
            exporter.write(
                exporter.wantsRecorded()
                    ? trace.store().source()
                    : new Analysed(trace.repaired(terminal), terminal),
                draft,
                terminal);
            // Another process may have written the path during a long export.
            guard.check(paths.output, anyContent);
          });
    }
  }
}
