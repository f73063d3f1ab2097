package org.weft.formats.paraver;

import java.util.Arrays;
import java.util.BitSet;

/** What the records of each stream cover. Each parser fills one, and they are merged at the end. */
final class Coverage {
  private final BitSet executing = new BitSet();
  private final BitSet measuring = new BitSet();
  private final BitSet devices = new BitSet();
  private final long[] stateTicks;
  private long firstTicks = Long.MAX_VALUE;
  private long lastTicks;
  private long recordCount;
  private long runningProcessCount;
  private boolean edited;

  Coverage(int streamCount) {
    stateTicks = new long[streamCount];
  }

  void addRecord(long fromTicks, long toTicks) {
    firstTicks = Math.min(firstTicks, fromTicks);
    lastTicks = Math.max(lastTicks, toTicks);
    recordCount++;
  }

  void addState(int stream, long durationTicks) {
    stateTicks[stream] += durationTicks;
    markExecuting(stream);
  }

  void markExecuting(int stream) {
    if (!executing.get(stream)) {
      executing.set(stream);
    }
  }

  /** Notes a comment line by which Paraver's cutter or filter signs its output. */
  void markEdited() {
    edited = true;
  }

  /** Takes one pair of an event record. */
  void addEvent(int stream, long type, long value, Labels labels) {
    if (type == Labels.APPLICATION) {
      runningProcessCount += value == 0 ? -1 : 1;
    }
    if (Labels.isDeviceType(type)) {
      devices.set(stream);
    }
    if (!executing.get(stream)) {
      (labels.role(type) == Labels.Role.READING ? measuring : executing).set(stream);
    }
  }

  void merge(Coverage other) {
    executing.or(other.executing);
    measuring.or(other.measuring);
    devices.or(other.devices);
    Arrays.setAll(stateTicks, stream -> stateTicks[stream] + other.stateTicks[stream]);
    firstTicks = Math.min(firstTicks, other.firstTicks);
    lastTicks = Math.max(lastTicks, other.lastTicks);
    recordCount += other.recordCount;
    runningProcessCount += other.runningProcessCount;
    edited |= other.edited;
  }

  /**
   * Whether records are missing at the end of a file that no tool has edited: a process begins and
   * does not end, or the records end more than 1% before {@code endTicks}.
   */
  boolean isTruncated(long endTicks) {
    return !edited && (runningProcessCount > 0 || lastTicks < 0.99 * endTicks);
  }

  /** Whether a stream has only readings, while others have states, calls or messages. */
  boolean isSensor(int stream) {
    return measuring.get(stream) && !executing.get(stream) && !executing.isEmpty();
  }

  boolean hasDeviceEvents(int stream) {
    return devices.get(stream);
  }

  /** Whether a stream's states leave more than 5% of the trace uncovered. */
  boolean hasGaps(int stream) {
    return stateTicks[stream] < 0.95 * (lastTicks - firstTicks);
  }

  long getFirstTicks() {
    return firstTicks;
  }

  long getLastTicks() {
    return lastTicks;
  }

  long getRecordCount() {
    return recordCount;
  }
}
