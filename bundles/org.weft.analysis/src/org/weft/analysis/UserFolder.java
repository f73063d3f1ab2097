package org.weft.analysis;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.weft.model.Permissions;
import org.weft.model.WeftException;

/** Where Weft keeps a user's files; it never writes beside a trace. */
public enum UserFolder {
  /** What can be made again. */
  CACHE("XDG_CACHE_HOME", ".cache", "Library/Caches", "AppData/Local"),
  /** What the user wrote. */
  DATA("XDG_DATA_HOME", ".local/share", "Library/Application Support", "AppData/Roaming");

  private static final String HOME_PROPERTY = "user.home";

  private final String variable;
  private final Optional<Path> root;

  UserFolder(String variable, String unix, String mac, String windows) {
    this.variable = variable;
    String system = System.getProperty("os.name");
    String inHome = system.startsWith("Mac") ? mac : system.startsWith("Windows") ? windows : unix;
    root =
        parseAbsolute(System.getenv().getOrDefault(variable, ""))
            .or(() -> findHome().map(home -> home.resolve(inHome)))
            .map(base -> base.resolve("weft"));
  }

  /**
   * Prepares the process, before any library writes a file. The directories that exist become
   * private. For a user without a passwd entry, Java sets {@code user.home} to the relative path
   * {@code ?}, under which AWT and SWT would write their caches into the working directory.
   */
  public static void initialize() {
    for (UserFolder directory : values()) {
      try {
        if (directory.root.isPresent()) {
          Permissions.restrictToOwner(directory.path());
        }
      } catch (IOException _) {
        // It does not exist, or create() reports the failure before anything is written.
      }
    }
    if (parseAbsolute(System.getProperty(HOME_PROPERTY)).isEmpty()) {
      System.setProperty(HOME_PROPERTY, CACHE.root.map(Path::toString).orElse("/dev/null"));
    }
  }

  /** Returns the directory, which may not exist yet; empty if the user has no home directory. */
  public Optional<Path> findPath() {
    return root;
  }

  /** As {@link #findPath}, but fails if the user has no home directory. */
  public Path path() {
    return root.orElseThrow(() ->
        new WeftException(
            "there is no home directory; set HOME or " + variable + " to an absolute path"));
  }

  /** Creates a subdirectory. Other users cannot enter, since a trace may be confidential. */
  public Path create(String name) {
    Path directory = path();
    try {
      if (!Files.isDirectory(directory)) {
        Files.createDirectories(directory, Permissions.getOwnerOnlyAttributes(directory));
      }
      Permissions.restrictToOwner(directory);
      return Files.createDirectories(directory.resolve(name));
    } catch (IOException failure) {
      throw new WeftException(
          directory,
          "%s; set %s to a directory that you own and can write"
              .formatted(WeftException.describe(failure), variable));
    }
  }

  private static Optional<Path> findHome() {
    return parseAbsolute(System.getenv().getOrDefault("HOME", ""))
        .or(() -> parseAbsolute(System.getProperty(HOME_PROPERTY)));
  }

  private static Optional<Path> parseAbsolute(String path) {
    return Optional.of(Path.of(path)).filter(Path::isAbsolute);
  }
}
