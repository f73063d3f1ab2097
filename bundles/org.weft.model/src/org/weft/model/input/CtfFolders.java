package org.weft.model.input;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.weft.model.WeftException;

/** Recognises CTF traces, which it takes an optional feature to read. */
public final class CtfFolders {
  public static final String METADATA = "metadata";

  /** The first bytes of packed metadata in either byte order, and of plain metadata. */
  private static final Set<String> METADATA_STARTS = Set.of("571dd175", "75d11d57", "2f2a2043");

  /** A record separator, or a packet header whose major version at byte 35 is 2. */
  private static final Pattern VERSION_2_METADATA =
      Pattern.compile("(?s)\\x1e\\s*\\{|(\\x57\\x1d\\xd1\\x75|\\x75\\xd1\\x1d\\x57).{31}\\x02");

  private static final Set<String> STREAM_STARTS = Set.of("c11ffcc1", "c1fc1fc1");
  private static final Set<String> SESSION_PARTS = Set.of("ust", "kernel", "archives");
  private static final int DEEPEST_TRACE = 8;

  private CtfFolders() {}

  /** The folder of the trace that a file belongs to, or those of the traces in a folder. */
  public static List<Path> find(Path path) {
    if (Files.isDirectory(path)) {
      return below(path, DEEPEST_TRACE).toList();
    }
    boolean isIndex = Inputs.name(path).endsWith(".idx");
    Path folder = Inputs.folder(isIndex ? Inputs.folder(path) : path);
    return (isIndex || isPart(path)) && isTrace(folder) ? List.of(folder) : List.of();
  }

  /** Throws if one of {@code traces} is CTF 2, which not even the optional feature reads. */
  public static void checkVersion(List<Path> traces) {
    for (Path trace : traces) {
      Path metadata = trace.resolve(METADATA);
      if (isVersion2(metadata)) {
        throw new WeftException(
            metadata,
            "a CTF 2 trace, and Weft reads only CTF 1.8; with LTTng 2.15 or later, record with:"
                + " lttng create --trace-format=ctf-1.8");
      }
    }
  }

  /** The files that hold a trace's events. */
  public static List<Path> streams(Path trace) {
    return Inputs.list(trace, file -> !file.endsWith(METADATA) && isPart(file));
  }

  /** Where a folder has files of its own, only the subfolders that LTTng makes are searched. */
  private static Stream<Path> below(Path folder, int depth) {
    if (isTrace(folder)) {
      return Stream.of(folder);
    }
    List<File> entries = depth == 0 ? List.of() : entries(folder);
    boolean bare = entries.stream().allMatch(File::isDirectory);
    return entries.stream()
        .filter(entry -> bare || SESSION_PARTS.contains(entry.getName()))
        .flatMap(entry -> below(entry.toPath(), depth - 1));
  }

  private static boolean isTrace(Path folder) {
    return entries(folder).stream()
        .map(File::toPath)
        .anyMatch(file -> hasNoSuffix(file) && startsAsCtf(file));
  }

  /** Its metadata is a sequence of JSON texts, which may be split into packets. */
  private static boolean isVersion2(Path metadata) {
    String prefix = Files.isRegularFile(metadata) ? Inputs.readPrefix(metadata) : "";
    return VERSION_2_METADATA.matcher(prefix).lookingAt();
  }

  private static boolean isPart(Path file) {
    return hasNoSuffix(file) || startsAsCtf(file);
  }

  private static boolean hasNoSuffix(Path file) {
    return !Inputs.name(file).contains(".");
  }

  private static boolean startsAsCtf(Path file) {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      String magic = HexFormat.of().formatHex(in.readNBytes(4));
      return file.endsWith(METADATA)
          ? METADATA_STARTS.contains(magic) || isVersion2(file)
          : STREAM_STARTS.contains(magic);
    } catch (IOException _) {
      return false;
    }
  }

  private static List<File> entries(Path folder) {
    File[] visible = folder.toFile().listFiles(file -> !file.isHidden());
    return visible == null ? List.of() : Stream.of(visible).sorted().toList();
  }
}
