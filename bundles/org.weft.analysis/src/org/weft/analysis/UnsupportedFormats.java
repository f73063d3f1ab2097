package org.weft.analysis;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.weft.model.input.CtfFolders;
import org.weft.model.input.Inputs;

/** Names the formats that users may have and that no importer reads. */
final class UnsupportedFormats {
  /** The schema of an Nsight Systems export lies in about its first 40 KiB. */
  private static final int SCHEMA_BYTES = 256 << 10;

  private UnsupportedFormats() {}

  /** Returns what {@code path} is and what to do about it, if its format is known. */
  static Optional<String> describe(Path path) {
    List<Path> ctfTraces = CtfFolders.find(path);
    CtfFolders.checkVersion(ctfTraces);
    if (!ctfTraces.isEmpty()) {
      return Optional.of(
          "a CTF trace, which takes Weft's optional Trace Compass feature;"
              + " add it with: releng/build -Ptracecompass (see docs/tracecompass.md)");
    }
    return Files.isDirectory(path) ? describeAny(Inputs.list(path, _ -> true)) : describeFile(path);
  }

  /** Describes the first file among {@code paths} whose format is known, with its name. */
  static Optional<String> describeAny(List<Path> paths) {
    return paths.stream()
        .filter(Files::isRegularFile)
        .flatMap(file -> describeFile(file).map(text -> Inputs.name(file) + " is " + text).stream())
        .findFirst();
  }

  private static Optional<String> describeFile(Path file) {
    String prefix = Inputs.readPrefix(file);
    if (prefix.startsWith("NVIDIA Tegra Profiler Report")
        || Inputs.hasExtension(file, "nsys-rep", "qdrep")) {
      return Optional.of(
          "an Nsight Systems report, whose format is closed; 'nsys export --type sqlite' makes a"
              + " database of it, and Weft has no importer for that either");
    }
    if (prefix.startsWith("SQLite format 3\0")) {
      return Optional.of(
          Inputs.readPrefix(file, SCHEMA_BYTES).contains("StringIds")
              ? "an SQLite export of Nsight Systems, for which Weft has no importer"
              : "an SQLite database, not a trace that Weft can read");
    }
    if (prefix.startsWith("7z\u00BC\u00AF") || prefix.startsWith("Rar!")) {
      return Optional.of("a 7z or RAR archive; unpack it first");
    }
    return prefix.startsWith("\4\"M\30")
        ? Optional.of("compressed with LZ4; decompress it first")
        : Optional.empty();
  }
}
