package org.weft.model.input;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs a program of the user's toolchain. */
public final class Tool {
  private Tool() {}

  /** What it printed, if it was there and succeeded. */
  public static Optional<String> output(List<String> command) {
    try {
      return Optional.of(run(command, Path.of(".")));
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  /** What it printed; a failure has that as its message. */
  public static String run(List<String> command, Path folder) throws IOException {
    Process process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    process.getOutputStream().close();
    try (InputStream in = process.getInputStream()) {
      String printed = new String(in.readAllBytes(), StandardCharsets.UTF_8);
      if (process.onExit().join().exitValue() != 0) {
        throw new IOException(printed);
      }
      return printed;
    }
  }

  /** Where a command is, by its own path or on the PATH. */
  public static Optional<Path> find(String command) {
    return (command.contains("/")
            ? Stream.of(Path.of(command))
            : Splitter.on(File.pathSeparatorChar)
                .splitToStream(System.getenv().getOrDefault("PATH", ""))
                .map(folder -> Path.of(folder, command)))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .map(Path::toAbsolutePath)
        .findFirst();
  }
}
