package org.weft.analysis;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.weft.model.Anomaly;
import org.weft.model.Importer;
import org.weft.model.Progress;
import org.weft.model.TraceFiles;
import org.weft.model.TraceSource;
import org.weft.model.WeftException;
import org.weft.model.input.Inputs;

/** Opens the one trace in a tar or ZIP archive. */
final class ArchiveImporter implements Importer {
  private static final int MAX_DIRECTORY_DEPTH = 8;
  private static final int TAR_MAGIC_OFFSET = 257;

  @Override
  public boolean acceptsContent(String prefix) {
    return ArchiveExtractor.isZip(prefix) || prefix.startsWith("ustar", TAR_MAGIC_OFFSET);
  }

  @Override
  public Optional<TraceFiles> find(Path path) {
    return isArchive(path) ? Optional.of(new Archive(path, false)) : Optional.empty();
  }

  private static boolean isArchive(Path path) {
    return Files.isRegularFile(path)
        && (Inputs.hasExtension(path, "zip", "tar", "tgz", "txz", "tbz", "tbz2", "tzst")
            || new ArchiveImporter().acceptsContent(Inputs.readPrefix(path)));
  }

  /** An archive; one that {@code isNested} in another is not searched for further archives. */
  private record Archive(Path file, boolean isNested) implements TraceFiles {
    @Override
    public List<Path> files() {
      return List.of(file);
    }

    @Override
    public TraceSource open(Path workDirectory, Progress progress) throws IOException {
      Path root = Files.createTempDirectory(workDirectory, "files");
      List<Anomaly> damage = new ArchiveExtractor(file, root, progress).extractAll();
      TraceSource source;
      try {
        source = findTrace(root).open(workDirectory, progress);
      } catch (WeftException failure) {
        String cause =
            damage.isEmpty()
                ? String.valueOf(failure.getMessage())
                : damage.getFirst().example().substring(Inputs.name(file).length() + 2);
        throw new WeftException(
            file, cause.replace(root + File.separator, "").replace(root + ": ", ""));
      }
      // A .weft file has checksums of its own.
      if (source instanceof StoreSource) {
        return source;
      }
      return new ForwardingSource(source) {
        @Override
        public List<Anomaly> anomalies() {
          return Stream.concat(damage.stream(), super.anomalies().stream()).toList();
        }
      };
    }

    private TraceFiles findTrace(Path root) throws IOException {
      List<Path> paths;
      try (Stream<Path> all = Files.walk(root, MAX_DIRECTORY_DEPTH)) {
        paths = all.sorted().toList();
      }
      SortedMap<Path, TraceFiles> traces = new TreeMap<>();
      Sources.findInDirectories(paths.stream().filter(Files::isDirectory).toList())
          .forEach(trace -> traces.putIfAbsent(trace.files().getFirst(), trace));
      if (traces.isEmpty() && !isNested) {
        paths.stream()
            .filter(ArchiveImporter::isArchive)
            .forEach(inner -> traces.put(inner, new Archive(inner, true)));
      }
      if (traces.isEmpty()) {
        throw new WeftException(
            UnsupportedFormats.describeAny(paths)
                .orElse("the archive holds no trace that Weft can read"));
      }
      if (traces.size() > 1) {
        throw new WeftException(
            "it holds several traces; unpack it and open one of "
                + Inputs.joinNames(
                    traces.keySet().stream()
                        .map(main -> root.relativize(main).toString())
                        .toList()));
      }
      return traces.firstEntry().getValue();
    }
  }
}
