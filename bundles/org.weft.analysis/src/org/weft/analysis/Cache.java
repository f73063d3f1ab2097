package org.weft.analysis;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.weft.model.AtomicFile;
import org.weft.model.Parallel;
import org.weft.model.TemporaryPath;
import org.weft.model.Units;
import org.weft.model.WeftException;

/**
 * The files derived from one trace. They are keyed by the identity of its files and by the
 * installed code, checked by a checksum, and made again when missing or damaged.
 */
public final class Cache {
  private static final long SUMMED_BYTES = 32 << 20;
  static final String TRACES = "traces";

  private final String name;

  Cache(List<Path> inputs) {
    Hasher key = Hashing.murmur3_128().newHasher().putUnencodedChars(Product.getFingerprint());
    for (Path input : inputs) {
      key.putUnencodedChars(FileIdentity.describe(input));
    }
    name = TRACES + "/" + key.hash();
  }

  /** A file that is whole; {@code make} writes it atomically at the given path if it is not. */
  Path file(String fileName, Consumer<Path> make) {
    Path root = UserFolder.CACHE.create(TRACES);
    Path directory = UserFolder.CACHE.create(name);
    Path file = directory.resolve(fileName);
    Path sum = directory.resolve(fileName + ".crc");
    try {
      boolean needsSweep = TemporaryPath.sweep(root);
      if (!Files.exists(file)
          || !Files.exists(sum)
          || !Files.readString(sum, StandardCharsets.ISO_8859_1).equals(checksum(file))) {
        // After a kill, this marker in the root makes the next command search every entry.
        try (TemporaryPath _ = TemporaryPath.reserve(root)) {
          make.accept(file);
        }
        Files.writeString(sum, checksum(file));
        needsSweep = true;
      }
      Files.setLastModifiedTime(directory, FileTime.from(Instant.now()));
      if (needsSweep) {
        CacheSweeper.sweep(root, directory);
      }
      return file;
    } catch (IOException failure) {
      throw new WeftException(file, failure);
    }
  }

  /** A file mapped for reading, which stays valid for as long as it is reachable. */
  MemorySegment map(String fileName, AtomicFile.Content content) {
    Path file = file(fileName, target -> AtomicFile.write(target, content));
    try (FileChannel channel = FileChannel.open(file)) {
      return channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), Arena.ofAuto());
    } catch (IOException failure) {
      throw new WeftException(file, failure);
    }
  }

  /** Zeroed working memory outside the heap; it lasts until the arena is closed. */
  public static MemorySegment scratch(long bytes, Arena arena) {
    Path place = UserFolder.CACHE.create(TRACES).resolve("scratch");
    try (FileChannel channel = AtomicFile.scratch(place)) {
      return allocate(channel, bytes, arena);
    } catch (IOException failure) {
      throw new WeftException(place, failure);
    }
  }

  /**
   * Maps a new file that is all holes, so that the workers bring in its pages as they go. A disk
   * that fills up after this check makes the JVM throw an {@link InternalError} at an access.
   */
  static MemorySegment allocate(FileChannel channel, long bytes, Arena arena) throws IOException {
    if (bytes > UserFolder.CACHE.create(TRACES).toFile().getUsableSpace()) {
      throw new IOException("No space left for " + Units.bytes(bytes));
    }
    return channel.map(FileChannel.MapMode.READ_WRITE, 0, bytes, arena);
  }

  /** What to tell the user of a page that the disk cannot hold; any other fault is thrown on. */
  public static String explain(InternalError fault) {
    if (!String.valueOf(fault.getMessage()).contains("unsafe memory access")) {
      throw fault;
    }
    return UserFolder.CACHE.path()
        + ": it cannot be written; free some space, or set XDG_CACHE_HOME";
  }

  private static String checksum(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file);
        Arena arena = Arena.ofShared()) {
      MemorySegment all = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena);
      List<Long> sums =
          Parallel.map(
              (int) (all.byteSize() / SUMMED_BYTES + 1),
              part -> {
                CRC32C crc = new CRC32C();
                crc.update(
                    all.asSlice(
                            part * SUMMED_BYTES,
                            Math.min(SUMMED_BYTES, all.byteSize() - part * SUMMED_BYTES))
                        .asByteBuffer());
                return crc.getValue();
              });
      return sums.toString();
    }
  }
}
