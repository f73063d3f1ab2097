package org.weft.model;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Makes a file or folder appear whole or not at all. */
public final class AtomicFile {
  /** Writes at a path that does not exist yet. */
  public interface Content {
    void writeTo(Path path) throws IOException;
  }

  private static final Set<Path> DRAFTS = ConcurrentHashMap.newKeySet();

  private static final Queue<Runnable> LAST_WORK = new ConcurrentLinkedQueue<>();

  static {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> {
              LAST_WORK.forEach(Runnable::run);
              DRAFTS.forEach(AtomicFile::discard);
            }));
  }

  private AtomicFile() {}

  /**
   * Writes beside the target, then renames; a failure leaves an earlier target as it was. A
   * symbolic link is followed and stays, and so do the permissions of the file that is replaced.
   * Drafts that killed processes left in the same directory are deleted.
   */
  public static void write(Path target, Content content) {
    try {
      Path destination = resolveLinks(target);
      Path directory = destination.resolveSibling(".");
      TemporaryPath.sweep(directory);
      try (TemporaryPath draft = TemporaryPath.reserve(directory)) {
        content.writeTo(draft.getPath());
        if (Files.isRegularFile(destination) && Files.isRegularFile(draft.getPath())) {
          Permissions.copy(destination, draft.getPath());
        }
        Files.move(draft.getPath(), destination, StandardCopyOption.ATOMIC_MOVE);
      }
    } catch (IOException failure) {
      throw new WeftException(target, failure);
    } catch (UncheckedIOException failure) {
      throw new WeftException(target, failure.getCause());
    }
  }

  /** As {@link #write}, for a file that must also survive a power cut. */
  public static void writeDurably(Path target, Content content) {
    write(
        target,
        draft -> {
          content.writeTo(draft);
          try (FileChannel file = FileChannel.open(draft, StandardOpenOption.WRITE)) {
            file.force(true);
          }
        });
  }

  /** A file beside the target that vanishes when it is closed or the process is killed. */
  public static FileChannel scratch(Path target) throws IOException {
    return FileChannel.open(
        resolveLinks(target).resolveSibling(TemporaryPath.createName()),
        StandardOpenOption.CREATE_NEW,
        StandardOpenOption.READ,
        StandardOpenOption.WRITE,
        StandardOpenOption.DELETE_ON_CLOSE);
  }

  /** If the process is stopped, runs something before the unfinished files are deleted. */
  public static void finishBeforeExit(Runnable work) {
    LAST_WORK.add(work);
  }

  /** Has a file or folder deleted if the process is stopped before it is discarded. */
  public static void discardAtExit(Path path) {
    DRAFTS.add(path);
  }

  /** Deletes a file or a whole folder, as far as that is possible. */
  public static void discard(Path path) {
    DRAFTS.remove(path);
    try {
      if (Files.exists(path)) {
        MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    } catch (IOException _) {
      // What is left is harmless, and an error here would hide the one that matters.
    }
  }

  /** Returns the path to rename onto, and refuses a device, a pipe or a socket. */
  private static Path resolveLinks(Path target) throws IOException {
    try {
      if (Files.readAttributes(target, BasicFileAttributes.class).isOther()) {
        throw new WeftException(target, "it is not a regular file, so it is not replaced");
      }
      return target.toRealPath();
    } catch (NoSuchFileException _) {
      return Files.isSymbolicLink(target)
          ? resolveLinks(target.resolveSibling(Files.readSymbolicLink(target)))
          : target;
    }
  }
}
