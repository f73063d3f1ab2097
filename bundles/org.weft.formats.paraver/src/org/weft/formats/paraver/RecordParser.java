package org.weft.formats.paraver;

import java.util.Arrays;
import java.util.regex.Pattern;
import org.weft.model.input.Line;
import org.weft.model.input.Lines;
import org.weft.model.input.Malformed;
import org.weft.model.input.Spool;

/**
 * Sorts the lines of a trace into its threads' streams. At one instant, records follow in the order
 * of their types here.
 */
final class RecordParser implements Lines.Parser {
  static final int POST = 0;
  static final int RECEIVE = 1;
  static final int EVENTS = 2;
  static final int COLLECTIVE = 3;
  static final int STATE = 4;
  static final int SEND = 5;

  /** Events whose values have 32 bits, each packed with its type; this halves what is sorted. */
  static final int NARROW_EVENTS = 6;

  private static final Pattern TOOL_COMMENT = Pattern.compile("\\d*:?(CUTTER|FILTER)");

  private final Header header;
  private final Labels labels;
  private final Coverage coverage;
  private final Communicators communicators;
  private final Spool.Writer spool;
  private long[] values = new long[64];

  RecordParser(Header header, Labels labels, Communicators communicators, Spool.Writer spool) {
    this.header = header;
    this.labels = labels;
    this.communicators = communicators;
    this.spool = spool;
    coverage = new Coverage(header.getStreamCount());
  }

  Coverage getCoverage() {
    return coverage;
  }

  @Override
  public void accept(Line line) {
    int type = line.peek();
    line.skip(1);
    if (type == '#') {
      if (TOOL_COMMENT.matcher(line.rest()).lookingAt()) {
        coverage.markEdited();
      }
      return;
    }
    if (line.peek() != ':') {
      throw new Malformed("not a Paraver record");
    }
    line.skip(1);
    switch (type) {
      case 'c', 'C' -> communicators.intra(line);
      case 'i', 'I' -> communicators.inter(line);
      case '1' -> fields(line, STATE, 2);
      case '2' -> fields(line, EVENTS, 0);
      case '3' -> message(line);
      case '4' -> fields(line, COLLECTIVE, 5);
      default -> throw new Malformed("not a Paraver record");
    }
  }

  /** Takes a record with a count of fields after its time, or with 0, with pairs of them. */
  private void fields(Line line, int type, int fieldCount) {
    int stream = stream(line);
    long ticks = line.number(':');
    int count = 0;
    for (;
        line.hasMore() || count < Math.max(2, fieldCount) || count % 2 != fieldCount % 2;
        count++) {
      values = count == values.length ? Arrays.copyOf(values, 2 * count) : values;
      values[count] = line.number(':');
    }
    long endTicks = type == STATE ? values[0] : ticks;
    Spool.check(ticks);
    Spool.check(endTicks);
    if (endTicks < ticks) {
      throw new Malformed("the state ends before it begins");
    }
    coverage.addRecord(ticks, endTicks);
    if (type == EVENTS) {
      for (int i = 0; i < count; i += 2) {
        coverage.addEvent(stream, values[i] & 0xFFFF_FFFFL, values[i + 1], labels);
      }
    } else {
      coverage.addState(stream, endTicks - ticks);
    }
    if (type == EVENTS && areNarrow(count)) {
      for (int i = 0; i < count / 2; i++) {
        values[i] = values[2 * i] << 32 | values[2 * i + 1];
      }
      spool.add(
          stream, ticks, (long) EVENTS << 56 | line.offset(), NARROW_EVENTS, values, count / 2);
    } else if (type != STATE || endTicks > ticks) {
      add(stream, ticks, type, line, count);
    }
  }

  /** A message is sent at its logical time, and is received at the later of its two. */
  private void message(Line line) {
    int sender = stream(line);
    long sent = line.number(':');
    line.number(':');
    int receiver = stream(line);
    long posted = line.number(':');
    long received = Math.max(posted, line.number(':'));
    values[1] = line.number(':');
    values[0] = line.number(':');
    Spool.check(posted);
    Spool.check(received);
    values[2] = receiver;
    values[3] = line.offset();
    add(sender, sent, SEND, line, 3);
    values[2] = sender;
    add(receiver, received, RECEIVE, line, 4);
    values[0] = line.offset();
    values[1] = sender;
    add(receiver, posted, POST, line, 2);
    coverage.addRecord(Math.min(sent, posted), Math.max(sent, received));
    coverage.markExecuting(sender);
    coverage.markExecuting(receiver);
  }

  private boolean areNarrow(int count) {
    long bits = 0;
    for (int i = 1; i < count; i += 2) {
      bits |= values[i];
    }
    return bits >>> 32 == 0;
  }

  private int stream(Line line) {
    line.number(':');
    int rank = header.rank(line.number(':'), line.number(':'));
    return header.stream(rank, line.number(':'));
  }

  private void add(int stream, long ticks, int type, Line line, int count) {
    spool.add(stream, ticks, (long) type << 56 | line.offset(), type, values, count);
  }
}
