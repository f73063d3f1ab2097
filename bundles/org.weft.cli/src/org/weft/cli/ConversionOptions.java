package org.weft.cli;

import java.nio.file.Path;
import java.util.List;
import org.weft.analysis.Analysis;
import org.weft.flowgraph.Store;
import org.weft.model.WeftException;
import org.weft.render.output.OutputGuard;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What the commands that rewrite a whole trace have in common. */
final class ConversionOptions {
  @Parameters(
      index = "0",
      paramLabel = "TRACE",
      description = "A trace file, its folder, or a .weft file.")
  Path trace = Path.of("");

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "PATH",
      description = "Where to write.")
  Path output = Path.of("");

  @Option(
      names = "--salvage",
      description = "Take what is whole of a damaged trace, instead of refusing it.")
  boolean salvage;

  @Mixin private ForceOption force = new ForceOption();

  OutputGuard createGuard() {
    return force.createGuard(List.of(trace));
  }

  /** Fails unless a store has the time of each event. */
  void requireTimes(Store store) {
    if (!store.timed()) {
      throw new WeftException(trace, Analysis.Need.TIMES.lack());
    }
  }
}
