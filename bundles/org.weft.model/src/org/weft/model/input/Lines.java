package org.weft.model.input;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.weft.model.Anomaly;
import org.weft.model.Parallel;
import org.weft.model.Progress;
import org.weft.model.Units;

/**
 * Reads a text file in blocks of whole lines, on one thread or several. A bad line is skipped and
 * reported.
 */
public final class Lines {
  /** The longest line. */
  public static final int MAX_BYTES = 4 << 20;

  /** The usual size of a block, which stays in a core's cache. */
  private static final int BLOCK_BYTES = 128 << 10;

  /** Takes lines; it throws {@link Malformed} at one that it cannot read. */
  public interface Parser {
    void accept(Line line);

    /**
     * Does what depends on the lines before, for one that was accepted. All parsers take turns at
     * this, in the file's order.
     *
     * @param index counts from 0 in each block
     */
    default void apply(int index) {}

    /** Forgets a block's lines. */
    default void clear() {}
  }

  private record Bad(int block, int line, String cause) {}

  private final Path file;
  private final InputStream in;
  private final int bufferBytes;
  private final IntList lineCounts = new IntArrayList();
  private final List<Bad> bad = new ArrayList<>();
  private byte[] carried = new byte[0];
  private long offset;
  private long droppedLineCount;
  private String readFailure = "";

  /** Whether the input is inside a line that is too long. */
  private boolean skipping;

  private boolean ended;
  private boolean failed;
  private int applied;
  private boolean unterminated;

  private Lines(Path file, InputStream in) throws IOException {
    this.file = file;
    this.in = in;
    bufferBytes =
        Inputs.isCompressed(file) ? MAX_BYTES : (int) Math.min(MAX_BYTES, Files.size(file) + 1);
  }

  /**
   * Gives each line that is not blank to one of the parsers; if {@code ordered}, they {@link
   * Parser#apply} it too.
   */
  public static Lines read(
      Path file, boolean ordered, Supplier<Lines.Parser> parsers, Progress progress)
      throws IOException {
    progress.begin("Parsing", Files.size(file));
    try (InputStream in = Inputs.open(file, progress)) {
      Lines lines = new Lines(file, in);
      Parallel.run(
          Runtime.getRuntime().availableProcessors(), _ -> lines.work(parsers.get(), ordered));
      return lines;
    }
  }

  /** Whether the last line has no line end, as in a file that was cut. */
  public boolean isUnterminated() {
    return unterminated;
  }

  public long count() {
    return lineCounts.intStream().asLongStream().sum();
  }

  /** What could not be read, with its first place. */
  public List<Anomaly> anomalies() {
    return bad.stream()
        .min(Comparator.comparingInt(Bad::block).thenComparingInt(Bad::line))
        .stream()
        .map(first ->
            Inputs.damage(
                file,
                "line "
                    + (lineCounts.intStream().limit(first.block).asLongStream().sum() + first.line),
                first.cause + describeLoss(),
                Math.max(1, getDroppedLineCount())))
        .toList();
  }

  private synchronized long getDroppedLineCount() {
    return droppedLineCount;
  }

  private synchronized String describeLoss() {
    String lines =
        droppedLineCount == 0 ? "" : " (" + Units.count(droppedLineCount, "line") + " dropped)";
    return lines + (readFailure.isEmpty() || droppedLineCount == 0 ? "" : "; " + readFailure);
  }

  private void work(Lines.Parser parser, boolean ordered) {
    IntArrayList accepted = new IntArrayList();
    Line line = new Line();
    line.bytes = new byte[Octets.SLACK + bufferBytes];
    try {
      for (int block; (block = fill(line)) >= 0; ) {
        accepted.clear();
        parse(block, line, parser, accepted);
        if (ordered && awaitTurn(block)) {
          apply(block, parser, accepted);
        }
      }
    } catch (RuntimeException | Error failure) {
      fail();
      throw failure;
    }
  }

  private void apply(int block, Lines.Parser parser, IntArrayList accepted) {
    for (int i = 0; i < accepted.size(); i++) {
      try {
        parser.apply(i);
      } catch (Malformed wrong) {
        report(block, accepted.getInt(i), String.valueOf(wrong.getMessage()));
      }
    }
    parser.clear();
    synchronized (this) {
      applied++;
      notifyAll();
    }
  }

  private synchronized boolean awaitTurn(int block) {
    try {
      while (applied < block && !failed) {
        wait();
      }
    } catch (InterruptedException _) {
      throw new CancellationException();
    }
    return !failed;
  }

  private synchronized void fail() {
    ended = failed = true;
    notifyAll();
  }

  private void parse(int block, Line line, Lines.Parser parser, IntArrayList accepted) {
    byte[] bytes = line.bytes;
    int length = line.end;
    long base = line.offset;
    int number = 0;
    for (int start = 0; start < length; ) {
      int next = Octets.lineEnd(bytes, start, length);
      int end = next;
      while (end > start
          && (bytes[end - 1] == '\r' || bytes[end - 1] == ' ' || bytes[end - 1] == '\t')) {
        end--;
      }
      number++;
      if (end > start) {
        line.at = start;
        line.end = end;
        line.offset = base + start;
        try {
          parser.accept(line);
          accepted.add(number);
        } catch (Malformed wrong) {
          report(block, number, String.valueOf(wrong.getMessage()));
        }
      }
      start = next + 1;
    }
    synchronized (this) {
      lineCounts.set(block, number);
    }
  }

  private synchronized void report(int block, int line, String cause) {
    droppedLineCount++;
    addCause(block, line, cause);
  }

  private synchronized void addCause(int block, int line, String cause) {
    if (bad.stream()
        .noneMatch(known -> known.block < block || known.block == block && known.line <= line)) {
      bad.add(new Bad(block, line, cause));
    }
  }

  /** Reads the next whole lines into a buffer, and returns their block's number or -1. */
  private synchronized int fill(Line line) {
    if (ended) {
      return -1;
    }
    byte[] bytes = line.bytes;
    System.arraycopy(carried, 0, bytes, 0, carried.length);
    int length = carried.length;
    int most = bytes.length - Octets.SLACK;
    boolean whole = true;
    int end = 0;
    for (int room = 0; end == 0 && !ended && room < most; ) {
      room = Math.min(most, Math.max(length + BLOCK_BYTES, 2 * room));
      try {
        for (int count; length < room && (count = in.read(bytes, length, room - length)) >= 0; ) {
          length += count;
        }
      } catch (IOException failure) {
        readFailure = Inputs.cause(failure);
        addCause(lineCounts.size() + 1, 1, readFailure);
        whole = false;
      }
      ended = length < room;
      end = length;
      while (end > 0 && bytes[end - 1] != '\n') {
        end--;
      }
    }
    if (skipping) {
      // Blanks keep the offsets and the line count of what follows.
      Arrays.fill(bytes, 0, Math.min(length, Octets.lineEnd(bytes, 0, length)), (byte) ' ');
    }
    if (!ended && end == 0) {
      if (!skipping) {
        report(
            lineCounts.size(), 1, "the line is longer than the limit of " + Units.bytes(MAX_BYTES));
      }
      skipping = true;
      carried = new byte[0];
      offset += length;
      line.end = 0;
      lineCounts.add(0);
      return lineCounts.size() - 1;
    }
    skipping = false;
    unterminated = ended && end < length;
    carried = Arrays.copyOfRange(bytes, end, length);
    line.end = ended && whole ? length : end;
    line.offset = offset;
    offset += line.end;
    lineCounts.add(0);
    return lineCounts.size() - 1;
  }
}
