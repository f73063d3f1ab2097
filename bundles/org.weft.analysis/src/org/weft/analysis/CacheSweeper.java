package org.weft.analysis;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.weft.model.AtomicFile;
import org.weft.model.TemporaryPath;

/** Deletes what killed processes left in the cache, and bounds its size. */
final class CacheSweeper {
  private static final long MAX_BYTES = 8L << 30;

  /** An entry stays until this much was used after it, so a small trace evicts no huge one. */
  private static final long MIN_NEWER_BYTES = 64 << 20;

  private record Entry(Path directory, long lastUsedMillis, long bytes, boolean inUse) {}

  private CacheSweeper() {}

  /** Evicts the least recently used entries of {@code root}, but never {@code currentEntry}. */
  static void sweep(Path root, Path currentEntry) {
    long totalBytes = 0;
    List<Entry> entries = new ArrayList<>();
    for (File child : listChildren(root.toFile())) {
      Path path = child.toPath();
      // Unpacked archives have also been kept under the name work-ID.
      if (TemporaryPath.isTemporary(path) || child.getName().startsWith("work-")) {
        totalBytes += TemporaryPath.deleteIfAbandoned(path) ? 0 : measureBytes(child);
      } else {
        entries.add(sweepEntry(child));
      }
    }
    entries.sort(Comparator.comparingLong(Entry::lastUsedMillis).reversed());
    for (Entry entry : entries) {
      if (totalBytes + entry.bytes > MAX_BYTES
          && totalBytes > MIN_NEWER_BYTES
          && !entry.inUse
          && !entry.directory.equals(currentEntry)) {
        AtomicFile.discard(entry.directory);
      }
      totalBytes += entry.bytes;
    }
  }

  private static Entry sweepEntry(File directory) {
    long lastUsedMillis = directory.lastModified();
    long bytes = 0;
    boolean inUse = false;
    for (File child : listChildren(directory)) {
      boolean temporary = TemporaryPath.isTemporary(child.toPath());
      if (!temporary || !TemporaryPath.deleteIfAbandoned(child.toPath())) {
        bytes += measureBytes(child);
        inUse |= temporary;
      }
    }
    return new Entry(directory.toPath(), lastUsedMillis, bytes, inUse);
  }

  private static long measureBytes(File file) {
    if (Files.isSymbolicLink(file.toPath())) {
      return 0;
    }
    return file.isDirectory()
        ? listChildren(file).stream().mapToLong(CacheSweeper::measureBytes).sum()
        : file.length();
  }

  /** Another process may be sweeping too, so a missing directory counts as empty. */
  private static List<File> listChildren(File directory) {
    File[] files = directory.listFiles();
    return files == null ? List.of() : List.of(files);
  }
}
