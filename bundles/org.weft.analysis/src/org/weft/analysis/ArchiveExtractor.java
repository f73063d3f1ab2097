package org.weft.analysis;

import com.google.common.io.ByteStreams;
import com.google.common.io.CountingInputStream;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.weft.model.Anomaly;
import org.weft.model.Progress;
import org.weft.model.Units;
import org.weft.model.WeftException;
import org.weft.model.input.Inputs;

/** Extracts the regular files of a tar or ZIP archive, and only inside one directory. */
final class ArchiveExtractor {
  private static final int MAX_ENTRY_COUNT = 4 << 20;
  private static final int TAR_RECORD_BYTES = 512;

  private final Path archive;
  private final Path root;
  private final Progress progress;
  private final long maxBytes;
  private final byte[] buffer = new byte[1 << 16];
  private final List<Anomaly> damage = new ArrayList<>();
  private long byteCount;
  private int entryCount;

  ArchiveExtractor(Path archive, Path root, Progress progress) {
    this.archive = archive;
    this.root = root;
    this.progress = progress;
    maxBytes = Inputs.unpackedLimit(archive);
  }

  static boolean isZip(String prefix) {
    return prefix.startsWith("PK\3\4") || prefix.startsWith("PK\5\6");
  }

  /** Extracts what is intact, and returns the damage. */
  List<Anomaly> extractAll() throws IOException {
    progress.begin("Unpacking", Files.size(archive));
    if (!isZip(Inputs.readPrefix(archive))) {
      extractTar();
    } else if (Inputs.isCompressed(archive)) {
      Path plain = root.resolveSibling(Inputs.name(root) + ".zip");
      Inputs.decompress(archive, plain, Progress.NONE);
      extractZip(plain);
    } else {
      extractZip(archive);
    }
    return damage;
  }

  private void extractZip(Path file) {
    try (ZipFile zip = ZipFile.builder().setPath(file).get()) {
      for (ZipArchiveEntry entry : Collections.list(zip.getEntriesInPhysicalOrder())) {
        Path target = resolveEntry(entry);
        if (!entry.isDirectory() && !entry.isUnixSymlink()) {
          extractZipEntry(zip, entry, target);
        }
        progress.advance(entry.getCompressedSize());
      }
    } catch (IOException _) {
      throw new WeftException(
          archive, "the ZIP archive is cut short or corrupt: its list of entries cannot be read");
    }
  }

  /** An entry whose checksum is wrong is dropped, since any of its bytes may be the wrong one. */
  private void extractZipEntry(ZipFile zip, ZipArchiveEntry entry, Path target) throws IOException {
    if (!zip.canReadEntryData(entry)) {
      throw new WeftException(
          archive,
          "entry "
              + entry.getName()
              + " is encrypted or has an unknown compression; unpack it first");
    }
    boolean isIntact;
    try (CheckedInputStream in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
      copyEntry(in, target);
      isIntact = in.getChecksum().getValue() == entry.getCrc();
    } catch (IOException _) {
      isIntact = false;
    }
    if (!isIntact) {
      Files.deleteIfExists(target);
      addDamage("entry " + entry.getName() + " is corrupt: its CRC checksum does not match");
    }
  }

  private void extractTar() throws IOException {
    try (CountingInputStream in =
        new CountingInputStream(
            new BufferedInputStream(Inputs.openDecompressed(archive, progress)))) {
      String position = "at its start";
      boolean isComplete = false;
      try {
        TarArchiveInputStream tar = new TarArchiveInputStream(in, "UTF-8");
        long endOffset = 0;
        for (TarArchiveEntry entry;
            (entry = tar.getNextEntry()) != null && entry.isCheckSumOK();
            endOffset = Math.ceilDiv(in.getCount(), TAR_RECORD_BYTES) * TAR_RECORD_BYTES) {
          position = "in entry " + entry.getName();
          Path target = resolveEntry(entry);
          if (entry.isFile() && !entry.isSymbolicLink() && !entry.isLink()) {
            copyEntry(tar, target);
          }
          position = "after entry " + entry.getName();
        }
        isComplete = tar.getCurrentEntry() == null && in.getCount() >= endOffset + TAR_RECORD_BYTES;
      } catch (IOException | IllegalArgumentException _) {
        // The rest of the stream tells whether it is cut short or corrupt.
      }
      checkRemainder(in, isComplete, position);
    }
  }

  /** Reads to the end, where a compressed stream verifies its checksum. */
  private void checkRemainder(InputStream in, boolean isComplete, String position)
      throws IOException {
    boolean isCut;
    try {
      isCut = ByteStreams.exhaust(in) == 0 && !isComplete;
    } catch (EOFException _) {
      isCut = true;
    }
    if (isCut || !isComplete) {
      addDamage(
          entryCount == 0
              ? "not a tar or ZIP archive, or one that is damaged at its start"
              : "the archive is " + (isCut ? "cut short " : "corrupt ") + position);
    }
  }

  private Path resolveEntry(ArchiveEntry entry) {
    Path target;
    try {
      target = root.resolve(entry.getName().replaceFirst("^/+", "")).normalize();
    } catch (InvalidPathException _) {
      throw new WeftException(
          archive, "the name of entry " + (entryCount + 1) + " is no file name");
    }
    if (!target.startsWith(root)) {
      throw new WeftException(
          archive, "its entry " + entry.getName() + " leads outside the archive");
    }
    entryCount++;
    checkLimits(byteCount + entry.getSize());
    return target;
  }

  /** Throws an {@link IOException} only if reading fails: a full disk is not damage. */
  private void copyEntry(InputStream in, Path target) throws IOException {
    boolean isReading = false;
    try {
      Files.createDirectories(Inputs.folder(target));
      try (OutputStream out = Files.newOutputStream(target)) {
        while (true) {
          isReading = true;
          int count = in.read(buffer);
          isReading = false;
          if (count < 0) {
            return;
          }
          byteCount += count;
          checkLimits(byteCount);
          out.write(buffer, 0, count);
        }
      }
    } catch (IOException failure) {
      if (isReading) {
        throw failure;
      }
      throw new WeftException(
          archive,
          "entry %s cannot be unpacked into the cache: %s"
              .formatted(root.relativize(target), WeftException.describe(failure)));
    }
  }

  private void checkLimits(long totalBytes) {
    if (entryCount > MAX_ENTRY_COUNT || totalBytes > maxBytes) {
      throw new WeftException(
          archive,
          "it unpacks to more than the limit of %s or %s; unpack it yourself"
              .formatted(Units.bytes(maxBytes), Units.count(MAX_ENTRY_COUNT, "file")));
    }
  }

  private void addDamage(String cause) {
    damage.add(Inputs.damage(archive, "", cause, 1));
  }
}
