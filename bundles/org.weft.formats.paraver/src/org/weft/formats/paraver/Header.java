package org.weft.formats.paraver;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.weft.model.Progress;
import org.weft.model.Signature;
import org.weft.model.WeftException;
import org.weft.model.input.Inputs;
import org.weft.model.input.Lines;
import org.weft.model.input.Malformed;

/**
 * The first line of a trace. The tasks of all applications are ranks in a row, and all their
 * threads are streams in a row.
 *
 * @param firstRanks of each application, and then the count of ranks
 * @param firstStreams of each rank, and then the count of streams
 * @param nodes of each rank, counted from 1
 */
record Header(
    long endTicks, long ticksPerSecond, int[] firstRanks, int[] firstStreams, IntList nodes) {
  private static final Pattern START =
      Pattern.compile("#Paraver *\\([^)]*\\):(\\d{1,18})(_ns|_us|_ms)?:\\d+(?:\\([^)]*\\))?:\\d+");
  private static final Pattern APPLICATION = Pattern.compile("[:,]\\d+\\(([^)]*)\\)");
  private static final Pattern TASK = Pattern.compile("(\\d{1,9}):(\\d{1,9})");

  static Header read(Path file) throws IOException {
    String line;
    try (InputStream buffered = new BufferedInputStream(Inputs.open(file, Progress.NONE), 256)) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      for (int next;
          bytes.size() < Lines.MAX_BYTES && (next = buffered.read()) >= 0 && next != '\n'; ) {
        bytes.write(next);
      }
      line = bytes.toString(StandardCharsets.UTF_8);
    }
    Matcher start = START.matcher(line);
    if (!start.lookingAt()) {
      throw new WeftException(
          file, line.isEmpty() ? "the file is empty" : "line 1: not a Paraver header");
    }
    IntList firstRanks = IntArrayList.of(0);
    IntList firstStreams = IntArrayList.of(0);
    IntList nodes = new IntArrayList();
    for (Matcher application = APPLICATION.matcher(line).region(start.end(), line.length());
        application.find();
        firstRanks.add(nodes.size())) {
      for (Matcher task = TASK.matcher(application.group(1));
          task.find();
          nodes.add(Integer.parseInt(task.group(2)))) {
        firstStreams.add(
            firstStreams.getInt(nodes.size()) + Math.max(1, Integer.parseInt(task.group(1))));
        Inputs.checkLocations(firstStreams.getInt(nodes.size() + 1));
      }
    }
    if (nodes.isEmpty()) {
      throw new WeftException(file, "line 1: the header lists no task");
    }
    String unit = String.valueOf(start.group(2));
    return new Header(
        Long.parseLong(start.group(1)),
        unit.equals("_ns") ? 1_000_000_000 : unit.equals("_ms") ? 1000 : 1_000_000,
        firstRanks.toIntArray(),
        firstStreams.toIntArray(),
        nodes);
  }

  /** The rank of a task, or {@link Signature#NONE}; both numbers count from 1. */
  int rank(long application, long task) {
    boolean known =
        application >= 1
            && application < firstRanks.length
            && task >= 1
            && task <= firstRanks[(int) application] - firstRanks[(int) application - 1];
    return known ? firstRanks[(int) application - 1] + (int) task - 1 : Signature.NONE;
  }

  int stream(int rank, long thread) {
    if (rank == Signature.NONE
        || thread < 1
        || thread > firstStreams[rank + 1] - firstStreams[rank]) {
      throw new Malformed("the header has no such application, task or thread");
    }
    return firstStreams[rank] + (int) thread - 1;
  }

  int getStreamCount() {
    return firstStreams[nodes.size()];
  }
}
