package org.weft.cli;

import java.nio.file.Path;
import org.weft.recorder.Conversion;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code weft convert}. */
@Command
final class ConvertCommand implements Runnable {
  private final Terminal terminal;

  @Parameters(paramLabel = "LOGS", description = "The log directory that 'weft record' named.")
  private Path logDirectory = Path.of("");

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "DIRECTORY",
      description = "A new directory for the OTF2 archive, or for job-1, job-2 and so on.")
  private Path outputDirectory = Path.of("");

  ConvertCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    new Conversion(outputDirectory, terminal::error, terminal).convert(logDirectory);
  }
}
