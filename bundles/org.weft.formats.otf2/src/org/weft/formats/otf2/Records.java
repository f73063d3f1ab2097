package org.weft.formats.otf2;

import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.weft.model.Progress;

/**
 * Reads an OTF2 file: chunks of records, made of fixed and compressed numbers. A field may be read
 * a little past the data; {@link #finish} and {@link #checkInside} then report the damage.
 */
final class Records implements Closeable {
  static final int CHUNK_HEADER = 3;
  static final int CHUNK_HEADER_BYTES = 18;
  static final int END_OF_CHUNK = 0;
  static final int END_OF_FILE = 2;
  static final int LITTLE_ENDIAN = 0x42;
  static final int BIG_ENDIAN = 0x23;

  private static final int TIMESTAMP_BYTES = 9;

  /** The maximum time from one timestamp to the one at which reading resumes after damage. */
  private static final long MAX_RESUME_TICKS = 1L << 40;

  private static final int SLACK = 4096;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final InputStream in;
  private final int chunkBytes;
  final byte[] bytes;

  private final Progress progress;
  private final long fileBytes;
  private boolean bigEndian;
  private long chunkOffset;
  private int limit;
  private int at;

  Records(Path file, int chunkBytes, Progress progress) throws IOException {
    this(Files.size(file), Files.newInputStream(file), chunkBytes, progress);
  }

  Records(byte[] content, int chunkBytes) {
    this(content.length, new ByteArrayInputStream(content), chunkBytes, Progress.NONE);
  }

  private Records(long size, InputStream in, int chunkBytes, Progress progress) {
    this.in = in;
    this.chunkBytes = (int) Math.min(size, chunkBytes);
    this.progress = progress;
    fileBytes = size;
    bytes = new byte[this.chunkBytes + SLACK];
  }

  /** Moves to the next chunk, or to the first; its header has the given length. */
  void nextChunk(int headerBytes) throws IOException {
    chunkOffset += limit;
    limit = 0;
    at = 0;
    // Java copies each read through a native buffer, which should stay in the processor's cache.
    for (int read = 1; read > 0; limit += read) {
      read = in.readNBytes(bytes, limit, Math.min(128 << 10, chunkBytes - limit));
    }
    progress.advance(limit);
    Arrays.fill(bytes, limit, limit + SLACK, (byte) 0);
    if (chunkOffset + limit == 0) {
      throw new Damage("the file is empty");
    }
    if (limit > 0 && bytes[0] != CHUNK_HEADER
        || limit > 1 && bytes[1] != LITTLE_ENDIAN && bytes[1] != BIG_ENDIAN) {
      throw new Damage(
          chunkOffset == 0 ? "not an OTF2 file" : "no chunk starts at byte " + chunkOffset);
    }
    bigEndian = bytes[1] == BIG_ENDIAN;

    at = headerBytes;
    checkInside();
  }

  /** The type of the next record, across chunks; the last is {@link #END_OF_FILE}. */
  int nextType() throws IOException {
    int type = u8();
    while (type == END_OF_CHUNK) {
      checkPadding(at);
      nextChunk(CHUNK_HEADER_BYTES);
      type = u8();
    }
    if (type == END_OF_FILE) {
      // A few bytes follow the mark, but no event.
      checkPadding(at + TIMESTAMP_BYTES);
    }
    return type;
  }

  /** Data after an end mark shows that the mark is a damaged record. */
  private void checkPadding(int from) throws Damage {
    for (int index = from; index < limit; index++) {
      if (bytes[index] != END_OF_CHUNK) {
        throw malformed();
      }
    }
  }

  /** Returns the position in the file. */
  long getOffset() {
    return chunkOffset + Math.min(at, limit);
  }

  /**
   * Moves to the first timestamp record after {@code damageOffset} that can follow the time {@code
   * ticks}, or to the next intact chunk. Returns false, at the end of the file, if there is
   * neither.
   */
  boolean resynchronize(long damageOffset, long ticks) throws IOException {
    at = Math.clamp(damageOffset + 1 - chunkOffset, 0, limit);
    while (!findTimestamp(ticks)) {
      if (chunkOffset + limit >= fileBytes || limit == 0) {
        at = limit;
        return false;
      }
      try {
        nextChunk(CHUNK_HEADER_BYTES);
        return true;
      } catch (Damage _) {
        at = 0;
      }
    }
    return true;
  }

  private boolean findTimestamp(long ticks) {
    for (int index = at; index + TIMESTAMP_BYTES < limit; index++) {
      if (bytes[index] == Layout.TIMESTAMP) {
        at = index + 1;
        long elapsedTicks = u64() - ticks;
        int type = u8();
        if (elapsedTicks >= 0
            && (elapsedTicks < MAX_RESUME_TICKS || ticks == 0)
            && (type == Layout.ATTRIBUTES || Layout.of(type) != Layout.OPAQUE)) {
          at = index;
          return true;
        }
      }
    }
    return false;
  }

  /** Reads a record's length, and returns where the record ends. */
  int recordEnd() throws Damage {
    long length = u8();
    length = length == 0xFF ? u64() : length;
    if (length < 0 || length > limit - at) {
      throw overrun();
    }
    return at + (int) length;
  }

  /** Skips what is left of a record. */
  void finish(int end) throws Damage {
    if (at > end) {
      throw malformed();
    }
    at = end;
  }

  void checkInside() throws Damage {
    if (at > limit) {
      throw overrun();
    }
  }

  /** Checks a count of things that each take a byte or more before the record's end. */
  int count(long count, int end) throws Damage {
    if (count < 0 || count > end - at) {
      throw malformed();
    }
    return (int) count;
  }

  int position() {
    return at;
  }

  /** Where the chunk's data ends. */
  int limit() {
    return limit;
  }

  void seek(int position) {
    at = position;
  }

  boolean bigEndian() {
    return bigEndian;
  }

  int u8() {
    return bytes[at++] & 0xFF;
  }

  /** An uncompressed number of up to 8 bytes. */
  long fixed(int size) {
    long word = word(bytes, at);
    at += size;
    return size == 0
        ? 0
        : bigEndian ? Long.reverseBytes(word) >>> -8 * size : word & -1L >>> -8 * size;
  }

  long u64() {
    return fixed(8);
  }

  /** Eight bytes, the first lowest. */
  static long word(byte[] bytes, int at) {
    return (long) LONGS.get(bytes, at);
  }

  int c32() throws Damage {
    if (bytes[at] == 1) {
      at += 2;
      return bytes[at - 1] & 0xFF;
    }
    return (int) compressed(4);
  }

  long c64() throws Damage {
    return compressed(8);
  }

  long read(Width width) throws Damage {
    return width.compressed ? width == Width.C32 ? c32() : c64() : fixed(width.bytes);
  }

  String text() throws Damage {
    int start = at;
    while (bytes[at] != 0) {
      at++;
    }
    at++;
    checkInside();
    return new String(bytes, start, at - 1 - start, StandardCharsets.UTF_8);
  }

  Damage malformed() {
    return new Damage("a malformed record near byte " + getOffset());
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  private long compressed(int most) throws Damage {
    int size = u8();
    if (size == 0xFF) {
      return -1;
    }
    if (size > most) {
      throw malformed();
    }
    return fixed(size);
  }

  private Damage overrun() {
    return chunkOffset + limit < fileBytes
        ? malformed()
        : new Damage("the file is cut short at byte " + fileBytes);
  }
}
