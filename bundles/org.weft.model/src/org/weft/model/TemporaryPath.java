package org.weft.model;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A path for a temporary file or directory, which is deleted on close, or by a later sweep if its
 * process is killed.
 *
 * <p>It lies in a private directory {@code .weft-ID.part}, beside a file on which the process holds
 * a lock. A sweep never deletes a directory whose lock is held. A free lock proves that the owner
 * has ended only under the same kernel, because a shared file system may keep locks per node or
 * have none; any other directory must also be unmodified for {@link #MIN_IDLE_TIME}.
 */
public final class TemporaryPath implements AutoCloseable {
  private static final Duration MIN_IDLE_TIME = Duration.ofDays(1);
  private static final String LOCK_NAME = "lock";
  private static final String CONTENT_NAME = "content.part";
  private static final Pattern NAME = Pattern.compile("\\.weft-\\p{XDigit}+\\.part");
  private static final String KERNEL_PREFIX = ".weft-" + readKernelId();
  private static final String PROCESS_PREFIX = KERNEL_PREFIX + createRandomId();

  /** Java does not let two threads of one process lock the same file. */
  private static final Object LOCK_TEST_MONITOR = new Object();

  private final Path directory;
  private final FileChannel lockChannel;

  private TemporaryPath(Path directory, FileChannel lockChannel) {
    this.directory = directory;
    this.lockChannel = lockChannel;
  }

  /** Reserves a path on the file system of the existing directory {@code parent}. */
  public static TemporaryPath reserve(Path parent) throws IOException {
    Path directory = parent.resolve(createName());
    AtomicFile.discardAtExit(directory);
    try {
      Files.createDirectory(directory, Permissions.getOwnerOnlyAttributes(directory));
      return new TemporaryPath(directory, acquireLock(directory));
    } catch (IOException failure) {
      AtomicFile.discard(directory);
      throw failure;
    }
  }

  /** Returns the path, at which nothing exists at first. */
  public Path getPath() {
    return directory.resolve(CONTENT_NAME);
  }

  @Override
  public void close() throws IOException {
    // NFS cannot remove a directory that holds an open file.
    try (lockChannel) {
      AtomicFile.discard(getPath());
    } finally {
      AtomicFile.discard(directory);
    }
  }

  /** Whether {@code entry} has the name that temporary files and directories have. */
  public static boolean isTemporary(Path entry) {
    return NAME.matcher(String.valueOf(entry.getFileName())).matches();
  }

  /**
   * Deletes what killed processes left directly in {@code parent}; returns whether it found any.
   */
  public static boolean sweep(Path parent) {
    boolean found = false;
    try (DirectoryStream<Path> entries =
        Files.newDirectoryStream(parent, TemporaryPath::isTemporary)) {
      for (Path entry : entries) {
        found |= deleteIfAbandoned(entry);
      }
    } catch (IOException | DirectoryIteratorException _) {
      // The parent is missing or unreadable, which must not fail the caller's own work.
    }
    return found;
  }

  /** Deletes a temporary file or directory unless a process may still use it. */
  public static boolean deleteIfAbandoned(Path entry) {
    String name = String.valueOf(entry.getFileName());
    // Closing any descriptor of a file releases the process's POSIX lock on it.
    if (name.startsWith(PROCESS_PREFIX)) {
      return false;
    }
    try {
      Path lockFile = entry.resolve(LOCK_NAME);
      boolean hasLockFile = Files.isRegularFile(lockFile);
      if (Files.isSymbolicLink(entry)
          || hasLockFile && isLocked(lockFile)
          || !(hasLockFile && name.startsWith(KERNEL_PREFIX)) && !isIdle(entry)) {
        return false;
      }
    } catch (IOException | UncheckedIOException _) {
      return false;
    }
    // The lock file goes last, so that the next sweep continues an interrupted one.
    AtomicFile.discard(entry.resolve(CONTENT_NAME));
    AtomicFile.discard(entry);
    return true;
  }

  static String createName() {
    return PROCESS_PREFIX + createRandomId() + ".part";
  }

  /** The lock file gets its name once it is locked, so no sweep sees it free while it is in use. */
  private static FileChannel acquireLock(Path directory) throws IOException {
    Path pending = directory.resolve(LOCK_NAME + ".pending");
    FileChannel channel =
        FileChannel.open(pending, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    try {
      if (channel.tryLock() != null) {
        Files.move(pending, directory.resolve(LOCK_NAME), StandardCopyOption.ATOMIC_MOVE);
      }
    } catch (IOException _) {
      // The file system has no locks, so only MIN_IDLE_TIME protects the directory.
    }
    return channel;
  }

  private static boolean isLocked(Path lockFile) throws IOException {
    synchronized (LOCK_TEST_MONITOR) {
      try (FileChannel channel = FileChannel.open(lockFile)) {
        return channel.tryLock(0, Long.MAX_VALUE, true) == null;
      }
    }
  }

  private static boolean isIdle(Path entry) throws IOException {
    long cutoffMillis = System.currentTimeMillis() - MIN_IDLE_TIME.toMillis();
    try (Stream<Path> files = Files.walk(entry)) {
      return files.allMatch(file -> file.toFile().lastModified() < cutoffMillis);
    }
  }

  /** Returns a prefix of Linux's boot id; elsewhere a random id, which matches no other process. */
  private static String readKernelId() {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/random/boot_id"))
          .replace("-", "")
          .substring(0, 12);
    } catch (IOException _) {
      return createRandomId();
    }
  }

  private static String createRandomId() {
    return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong(), 12);
  }
}
