package org.weft.formats.traceevent;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A stream that retains its bytes from a chosen offset on, although its consumer has read ahead.
 * Offsets count from the start of the source. Closing it leaves the source open.
 */
final class RewindableInput extends InputStream {
  private static final int MAX_RETAINED_BYTES = 4 << 20;
  private static final int SEARCH_WINDOW_BYTES = 2048;
  private static final int MAX_MATCH_BYTES = 256;

  private final InputStream source;
  private byte[] buffer = new byte[1 << 16];
  private long bufferOffset;
  private long endOffset;
  private long readOffset;
  private long retainedOffset;

  RewindableInput(InputStream source) {
    this.source = source;
  }

  /** Releases the bytes before {@code offset}. */
  void retainFrom(long offset) {
    retainedOffset = offset;
  }

  /** Continues reading at {@code offset}, which {@link #find} has returned. */
  void seek(long offset) {
    readOffset = retainedOffset = offset;
  }

  /** Returns the offset of the first match of group 1 from {@code offset} on, or of the end. */
  long find(Pattern pattern, long offset) throws IOException {
    for (long start = Math.max(offset, bufferOffset);
        ;
        start += SEARCH_WINDOW_BYTES - MAX_MATCH_BYTES) {
      byte[] window = getBytes(start, start + SEARCH_WINDOW_BYTES);
      Matcher matcher = pattern.matcher(new String(window, StandardCharsets.ISO_8859_1));
      if (matcher.find()) {
        return start + matcher.start(1);
      }
      if (window.length < SEARCH_WINDOW_BYTES) {
        return start + window.length;
      }
    }
  }

  /** Returns the bytes from {@code start} to {@code end}, as far as they exist and are retained. */
  byte[] getBytes(long start, long end) throws IOException {
    fillTo(end);
    return Arrays.copyOfRange(buffer, getIndex(start), getIndex(end));
  }

  @Override
  public int read() throws IOException {
    fillTo(readOffset + 1);
    return readOffset < endOffset ? buffer[getIndex(readOffset++)] & 0xFF : -1;
  }

  @Override
  public int read(byte @Nullable [] target, int targetIndex, int length) throws IOException {
    fillTo(readOffset + 1);
    int count = (int) Math.min(length, endOffset - readOffset);
    ByteBuffer.wrap(buffer).get(getIndex(readOffset), target, targetIndex, count);
    readOffset += count;
    return readOffset == endOffset && count == 0 ? -1 : count;
  }

  private int getIndex(long offset) {
    return Math.clamp(offset - bufferOffset, 0, (int) (endOffset - bufferOffset));
  }

  private void fillTo(long offset) throws IOException {
    while (endOffset < offset) {
      if (getIndex(endOffset) == buffer.length) {
        compactBuffer();
      }
      int count = source.read(buffer, getIndex(endOffset), buffer.length - getIndex(endOffset));
      if (count < 0) {
        return;
      }
      endOffset += count;
    }
  }

  private void compactBuffer() {
    int start = getIndex(Math.max(retainedOffset, endOffset - MAX_RETAINED_BYTES));
    int length = buffer.length - start;
    byte[] target = 2 * length > buffer.length ? new byte[2 * buffer.length] : buffer;
    System.arraycopy(buffer, start, target, 0, length);
    buffer = target;
    bufferOffset += start;
  }
}
