package org.weft.model.input;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.weft.model.Anomaly;
import org.weft.model.Progress;
import org.weft.model.Units;
import org.weft.model.WeftException;

/** Finds and opens the files of traces. */
public final class Inputs {
  /** The most locations that a trace may have. */
  public static final int MAX_LOCATIONS = 1 << 20;

  private static final int PREFIX_BYTES = 8 << 10;
  private static final Pattern COMPRESSION_EXTENSION =
      Pattern.compile("(?i)(?<=.)\\.(gz|xz|bz2|zstd?)$");
  private static final Pattern LOCATION_FILE =
      Pattern.compile("\\d+\\.(evt|def)|.*_\\d+_\\d+\\.(trc|info)");
  private static final int MAX_LISTED_NAMES = 8;
  private static final Pattern IGNORED_NAME = Pattern.compile("\\..*|.*(~|\\.(bak|orig|part))");
  private static final long LEAST_UNPACKED_LIMIT = 1L << 30;
  private static final int MOST_UNPACKING = 1000;

  private Inputs() {}

  public static String name(Path file) {
    return String.valueOf(file.getFileName());
  }

  /** Returns a file's name without the extension of its compression. */
  public static String plainName(Path file) {
    return plainName(name(file));
  }

  static String plainName(String name) {
    return COMPRESSION_EXTENSION.matcher(name).replaceFirst("");
  }

  /** Returns whether {@link #plainName} has one of {@code extensions}, in any letter case. */
  public static boolean hasExtension(Path file, String... extensions) {
    String name = plainName(file).toLowerCase(Locale.ROOT);
    return Stream.of(extensions).anyMatch(extension -> name.endsWith("." + extension));
  }

  /** The most that a packed file may unpack to. */
  public static long unpackedLimit(Path file) {
    return Math.max(LEAST_UNPACKED_LIMIT, MOST_UNPACKING * file.toFile().length());
  }

  /** Opens a text file: decompressed, and without its byte-order mark. */
  public static InputStream open(Path file, Progress progress) throws IOException {
    return BOMInputStream.builder().setInputStream(openDecompressed(file, progress)).get();
  }

  /**
   * Opens a file, and decompresses it if its content is gzip, xz, bzip2 or zstd. Reading throws
   * {@link EOFException} if that is cut short, and {@link WeftException} if it is corrupt.
   */
  public static InputStream openDecompressed(Path file, Progress progress) throws IOException {
    Optional<Compression> compression = detectCompression(file);
    InputStream raw = counted(file, progress);
    try {
      return compression.isPresent() ? compression.get().decompress(raw, file) : raw;
    } catch (IOException | WeftException failure) {
      raw.close();
      throw failure;
    }
  }

  /** Writes what {@link #openDecompressed} reads of {@code file} to the new file {@code target}. */
  public static void decompress(Path file, Path target, Progress progress) throws IOException {
    Files.createDirectories(folder(target));
    try (InputStream in = openDecompressed(file, progress)) {
      Files.copy(in, target);
    }
  }

  public static boolean isCompressed(Path file) {
    try {
      return detectCompression(file).isPresent();
    } catch (IOException failure) {
      throw new WeftException(file, failure);
    }
  }

  /** Returns {@link #readPrefix(Path, int)} of the length that identifies a format. */
  public static String readPrefix(Path file) {
    return readPrefix(file, PREFIX_BYTES);
  }

  /**
   * Returns up to {@code length} bytes of what {@link #open} reads, one in each character. It ends
   * at a failure, which is reported when the file is read in full.
   */
  public static String readPrefix(Path file, int length) {
    byte[] bytes = new byte[length];
    int count = 0;
    try (InputStream in = open(file, Progress.NONE)) {
      for (int step; count < length && (step = in.read(bytes, count, length - count)) >= 0; ) {
        count += step;
      }
    } catch (IOException | WeftException _) {
      // The bytes before the failure may still identify the format.
    }
    return new String(bytes, 0, count, StandardCharsets.ISO_8859_1);
  }

  private static Optional<Compression> detectCompression(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return Compression.detect(in.readNBytes(Compression.MAGIC_BYTES));
    }
  }

  /** Opens a file as it is, and reports the bytes that are read as progress. */
  public static InputStream counted(Path file, Progress progress) throws IOException {
    return BoundedInputStream.builder()
        .setPath(file)
        .setAfterRead(count -> progress.advance(Math.max(0, count)))
        .get();
  }

  /** A small companion file's lines; none if it is missing. */
  public static List<String> lines(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      return List.of();
    }
    try (InputStream in = open(file, Progress.NONE)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8).lines().toList();
    } catch (IOException failure) {
      throw new WeftException(file, cause(failure));
    }
  }

  /** The wanted files of a folder, by name; macOS's hidden twins are left out. */
  public static List<Path> list(Path folder, Predicate<Path> wanted) {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file ->
              !name(file).startsWith("._") && Files.isRegularFile(file) && wanted.test(file))
          .sorted()
          .toList();
    } catch (IOException failure) {
      throw new WeftException(folder, failure);
    }
  }

  /**
   * Returns the files of {@code directory} that match {@code filter} and are distinct traces: no
   * hidden file or backup, no compressed copy of another, and no symbolic link to another.
   */
  public static List<Path> listTraces(Path directory, Predicate<Path> filter) {
    Set<String> plainNames = new HashSet<>();
    Set<Path> targets = new HashSet<>();
    List<Path> traces = new ArrayList<>();
    List<Path> files =
        new ArrayList<>(
            list(
                directory,
                file -> !IGNORED_NAME.matcher(name(file)).matches() && filter.test(file)));
    files.sort(Comparator.comparing(Files::isSymbolicLink));
    for (Path file : files) {
      if (plainNames.add(plainName(file)) && targets.add(getRealPath(file))) {
        traces.add(file);
      }
    }
    return traces.stream().sorted().toList();
  }

  /** Returns the one trace of {@code directory} that matches {@code filter}, if there is any. */
  public static Optional<Path> only(Path directory, Predicate<Path> filter) {
    List<Path> files = listTraces(directory, filter);
    if (files.size() > 1) {
      throw several(directory, files);
    }
    return files.stream().findFirst();
  }

  /**
   * Returns {@code path} if it is a format's main file, or that of the one trace in the directory
   * {@code path}. It is known by its prefix, or else by {@code extension}, so that a damaged one is
   * reported as such.
   */
  public static Optional<Path> findMainFile(
      Path path, Predicate<String> acceptsPrefix, String extension) {
    Predicate<Path> hasContent = file -> acceptsPrefix.test(readPrefix(file));
    Predicate<Path> hasName = file -> hasExtension(file, extension);
    return Files.isDirectory(path)
        ? only(path, file -> canBeMainFile(file) && hasContent.test(file))
            .or(() -> only(path, hasName))
        : Optional.of(path).filter(hasName.or(hasContent));
  }

  /** Returns false for the files that a trace has for each location, which a search skips. */
  public static boolean canBeMainFile(Path file) {
    return !LOCATION_FILE.matcher(plainName(file)).matches();
  }

  /**
   * Returns the target of {@code path} if that is a symbolic link without its companion files. A
   * link with them stays, as in a directory whose files all link into a content-addressed store.
   */
  public static Path resolveLink(Path path, Predicate<Path> hasCompanions) {
    return Files.isSymbolicLink(path) && !hasCompanions.test(path) ? getRealPath(path) : path;
  }

  private static Path getRealPath(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException failure) {
      throw new WeftException(path, failure);
    }
  }

  public static WeftException several(Path directory, List<Path> files) {
    return new WeftException(
        directory,
        "it holds several traces; open one of "
            + joinNames(files.stream().map(Inputs::name).toList()));
  }

  /** Returns the first few of {@code names} for a message. */
  public static String joinNames(List<String> names) {
    return names.stream().limit(MAX_LISTED_NAMES).collect(Collectors.joining(", "))
        + (names.size() > MAX_LISTED_NAMES ? " and more" : "");
  }

  /** The folder that a file is in. */
  public static Path folder(Path file) {
    return file.toAbsolutePath().resolveSibling(".").normalize();
  }

  public static void checkLocations(long count) {
    if (count > MAX_LOCATIONS) {
      throw new WeftException(
          "it has more locations than the limit of " + Units.count(MAX_LOCATIONS));
    }
  }

  /** Says that something in a file cannot be read. */
  public static Anomaly damage(Path file, String place, String cause, long count) {
    return new Anomaly(
        "Damaged file",
        count,
        name(file) + ": " + (place.isEmpty() ? "" : place + ": ") + cause,
        true);
  }

  /** Why reading has failed, in a few words. */
  public static String cause(IOException failure) {
    return failure instanceof EOFException
        ? "the file is cut short"
        : WeftException.describe(failure);
  }

  /** The size of some files; one that is missing has none. */
  public static long bytes(List<Path> files) {
    return files.stream().mapToLong(file -> file.toFile().length()).sum();
  }

  /** Counts the records that the model has no place for. */
  public static Anomaly unused(long count, String which) {
    return new Anomaly("Records of no use here", count, which, false);
  }
}
