package org.weft.model.input;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.XZInputStream;
import org.weft.model.Units;
import org.weft.model.WeftException;

/** The compression formats, which are known by their magic numbers. */
enum Compression {
  GZIP("1f8b"),
  XZ("fd377a585a00"),
  BZIP2("425a683[1-9]"),
  /** A frame, or the skippable frame that {@code pzstd} writes first. */
  ZSTD("28b52ffd|5.2a4d18");

  static final int MAGIC_BYTES = 6;

  private static final int BUFFER_BYTES = 1 << 16;
  private static final int MAX_WINDOW_LOG2 = 28;

  private final Pattern magic;

  Compression(String hexadecimalMagic) {
    magic = Pattern.compile(hexadecimalMagic);
  }

  static Optional<Compression> detect(byte[] firstBytes) {
    String digits = HexFormat.of().formatHex(firstBytes);
    return Stream.of(values()).filter(type -> type.magic.matcher(digits).lookingAt()).findFirst();
  }

  /**
   * Decompresses {@code in}, the content of {@code file}. Data that is cut short ends in an {@link
   * EOFException}, and what precedes it is valid. Corrupt data ends in a {@link WeftException},
   * since a decoder notices it late and what it has returned may be wrong.
   */
  InputStream decompress(InputStream in, Path file) throws IOException {
    try {
      return new CheckedStream(createDecoder(in), file);
    } catch (IOException failure) {
      throw translateFailure(failure, file);
    }
  }

  private InputStream createDecoder(InputStream in) throws IOException {
    return switch (this) {
      case GZIP -> new GZIPInputStream(in, BUFFER_BYTES);
      case XZ -> new XZInputStream(new BufferedInputStream(in), 1 << MAX_WINDOW_LOG2 - 10);
      case BZIP2 -> new BZip2CompressorInputStream(new BufferedInputStream(in), true);
      case ZSTD -> createZstdDecoder(in);
    };
  }

  private static InputStream createZstdDecoder(InputStream in) throws IOException {
    try {
      return new ZstdInputStreamNoFinalizer(in).setLongMax(MAX_WINDOW_LOG2);
    } catch (LinkageError _) {
      throw new FileSystemException(
          null,
          null,
          "the zstd decoder cannot be loaded, as happens if the temporary directory is full or"
              + " mounted noexec; decompress the file first");
    }
  }

  /** Restates a decoder's {@code failure}, whose own message is for programmers. */
  private IOException translateFailure(Exception failure, Path file) {
    String message = String.valueOf(failure.getMessage()).toLowerCase(Locale.ROOT);
    String format = name().toLowerCase(Locale.ROOT);
    if (failure instanceof FileSystemException known) {
      return known;
    }
    if (failure instanceof EOFException || message.matches(".*(truncated|end of|premature).*")) {
      return new EOFException();
    }
    if (message.contains("memory")) {
      throw new WeftException(
          file,
          "its %s window exceeds the limit of %s; decompress it first"
              .formatted(format, Units.bytes(1L << MAX_WINDOW_LOG2)));
    }
    throw new WeftException(
        file,
        "its %s data is corrupt (a checksum or a block is invalid); copy the file again"
            .formatted(format));
  }

  /** Translates a decoder's failures, and limits its output. */
  private final class CheckedStream extends InputStream {
    private final InputStream decoder;
    private final Path file;
    private final long maxBytes;
    private long byteCount;

    CheckedStream(InputStream decoder, Path file) {
      this.decoder = decoder;
      this.file = file;
      maxBytes = Inputs.unpackedLimit(file);
    }

    @Override
    public int read() throws IOException {
      byte[] single = new byte[1];
      return readNBytes(single, 0, 1) == 0 ? -1 : single[0] & 0xFF;
    }

    @Override
    public int read(byte @Nullable [] target, int index, int length) throws IOException {
      int count;
      try {
        count = decoder.read(target, index, length);
      } catch (IOException | IndexOutOfBoundsException failure) {
        throw translateFailure(failure, file);
      }
      byteCount += Math.max(0, count);
      if (byteCount > maxBytes) {
        throw new WeftException(
            file, "it unpacks to more than the limit of " + Units.bytes(maxBytes));
      }
      return count;
    }

    @Override
    public void close() throws IOException {
      decoder.close();
    }
  }
}
