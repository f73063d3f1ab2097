package org.weft.model.input;

import com.google.common.base.Suppliers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Finds the files beside a trace's file, in any letter case and with any compression. */
public final class Companions {
  private final Path file;
  private final Supplier<Map<String, String>> namesByKey = Suppliers.memoize(this::indexDirectory);

  public Companions(Path file) {
    this.file = file;
  }

  /**
   * Returns the name of {@code file} before {@code extension} and whatever follows that, or before
   * its last extension if it lacks this one.
   */
  public static String getStem(Path file, String extension) {
    String name = Inputs.plainName(file);
    String stem = name.replaceFirst("(?i)\\." + extension + "(\\.[^.]*)?$", "");
    return stem.equals(name) ? name.replaceFirst("(?<=.)\\.[^.]*$", "") : stem;
  }

  /** Returns the sibling {@code name}; if that does not exist, its variant if there is one. */
  public Path find(String name) {
    Path exact = file.resolveSibling(name);
    return Files.exists(exact)
        ? exact
        : file.resolveSibling(namesByKey.get().getOrDefault(name.toLowerCase(Locale.ROOT), name));
  }

  private Map<String, String> indexDirectory() {
    Map<String, String> index = new HashMap<>();
    Stream.ofNullable(Inputs.folder(file).toFile().list())
        .flatMap(Stream::of)
        .sorted()
        .forEach(name -> index.putIfAbsent(Inputs.plainName(name).toLowerCase(Locale.ROOT), name));
    return index;
  }
}
