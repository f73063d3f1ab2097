package org.weft.recorder;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.weft.model.WeftException;
import org.weft.model.input.Inputs;

/**
 * The logs of one recording. Its manifest makes it convertible without the MPI that it ran on: the
 * lines are {@link #FORMAT}, whether internals were requested, and the call names.
 *
 * @param callNames the recorded functions, by call index
 */
record LogDirectory(Path path, List<String> callNames, boolean requestsInternals) {
  static final String FORMAT = "Weft recorder logs, version 1";
  private static final String MANIFEST = "manifest";
  private static final String INTERNALS = "internals=";
  private static final Pattern LOG_NAME = Pattern.compile("((.*)\\.\\d+-\\d+)\\.(\\d{1,9})\\.log");

  /** How long ranks may outlive a launcher that was told to stop. */
  private static final Duration EXIT_TIMEOUT = Duration.ofSeconds(3);

  private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

  /** Creates a directory beside {@code target}, since the ranks on all nodes must reach it. */
  static LogDirectory create(Path target, List<String> callNames, boolean requestsInternals)
      throws IOException {
    Path created = Files.createTempDirectory(Inputs.folder(target), Inputs.name(target) + ".logs-");
    List<String> lines = new ArrayList<>(List.of(FORMAT, INTERNALS + requestsInternals));
    lines.addAll(callNames);
    Files.write(created.resolve(MANIFEST), lines);
    return new LogDirectory(
        target.resolveSibling(Inputs.name(created)), callNames, requestsInternals);
  }

  static LogDirectory open(Path path) throws IOException {
    Path manifest = path.resolve(MANIFEST);
    if (!Files.isRegularFile(manifest)) {
      throw new WeftException(
          path, "it is not a log directory of 'weft record': it has no manifest");
    }
    List<String> lines = Files.readAllLines(manifest, StandardCharsets.ISO_8859_1);
    if (lines.size() < 2 || !lines.getFirst().equals(FORMAT)) {
      throw new WeftException(manifest, "its first line is not '" + FORMAT + "'");
    }
    return new LogDirectory(
        path, lines.subList(2, lines.size()), lines.get(1).equals(INTERNALS + true));
  }

  /** Returns the jobs in the order of their start. Fails if a process is still writing its log. */
  List<Job> readJobs(Arena arena) throws IOException {
    Instant deadline = Instant.now().plus(EXIT_TIMEOUT);
    Map<List<String>, SortedMap<Integer, Path>> filesByProcess = new HashMap<>();
    for (Path file : Inputs.list(path, _ -> true)) {
      Matcher name = LOG_NAME.matcher(Inputs.name(file));
      if (name.matches()) {
        waitUntilUnlocked(file, deadline);
        filesByProcess
            .computeIfAbsent(List.of(name.group(1), name.group(2)), _ -> new TreeMap<>())
            .put(Integer.valueOf(name.group(3)), file);
      }
    }
    List<RankLogs> ranks = new ArrayList<>();
    for (Map.Entry<List<String>, SortedMap<Integer, Path>> process : filesByProcess.entrySet()) {
      List<Log> logs = new ArrayList<>();
      for (Path file : process.getValue().values()) {
        logs.add(new Log(file, logs.size(), arena));
      }
      RankLogs.read(process.getKey().getLast(), logs, callNames).ifPresent(ranks::add);
    }
    return Job.groupRanks(ranks);
  }

  /** Returns why a process that had the recorder ran without it, if one did. */
  Optional<String> readUnrecordedReason() throws IOException {
    List<Path> reports = Inputs.list(path, file -> Inputs.name(file).endsWith(".unrecorded"));
    if (reports.isEmpty()) {
      return Optional.empty();
    }
    String reason = Files.readString(reports.getFirst(), StandardCharsets.ISO_8859_1);
    return Optional.of(
        "a program with another MPI library ran unrecorded: "
            + RankLogs.formatLibrary(reason)
            + "; give its compiler with --mpicc");
  }

  String explainMissingJobs() throws IOException {
    return readUnrecordedReason()
        .orElse(
            "no process logged its return from MPI_Init; the program may be linked statically, or unable to write its log");
  }

  private static void waitUntilUnlocked(Path file, Instant deadline) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      while (isLocked(channel)) {
        if (Instant.now().isAfter(deadline)) {
          throw new WeftException(file, "the process that writes this log is still running");
        }
        Uninterruptibles.sleepUninterruptibly(POLL_INTERVAL);
      }
    }
  }

  private static boolean isLocked(FileChannel channel) {
    try {
      return channel.tryLock(0, Long.MAX_VALUE, true) == null;
    } catch (IOException _) {
      // The file system has no locks, as Lustre without the flock option.
      return false;
    }
  }
}
