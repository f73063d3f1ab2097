package org.weft.cli;

import java.nio.file.Path;
import java.util.Optional;
import org.weft.experiments.Repository;
import picocli.CommandLine.Option;

/** Which repository of experiments is meant. */
final class RepositoryOptions {
  @Option(
      names = "--repository",
      paramLabel = "FILE",
      description = "Another repository than your own.")
  private Optional<Path> file = Optional.empty();

  Repository repository() {
    return file.map(Repository::new).orElseGet(Repository::usual);
  }
}
