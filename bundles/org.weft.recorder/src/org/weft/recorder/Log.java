package org.weft.recorder;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.weft.model.WeftException;

/** A cursor over one thread's log, whose layout {@code log.c} describes. */
final class Log {
  private static final int BUFFER_WORDS = 1 << 15;
  private static final int HEADER_WORDS = 2;
  private static final EntryType[] TYPES = EntryType.values();

  final int thread;
  private final Path path;
  private final MemorySegment file;
  private final long flushed;
  private final long end;
  private final boolean isTruncated;
  private long at;
  private long next;

  Log(Path path, int thread, Arena arena) throws IOException {
    this.path = path;
    this.thread = thread;
    try (FileChannel channel = FileChannel.open(path)) {
      file = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena);
    }
    flushed = (file.byteSize() / 8 - HEADER_WORDS) / BUFFER_WORDS * BUFFER_WORDS - BUFFER_WORDS;
    long committedWords = flushed < 0 ? 0 : file.getAtIndex(ValueLayout.JAVA_LONG, 0);
    // After a node's crash, the header may count buffers that never reached the file.
    boolean lacksBuffers = flushed < 0 || committedWords > flushed + BUFFER_WORDS;
    end = lacksBuffers ? flushed : committedWords;
    isTruncated = lacksBuffers || file.getAtIndex(ValueLayout.JAVA_LONG, 1) != 0;
  }

  /** Returns whether the thread went on after the end of its log. */
  boolean isTruncated() {
    return isTruncated;
  }

  WeftException reportDamage(String cause) {
    return new WeftException(path, "the log is damaged: " + cause);
  }

  /** Returns the function of an {@link EntryType#ENTER}. */
  int getCallIndex() {
    return (int) value(0) & 0xFFFF;
  }

  /** Moves to the next entry, or to the first, if there is one. */
  boolean advance() {
    at = next;
    if (at + 2 > end) {
      return false;
    }
    next = at + 2 + count() + Math.ceilDiv(textBytes(), 8);
    return next <= end && next > at && (word(at) & EntryType.INNER - 1) < TYPES.length;
  }

  void rewind() {
    next = 0;
  }

  EntryType type() {
    return TYPES[(int) word(at) & EntryType.INNER - 1];
  }

  boolean isInner() {
    return (word(at) & EntryType.INNER) != 0;
  }

  long ticks() {
    return word(at + 1);
  }

  int count() {
    return (int) (word(at) >>> 32);
  }

  long value(int index) {
    return word(at + 2 + index);
  }

  String text() {
    ByteBuffer bytes = ByteBuffer.allocate(textBytes() + 8).order(ByteOrder.nativeOrder());
    for (int i = 0; i < Math.ceilDiv(textBytes(), 8); i++) {
      bytes.putLong(value(count() + i));
    }
    return new String(bytes.array(), 0, textBytes(), StandardCharsets.UTF_8);
  }

  private int textBytes() {
    return (int) (word(at) >>> 8 & 0xFF_FFFF);
  }

  private long word(long index) {
    return file.getAtIndex(
        ValueLayout.JAVA_LONG,
        HEADER_WORDS + (index < flushed ? BUFFER_WORDS + index : index - flushed));
  }
}
