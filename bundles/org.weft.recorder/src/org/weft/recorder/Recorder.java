package org.weft.recorder;

import com.google.common.collect.ImmutableMap;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.weft.analysis.Product;
import org.weft.model.AtomicFile;
import org.weft.model.Progress;
import org.weft.model.WeftException;
import org.weft.model.input.Tool;

/**
 * Runs a command with the recorder preloaded.
 *
 * @param compiler the {@code mpicc} to use; by default, the one that goes with the command
 */
public record Recorder(
    Optional<String> compiler, boolean context, boolean internals, boolean payloads) {
  /**
   * Records a run into the new directory {@code target}, and returns the command's exit status, or
   * 1 if the command succeeded and there is no trace.
   *
   * @param messages takes what the user should know of the trace and the logs
   */
  public int record(
      List<String> command, Path target, Consumer<String> messages, Progress progress) {
    Conversion conversion = new Conversion(target, messages, progress);
    Path launcher =
        Tool.find(command.getFirst())
            .orElseThrow(() ->
                new WeftException(
                    command.getFirst()
                        + ": no such command"
                        + (command.getFirst().startsWith("mpi")
                            ? "; install Debian's openmpi-bin or mpich"
                            : "")));
    CompletableFuture<Integer> finished = new CompletableFuture<>();
    try {
      Preload library = Preload.of(Preload.findCompiler(compiler, launcher));
      LogDirectory logs = LogDirectory.create(target, library.callNames(), internals);
      // After SIGKILL, this is all that tells the user of the logs.
      messages.accept(
          "logging to "
              + logs.path()
              + "; if weft is killed, "
              + conversion.formatCommand(logs)
              + " writes the trace");
      Process process = configureJob(command, launcher, library, logs).start();
      // If Weft is interrupted, so is the job, and what it has logged is still converted.
      AtomicFile.finishBeforeExit(() -> {
        stopJob(process);
        finished.join();
      });
      int status = process.onExit().join().exitValue();
      return conversion.finishRecording(logs) || status != 0 ? status : 1;
    } catch (IOException failure) {
      throw new WeftException(target, failure);
    } finally {
      finished.complete(0);
    }
  }

  /** A launcher stops its ranks, but a script that is stopped leaves its launcher running. */
  private static void stopJob(Process process) {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroy();
    process.onExit().join();
    descendants.forEach(ProcessHandle::destroy);
  }

  private ProcessBuilder configureJob(
      List<String> command, Path launcher, Preload library, LogDirectory logs) {
    ProcessBuilder job = new ProcessBuilder(command).inheritIO();
    String settings =
        (context ? "1" : "0")
            + (internals ? "1" : "0")
            + (payloads ? "1" : "0")
            + logs.path().toAbsolutePath();
    Map<String, UnaryOperator<String>> variables =
        ImmutableMap.of(
            "LD_PRELOAD", value -> joinPaths(Preload.NAME, value),
            "LD_LIBRARY_PATH", value -> joinPaths(value, library.directory().toString()),
            "WEFT_RECORD", _ -> settings);
    Map<String, String> environment = job.environment();
    Product.restoreCallerEnvironment(environment);
    variables.forEach(
        (name, update) -> environment.put(name, update.apply(environment.getOrDefault(name, ""))));
    if (OpenMpiLauncher.isLauncher(launcher)) {
      OpenMpiLauncher.forwardVariables(launcher, job, variables);
    }
    return job;
  }

  private static String joinPaths(String first, String second) {
    return first.isEmpty() || second.isEmpty() ? first + second : first + ":" + second;
  }
}
