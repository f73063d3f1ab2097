package org.weft.analysis;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.TreeMap;

/** Tells the versions of a file apart without reading it. */
final class FileIdentity {
  private FileIdentity() {}

  /** The change time and the inode also tell apart files whose modification time was restored. */
  static String describe(Path file) {
    boolean unix = file.getFileSystem().supportedFileAttributeViews().contains("unix");
    String names =
        unix ? "unix:size,lastModifiedTime,ctime,ino" : "size,lastModifiedTime,creationTime";
    try {
      return file.toAbsolutePath().normalize()
          + new TreeMap<>(Files.readAttributes(file, names)).toString();
    } catch (IOException _) {
      return file.toAbsolutePath().normalize() + " is missing";
    }
  }
}
