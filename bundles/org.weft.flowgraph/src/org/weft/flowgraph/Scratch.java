package org.weft.flowgraph;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import it.unimi.dsi.fastutil.bytes.ByteArrays;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Holds encoded bytes on disk, in any order, until the file is assembled. */
final class Scratch {
  /** Bytes in the scratch file. */
  record Stored(long offset, int length, int headBytes, Sizes sizes) {
    static final Stored NOTHING = new Stored(0, 0, 0, Sizes.NONE);

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Stored that && offset == that.offset && length == that.length;
    }

    @Override
    public int hashCode() {
      return Long.hashCode(offset);
    }
  }

  /** The JDK copies each write into a native buffer, which should stay in the processor's cache. */
  private static final int WRITE_BYTES = 256 << 10;

  private final FileChannel file;
  private final boolean sharing;
  private final Map<HashCode, Stored> byContent = new HashMap<>();
  private final List<Stored> all = new ArrayList<>();

  /**
   * With {@code sharing}, equal bytes are stored once; only segments without times are ever equal.
   */
  Scratch(FileChannel file, boolean sharing) {
    this.file = file;
    this.sharing = sharing;
  }

  synchronized Stored append(byte[] head, ByteBuffer blocks, Sizes sizes) {
    try {
      Stored fresh =
          new Stored(file.position(), head.length + blocks.remaining(), head.length, sizes);
      Stored earlier =
          sharing
              ? byContent.putIfAbsent(
                  Hashing.sha256().newHasher().putBytes(head).putBytes(blocks.duplicate()).hash(),
                  fresh)
              : null;
      if (earlier != null) {
        return earlier;
      }
      write(ByteBuffer.wrap(head));
      write(blocks);
      all.add(fresh);
      return fresh;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** In the order in which they lie in the file. */
  List<Stored> all() {
    return all;
  }

  /** Adds bytes that need not be found again. */
  void write(ByteBuffer bytes) throws IOException {
    for (int at = bytes.position(); at < bytes.limit(); ) {
      at += file.write(bytes.slice(at, Math.min(WRITE_BYTES, bytes.limit() - at)));
    }
  }

  byte[] read(Stored stored) throws IOException {
    return StoreFile.read(file, stored.offset, stored.length, ByteArrays.EMPTY_ARRAY);
  }
}
