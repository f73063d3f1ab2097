package org.weft.model;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** POSIX permission bits. On a file system without them, nothing is changed. */
public final class Permissions {
  private static final Set<PosixFilePermission> OWNER_BITS =
      PosixFilePermissions.fromString("rwx------");

  private Permissions() {}

  /** Returns the attributes that create {@code directory} with mode 700. */
  public static FileAttribute<?>[] getOwnerOnlyAttributes(Path directory) {
    return isPosix(directory)
        ? new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(OWNER_BITS)}
        : new FileAttribute<?>[0];
  }

  /** Clears the bits of the group and of others. */
  public static void restrictToOwner(Path path) throws IOException {
    if (isPosix(path)) {
      Set<PosixFilePermission> bits = Files.getPosixFilePermissions(path);
      if (bits.retainAll(OWNER_BITS)) {
        Files.setPosixFilePermissions(path, bits);
      }
    }
  }

  /** Whether {@code file} exists and is read-only; the bits count for root too. */
  public static boolean isWriteProtected(Path file) {
    try {
      return Files.exists(file)
          && (!Files.isWritable(file)
              || isPosix(file)
                  && !Files.getPosixFilePermissions(file)
                      .contains(PosixFilePermission.OWNER_WRITE));
    } catch (IOException failure) {
      throw new WeftException(file, failure);
    }
  }

  /** Gives {@code target} the mode of {@code source}, and its group and owner where permitted. */
  static void copy(Path source, Path target) throws IOException {
    if (!isPosix(source)) {
      return;
    }
    PosixFileAttributes expected = Files.readAttributes(source, PosixFileAttributes.class);
    PosixFileAttributeView view = Files.getFileAttributeView(target, PosixFileAttributeView.class);
    // A file system with one fixed mode, such as FAT, refuses chmod.
    if (!view.readAttributes().permissions().equals(expected.permissions())) {
      view.setPermissions(expected.permissions());
    }
    try {
      view.setGroup(expected.group());
      view.setOwner(expected.owner());
    } catch (IOException _) {
      if (!view.readAttributes().group().equals(expected.group())) {
        // The group's bits were not meant for the writer's group.
        restrictToOwner(target);
      }
    }
  }

  private static boolean isPosix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }
}
