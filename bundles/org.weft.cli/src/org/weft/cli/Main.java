package org.weft.cli;

import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.weft.analysis.Analysis;
import org.weft.analysis.Cache;
import org.weft.analysis.UserFolder;
import org.weft.model.Extensions;
import org.weft.model.WeftException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;

/** The entry point: wires the commands and turns failures into messages and exit statuses. */
@Command(name = "weft", mixinStandardHelpOptions = true, version = "Weft 0.1.0")
public final class Main implements Runnable {
  @Parameters(
      paramLabel = "TRACE",
      description = "Traces to open in the workbench: a trace file, its folder, or a .weft file.")
  private List<Path> traces = new ArrayList<>();

  private record Entry(String name, String description, Object command) {}

  public static void main(String[] arguments) {
    // Looking for a terminal and for SQL types would take a tenth of a short command's time.
    System.setProperty("picocli.ansi", "false");
    System.setProperty("picocli.disable.closures", "true");
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time).*");
    UserFolder.initialize();
    PrintWriter out = new PrintWriter(System.out, false, StandardCharsets.UTF_8);
    PrintWriter err = new PrintWriter(System.err, true, StandardCharsets.UTF_8);
    String rehearsal = System.getProperty("weft.rehearse", "");
    int status =
        rehearsal.isEmpty()
            ? run(out, err, arguments)
            : Rehearsal.run(err, rehearsal.equals("pictures"));
    // A reader that has closed its pipe, as head does, has lost nothing that it wanted.
    if (out.checkError() && Files.isRegularFile(Path.of("/dev/stdout"))) {
      err.println("weft: standard output: it could not be written whole");
      status = ExitCode.SOFTWARE;
    }
    System.exit(status);
  }

  /** Runs one command and returns its exit status. */
  static int run(PrintWriter out, PrintWriter err, String... arguments) {
    Terminal terminal = new Terminal(out, err);

    // Reading the plug-ins' manifests takes as long as loading the parser, so both go on at once.
    CompletableFuture<CommandLine> root =
        CompletableFuture.supplyAsync(Main::root, task -> Thread.ofPlatform().daemon().start(task));
    List<Entry> commands = commands(terminal);
    // Building a command takes a while, so the others are left out where one is named.
    List<Entry> named =
        commands.stream()
            .filter(entry -> arguments.length > 0 && entry.name.equals(arguments[0]))
            .toList();
    CommandLine weft = commandLine(root.join(), named.isEmpty() ? commands : named);
    weft.setOut(out)
        .setErr(err)
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler((wrong, _) -> {
          terminal.error(wrong.getMessage());
          terminal.error(
              "see '" + wrong.getCommandLine().getCommandSpec().qualifiedName() + " --help'");
          return ExitCode.USAGE;
        })
        .setExecutionExceptionHandler((failure, _, _) -> {
          if (!(failure instanceof WeftException)) {
            throw failure;
          }
          terminal.error(failure.getMessage());
          return ExitCode.SOFTWARE;
        });
    try {
      return weft.execute(arguments);
    } catch (OutOfMemoryError _) {
      terminal.error("out of memory; give Java more, as in WEFT_OPTS=-Xmx8g");
      return ExitCode.SOFTWARE;
    } catch (InternalError fault) {
      terminal.error(Cache.explain(fault));
      return ExitCode.SOFTWARE;
    } finally {
      terminal.out().flush();
    }
  }

  @Override
  public void run() {
    Workbench.open(traces);
  }

  private static CommandLine root() {
    CommandLine weft = new CommandLine(new Main());
    weft.getCommandSpec()
        .usageMessage()
        .customSynopsis("weft [TRACE...]", "       weft COMMAND TRACE [OPTION...]")
        .description(
            "Shows what an MPI program does, and where it loses time.",
            "Without a command, opens the workbench.");
    return weft;
  }

  private static CommandLine commandLine(CommandLine weft, List<Entry> commands) {
    commands.forEach(entry -> add(weft, entry));
    return weft;
  }

  private static List<Entry> commands(Terminal terminal) {
    List<Entry> all = new ArrayList<>();
    for (Extensions.Extension<Analysis> analysis : Extensions.of(Analysis.POINT, Analysis.class)) {
      all.add(
          new Entry(
              analysis.id(),
              analysis.attribute("description"),
              switch (analysis.id()) {
                case "graph" -> new GraphCommand(analysis, terminal);
                case "matrix" -> new MatrixCommand(analysis, terminal);
                case "overheads" -> new OverheadsCommand(analysis, terminal);
                case "events" -> new EventsCommand(analysis, terminal);
                default -> new AnalysisCommand(analysis, terminal);
              }));
    }
    all.add(
        new Entry(
            "compress",
            "Write a trace as one self-contained .weft file.",
            new CompressCommand(terminal)));
    all.add(
        new Entry(
            "export", "Write a trace's events in another format.", new ExportCommand(terminal)));
    all.add(
        new Entry(
            "render",
            "Draw a view, with its notes, as SVG, PDF or PNG.",
            new RenderCommand(terminal)));
    all.add(
        new Entry(
            "report",
            "Write everything about a run as one HTML page.",
            new ReportCommand(terminal)));
    all.add(
        new Entry(
            "note", "List a trace's notes, or add or remove one.", new NoteCommand(terminal)));
    all.add(
        new Entry(
            "compare",
            "Compare runs with the first: scaling, efficiencies and differences.",
            new CompareCommand(terminal)));
    all.add(
        new Entry(
            "experiments",
            "List the repository of runs, or add or remove some.",
            new ExperimentsCommand(terminal)));
    all.add(
        new Entry(
            "completion",
            "Print a script that completes these commands in bash and zsh.",
            new CompletionCommand(terminal, () -> commandLine(root(), commands(terminal)))));
    all.add(
        new Entry(
            "record", "Record a run of an unchanged MPI program.", new RecordCommand(terminal)));
    all.add(
        new Entry(
            "convert",
            "Write the logs that a recording left as an OTF2 archive.",
            new ConvertCommand(terminal)));
    return all;
  }

  private static void add(CommandLine weft, Entry entry) {
    CommandSpec spec =
        CommandSpec.forAnnotatedObject(entry.command)
            .mixinStandardHelpOptions(true)
            .version(weft.getCommandSpec().version());
    spec.usageMessage().description(entry.description).sortOptions(false);
    weft.addSubcommand(entry.name, spec);
  }
}
