package org.weft.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.weft.recorder.Recorder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code weft record}. */
@Command
final class RecordCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "DIRECTORY",
      description = "A new directory for the OTF2 archive.")
  private Path output = Path.of("");

  @Option(
      names = "--mpicc",
      paramLabel = "COMMAND",
      description = "The compiler of the program's MPI. Default: the one beside the launcher.")
  private Optional<String> compiler = Optional.empty();

  @Option(names = "--no-context", description = "Do not record the calling functions.")
  private boolean noContext;

  @Option(
      names = "--no-internals",
      description = "Do not record the messages inside collectives and MPI-IO.")
  private boolean noInternals;

  @Option(
      names = "--payloads",
      description = "Record a hash of each message, which tells a broadcast from a scatter.")
  private boolean payloads;

  @Parameters(
      arity = "1..*",
      paramLabel = "COMMAND",
      description = "After --, what to run, such as mpirun -np 8 ./app.")
  private List<String> command = new ArrayList<>();

  RecordCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    return new Recorder(compiler, !noContext, !noInternals, payloads)
        .record(command, output, terminal::error, terminal);
  }
}
