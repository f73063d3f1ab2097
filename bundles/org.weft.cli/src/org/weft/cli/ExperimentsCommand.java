package org.weft.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.experiments.Experiment;
import org.weft.experiments.Repository;
import org.weft.experiments.Summary;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code weft experiments}. */
@Command
final class ExperimentsCommand implements Runnable {
  /** What to do with the repository. */
  enum Action {
    LIST,
    ADD,
    REMOVE
  }

  private final Terminal terminal;

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "ACTION",
      description = "list (the default), add TRACE... or remove ID...")
  private Action action = Action.LIST;

  @Parameters(index = "1..*", paramLabel = "TRACE|ID", description = "What to add or to remove.")
  private List<String> subjects = new ArrayList<>();

  @Option(
      names = "--application",
      paramLabel = "NAME",
      description = "With add: the program. Default: the trace's name.")
  private Optional<String> application = Optional.empty();

  @Option(
      names = "--revision",
      paramLabel = "NAME",
      description = "With add: the program's version.")
  private String version = "";

  @Option(
      names = "--machine",
      paramLabel = "NAME",
      description = "With add: where it ran. Default: the first rank's node.")
  private Optional<String> machine = Optional.empty();

  @Mixin private RangeOptions range = new RangeOptions();
  @Mixin private OutputOptions output = new OutputOptions();
  @Mixin private RepositoryOptions stored = new RepositoryOptions();

  ExperimentsCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    output.check();
    if (subjects.isEmpty() != (action == Action.LIST)
        || action == Action.REMOVE
            && !subjects.stream().allMatch(id -> id.matches("@?\\d{1,18}"))) {
      throw range.usage("give list, add with traces, or remove with ids");
    }
    Repository repository = stored.repository();
    List<LongSupplier> additions = new ArrayList<>();
    for (String subject : subjects) {
      if (action == Action.REMOVE) {
        repository.remove(Long.parseLong(subject.replace("@", "")));
        continue;
      }
      try (Trace trace = range.open(Path.of(subject), terminal)) {
        Summary run = Summary.of(trace, range.scope(trace, Scope.whole(trace)), terminal);
        Path file = trace.path();
        String name = application.orElse(trace.name());
        String node = machine.orElse(trace.walk(0).location().node());
        additions.add(() -> repository.add(run, file, name, version, node));
      }
    }
    // Nothing is stored before all traces have been read.
    List<Long> added = additions.stream().map(LongSupplier::getAsLong).toList();
    List<Experiment> all =
        repository.list().stream()
            .filter(own -> added.isEmpty() || added.contains(own.id()))
            .toList();
    output.print(
        List.of(Experiment.table(all)),
        List.of((all.isEmpty() ? "There are no experiments in " : "Kept in ") + repository.file()),
        terminal);
  }
}
