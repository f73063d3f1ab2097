package org.weft.model;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A failure that the user can understand from its message alone. */
public final class WeftException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final boolean namesFile;

  public WeftException(String message) {
    super(message);
    namesFile = false;
  }

  public WeftException(Path file, String cause) {
    super(file + ": " + cause);
    namesFile = true;
  }

  public WeftException(Path file, IOException cause) {
    super(file + ": " + describe(cause), cause);
    namesFile = true;
  }

  public boolean namesFile() {
    return namesFile;
  }

  /** The cause of an I/O failure in a few words, without the file's name. */
  public static String describe(IOException failure) {
    return switch (failure) {
      case NoSuchFileException _ -> "no such file or folder";
      case AccessDeniedException _ -> "permission denied";
      case FileAlreadyExistsException _, DirectoryNotEmptyException _ -> "it exists already";
      case FileSystemException other -> String.valueOf(other.getReason());
      case IOException _ when failure.getCause() instanceof OutOfMemoryError ->
          "no address space is left to map it; raise the limit (ulimit -v)";
      default -> String.valueOf(failure.getMessage());
    };
  }
}
