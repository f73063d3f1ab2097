package org.weft.analysis;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.weft.model.AtomicFile;
import org.weft.model.Permissions;
import org.weft.model.WeftException;

/** What the workbench remembers from one start to the next. Nothing in it is worth an error. */
public final class Preferences {
  /** {@code light}, {@code dark}, or empty for the desktop's. */
  public static final String THEME = "theme";

  private final Path file = UserFolder.DATA.path().resolve("workbench.properties");
  private final Properties values = new Properties();

  public Preferences() {
    try (Reader in = Files.newBufferedReader(file)) {
      values.load(in);
    } catch (IOException | IllegalArgumentException _) {
      values.clear();
    }
  }

  public String get(String key) {
    return values.getProperty(key, "");
  }

  public List<String> list(String key) {
    return get(key).lines().toList();
  }

  public void put(String key, String value) {
    values.setProperty(key, value);
  }

  public void save() {
    try {
      UserFolder.DATA.create("");
      if (Permissions.isWriteProtected(file)) {
        return;
      }
      AtomicFile.write(
          file,
          draft -> {
            try (Writer out = Files.newBufferedWriter(draft)) {
              values.store(out, "Weft's workbench, version 1");
            }
          });
    } catch (WeftException _) {
      // The next start is then a fresh one.
    }
  }
}
