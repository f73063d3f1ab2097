package org.weft.cli;

import java.nio.file.Path;
import org.weft.analysis.Trace;
import picocli.CommandLine.Parameters;

/** The trace of a command, and the part of it that the user means. */
final class ScopeOptions extends RangeOptions {
  @Parameters(
      index = "0",
      paramLabel = "TRACE",
      description = "A trace file, its folder, a tar or zip archive of it, or a .weft file.")
  Path trace = Path.of("");

  Trace open(Terminal terminal) {
    return open(trace, terminal);
  }
}
