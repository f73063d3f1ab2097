package org.weft.analysis;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.weft.flowgraph.Store;
import org.weft.model.Extensions;
import org.weft.model.Importer;
import org.weft.model.Progress;
import org.weft.model.TemporaryPath;
import org.weft.model.TraceFiles;
import org.weft.model.TraceSource;
import org.weft.model.WeftException;
import org.weft.model.input.Inputs;

/** Finds the importer for a path, and runs it. */
public final class Sources {
  /** A decoder may return this much before it notices that its input is corrupt. */
  private static final int CHECKED_BYTES = 1 << 20;

  private Sources() {}

  /** Finds the trace of a file or directory, or says why the path is none. */
  public static TraceFiles find(Path path) {
    if (!Files.exists(path)) {
      throw new WeftException(path, "no such file or directory");
    }
    if (!Files.isDirectory(path) && !Files.isRegularFile(path)) {
      throw new WeftException(path, "a pipe or device cannot be read; save the trace as a file");
    }
    return (Files.isDirectory(path) ? findOnlyTrace(path) : findFile(path))
        .orElseThrow(() -> new WeftException(path, explainRefusal(path)));
  }

  /** Opens a trace for as long as something is done with it. */
  public static <T> T read(TraceFiles found, Progress progress, Function<TraceSource, T> action) {
    Path main = found.files().getFirst();
    try (TemporaryPath work = TemporaryPath.reserve(UserFolder.CACHE.create(Cache.TRACES))) {
      TraceSource source = open(found, Files.createDirectory(work.getPath()), progress);
      try {
        return action.apply(source);
      } finally {
        if (source instanceof StoreSource stored) {
          stored.getStore().close();
        }
      }
    } catch (IOException failure) {
      throw new WeftException(main, Inputs.cause(failure));
    } catch (WeftException failure) {
      throw failure.namesFile()
          ? failure
          : new WeftException(main, String.valueOf(failure.getMessage()));
    }
  }

  /**
   * Returns the traces in {@code directories}; each directory has at most one of each format. A
   * {@code .weft} file that was made from the format of another trace is taken for its copy.
   */
  static List<TraceFiles> findInDirectories(List<Path> directories) {
    List<TraceFiles> traces = new ArrayList<>();
    List<String> formatNames = new ArrayList<>();
    for (Extensions.Extension<Importer> extension : Extensions.of(Importer.POINT, Importer.class)) {
      Importer importer = extension.create();
      for (Path directory : directories) {
        importer
            .find(directory)
            .ifPresent(trace -> {
              traces.add(trace);
              formatNames.add(extension.attribute("name"));
            });
      }
    }
    for (Path directory : directories) {
      StoreImporter.findInDirectory(directory, file -> !isCopy(file, formatNames))
          .ifPresent(traces::addFirst);
    }
    return traces;
  }

  private static boolean isCopy(Path file, List<String> formatNames) {
    if (formatNames.isEmpty()) {
      return false;
    }
    try (Store store = Store.open(file)) {
      return formatNames.stream().anyMatch(name -> name.startsWith(store.definitions().format()));
    } catch (WeftException _) {
      // A damaged or compressed copy must not make the trace beside it unreadable.
      return true;
    }
  }

  /** A failure names a temporary copy of a file without its directory. */
  private static TraceSource open(TraceFiles found, Path workDirectory, Progress progress)
      throws IOException {
    try {
      return found.open(workDirectory, progress);
    } catch (WeftException failure) {
      String message = String.valueOf(failure.getMessage());
      String directory = workDirectory + File.separator;
      throw message.contains(directory)
          ? new WeftException(message.replace(directory, ""))
          : failure;
    }
  }

  private static Optional<TraceFiles> findOnlyTrace(Path directory) {
    List<TraceFiles> traces = findInDirectories(List.of(directory));
    List<Path> mainFiles = traces.stream().map(t -> t.files().getFirst()).distinct().toList();
    if (mainFiles.size() > 1) {
      throw Inputs.several(directory, mainFiles);
    }
    return traces.stream().findFirst();
  }

  private static Optional<TraceFiles> findFile(Path file) {
    if (file.toFile().length() == 0
        && !Inputs.hasExtension(file, "evt", "def", "trc", "row", "pcf")) {
      throw new WeftException(file, "the file is empty");
    }
    String prefix = Inputs.readPrefix(file);
    List<Importer> importers = createImporters();
    importers.sort(Comparator.comparing(importer -> !importer.acceptsContent(prefix)));
    return importers.stream().flatMap(importer -> importer.find(file).stream()).findFirst();
  }

  private static List<Importer> createImporters() {
    List<Importer> importers = new ArrayList<>(List.of(new StoreImporter()));
    Extensions.of(Importer.POINT, Importer.class).forEach(point -> importers.add(point.create()));
    importers.add(new ArchiveImporter());
    return importers;
  }

  private static String explainRefusal(Path path) {
    if (Files.isRegularFile(path)) {
      try (InputStream in = Inputs.open(path, Progress.NONE)) {
        if (in.readNBytes(CHECKED_BYTES).length == 0) {
          return "the file is empty";
        }
      } catch (IOException failure) {
        return Inputs.cause(failure);
      }
    }
    return UnsupportedFormats.describe(path)
        .orElseGet(() ->
            (Files.isDirectory(path) ? "the directory holds no trace" : "not a trace")
                + " that Weft can read; it opens "
                + Extensions.of(Importer.POINT, Importer.class).stream()
                    .map(importer -> importer.attribute("name"))
                    .collect(Collectors.joining(", "))
                + " and .weft files");
  }
}
