package org.weft.recorder;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.weft.model.AtomicFile;
import org.weft.model.Exporter;
import org.weft.model.Extensions;
import org.weft.model.Progress;
import org.weft.model.WeftException;
import org.weft.model.input.Inputs;

/** Writes a recording's logs as OTF2, into a new directory. */
public final class Conversion {
  private final Path target;
  private final Consumer<String> messages;
  private final Progress progress;

  /**
   * Fails if {@code target} exists.
   *
   * @param messages takes what the user should know of the trace and the logs
   */
  public Conversion(Path target, Consumer<String> messages, Progress progress) {
    this.target = target;
    this.messages = messages;
    this.progress = progress;
    checkTargetAbsent(target);
  }

  /** Converts the logs that a recording left, and keeps them. Each job gets its own archive. */
  public void convert(Path logDirectory) {
    try (Arena arena = Arena.ofShared()) {
      LogDirectory logs = LogDirectory.open(logDirectory);
      List<Job> jobs = logs.readJobs(arena);
      if (jobs.isEmpty()) {
        throw new WeftException(logDirectory, logs.explainMissingJobs());
      }
      writeArchives(logs, jobs);
    } catch (IOException failure) {
      throw new WeftException(logDirectory, failure);
    }
  }

  /**
   * Converts the logs of a command that has just ended, and returns whether there is a trace. The
   * logs are deleted only if they are converted or hold no rank.
   */
  boolean finishRecording(LogDirectory logs) {
    boolean keepsLogs = true;
    try (Arena arena = Arena.ofShared()) {
      List<Job> jobs = logs.readJobs(arena);
      if (jobs.isEmpty()) {
        keepsLogs = false;
        throw new WeftException(logs.explainMissingJobs());
      }
      if (jobs.size() > 1) {
        throw new WeftException(
            "the command ran " + jobs.size() + " MPI jobs, and a trace holds one");
      }
      writeArchives(logs, jobs);
      keepsLogs = false;
      return true;
    } catch (IOException failure) {
      messages.accept("there is no trace: " + WeftException.describe(failure));
      return false;
    } catch (WeftException failure) {
      messages.accept("there is no trace: " + failure.getMessage());
      return false;
    } finally {
      if (keepsLogs) {
        messages.accept(
            "the logs are kept in " + logs.path() + "; " + formatCommand(logs) + " converts them");
      } else {
        AtomicFile.discard(logs.path());
      }
    }
  }

  /** Returns the shell command that converts {@code logs} later. */
  String formatCommand(LogDirectory logs) {
    return "`weft convert " + quotePath(logs.path()) + " -o " + quotePath(target) + "`";
  }

  private static String quotePath(Path path) {
    String text = path.toString();
    return text.matches("[\\w./+-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  private static void checkTargetAbsent(Path target) {
    if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
      throw new WeftException(target, "it exists already; a recording never replaces anything");
    }
  }

  private void writeArchives(LogDirectory logs, List<Job> jobs) throws IOException {
    Exporter otf2 =
        Extensions.of(Exporter.POINT, Exporter.class).stream()
            .filter(format -> format.id().equals("otf2"))
            .findFirst()
            .orElseThrow()
            .create();
    otf2.checkReady();
    checkTargetAbsent(target);
    List<String> notes = new ArrayList<>();
    boolean isSingle = jobs.size() == 1;
    AtomicFile.write(
        target,
        draft -> {
          for (int index = 0; index < jobs.size(); index++) {
            Job job = jobs.get(index);
            String name = "job-" + (index + 1);
            String prefix = isSingle ? "" : target.resolve(name) + ": ";
            JobTrace trace = new JobTrace(job, logs.callNames());
            otf2.write(
                trace.translate(Inputs.folder(target)),
                isSingle ? draft : Files.createDirectories(draft).resolve(name),
                progress);
            if (!isSingle) {
              notes.add(prefix + job.describe());
            }
            job.listWarnings(logs.requestsInternals()).forEach(text -> notes.add(prefix + text));
            trace.listWarnings().forEach(text -> notes.add(prefix + text));
          }
        });
    logs.readUnrecordedReason().ifPresent(notes::add);
    notes.forEach(messages);
  }
}
