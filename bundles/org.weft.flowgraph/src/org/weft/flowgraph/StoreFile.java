package org.weft.flowgraph;

import it.unimi.dsi.fastutil.bytes.ByteArrays;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.weft.flowgraph.internal.Fields;
import org.weft.model.WeftException;

/** The frame of a {@code .weft} file: its header, trailer and checksums. */
final class StoreFile implements AutoCloseable {
  static final int VERSION = 2;
  static final int HEADER_BYTES = 9;

  private static final byte[] MAGIC = {'W', 'E', 'F', 'T', '\r', '\n', 0x1A, '\n'};
  private static final int END = 0x5446_4557;
  private static final int TRAILER_BYTES = 8;

  /** The most that the directory, or the original format's own data, may unpack to. */
  private static final int MAX_UNPACKED_BYTES = 1 << 30;

  private final Path path;
  private final FileChannel channel;

  StoreFile(Path path) {
    this.path = path;
    try {
      channel = FileChannel.open(path);
    } catch (IOException failure) {
      throw new WeftException(path, failure);
    }
  }

  static byte[] header() {
    return ByteBuffer.allocate(HEADER_BYTES).put(MAGIC).put((byte) VERSION).array();
  }

  static byte[] trailer(int directoryBytes) {
    return ByteBuffer.allocate(TRAILER_BYTES).putInt(directoryBytes).putInt(END).array();
  }

  static boolean hasMagic(Path path) {
    try (InputStream in = Files.newInputStream(path)) {
      return Arrays.equals(in.readNBytes(MAGIC.length), MAGIC);
    } catch (IOException failure) {
      throw new WeftException(path, failure);
    }
  }

  static int checksum(byte[] bytes, int from, int to) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, from, to - from);
    return (int) crc.getValue();
  }

  /** Appends the checksum. */
  static byte[] seal(byte[] bytes) {
    return ByteBuffer.allocate(bytes.length + 4)
        .put(bytes)
        .putInt(checksum(bytes, 0, bytes.length))
        .array();
  }

  /** Deflates and seals. */
  static byte[] pack(byte[] bytes, int level) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (Deflater deflater = new Deflater(level, true);
        OutputStream out = new DeflaterOutputStream(packed, deflater)) {
      out.write(bytes);
    }
    return seal(packed.toByteArray());
  }

  /** Fills an array's start, or that of a longer one, which it returns. */
  static byte[] read(FileChannel channel, long offset, int length, byte[] into) throws IOException {
    ByteBuffer buffer = ByteBuffer.wrap(ByteArrays.ensureCapacity(into, length, 0), 0, length);
    while (buffer.hasRemaining()) {
      if (channel.read(buffer, offset + buffer.position()) < 0) {
        throw new EOFException("the file is cut short at byte " + channel.size());
      }
    }
    return buffer.array();
  }

  Path path() {
    return path;
  }

  Directory directory() {
    long size = size();
    if (size == 0) {
      throw new WeftException(path, "the file is empty");
    }
    byte[] header = read(0, HEADER_BYTES);
    if (!Arrays.equals(header, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
      throw new WeftException(path, "not a .weft file");
    }
    int version = header[MAGIC.length] & 0xFF;
    if (version < 1 || version > VERSION) {
      throw new WeftException(
          path,
          "its format version is %d, and this Weft reads versions 1 to %d; use a newer Weft"
              .formatted(version, VERSION));
    }
    ByteBuffer trailer = ByteBuffer.wrap(read(size - TRAILER_BYTES, TRAILER_BYTES));
    int length = trailer.getInt();
    long start = size - TRAILER_BYTES - length;
    if (trailer.getInt() != END) {
      throw new WeftException(path, "the file is cut short at byte " + size);
    }
    if (length < 4 || start < HEADER_BYTES) {
      throw damaged(size - TRAILER_BYTES);
    }
    return decode(
        start, () -> Directory.BLANK.code(new Fields.Reader(unpack(start, length)), version));
  }

  long size() {
    try {
      return channel.size();
    } catch (IOException failure) {
      throw new WeftException(path, failure);
    }
  }

  byte[] read(long offset, int length) {
    return read(offset, length, ByteArrays.EMPTY_ARRAY);
  }

  byte[] read(long offset, int length, byte[] into) {
    if (length > into.length && offset + length > size()) {
      throw new WeftException(path, "the file is cut short at byte " + size());
    }
    try {
      return read(channel, offset, length, into);
    } catch (IOException failure) {
      throw new WeftException(path, failure);
    }
  }

  /** Reads what {@link #seal} made, without the checksum. */
  byte[] unseal(long offset, int length) {
    byte[] bytes = read(offset, length);
    if (checksum(bytes, 0, length - 4) != ByteBuffer.wrap(bytes).getInt(length - 4)) {
      throw damaged(offset);
    }
    return Arrays.copyOf(bytes, length - 4);
  }

  /** Reads what {@link #pack} made. */
  byte[] unpack(long offset, int length) {
    try (Inflater inflater = new Inflater(true);
        InputStream in =
            new InflaterInputStream(new ByteArrayInputStream(unseal(offset, length)), inflater)) {
      return in.readNBytes(MAX_UNPACKED_BYTES);
    } catch (IOException _) {
      throw damaged(offset);
    }
  }

  /** Runs a decoder; bytes that pass their checksum and still make no sense are damage too. */
  <T> T decode(long offset, Supplier<T> decoder) {
    try {
      return decoder.get();
    } catch (IndexOutOfBoundsException
        | BufferUnderflowException
        | ArithmeticException
        | IllegalArgumentException _) {
      throw damaged(offset);
    }
  }

  WeftException damaged(long offset) {
    return new WeftException(path, "the file is damaged in the part that starts at byte " + offset);
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException failure) {
      throw new WeftException(path, failure);
    }
  }
}
