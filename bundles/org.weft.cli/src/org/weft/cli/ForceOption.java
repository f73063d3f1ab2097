package org.weft.cli;

import java.nio.file.Path;
import java.util.List;
import org.weft.model.WeftException;
import org.weft.render.output.OutputGuard;
import picocli.CommandLine.Option;

/** The {@code --force} of every command that writes a file. */
final class ForceOption {
  @Option(
      names = "--force",
      description = "Replace the output even if it is write-protected or its data would be lost.")
  private boolean force;

  boolean isSet() {
    return force;
  }

  OutputGuard createGuard(List<Path> inputs) {
    return new OutputGuard(
        inputs,
        (file, reason) -> {
          if (!force) {
            throw new WeftException(
                file, reason + ", so it is not replaced; give --force to replace it");
          }
        });
  }
}
