package org.weft.analysis;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.weft.flowgraph.Store;
import org.weft.model.Importer;
import org.weft.model.Progress;
import org.weft.model.TraceFiles;
import org.weft.model.TraceSource;
import org.weft.model.input.Inputs;

/** Finds a {@code .weft} file, which may be compressed or the one trace of a directory. */
final class StoreImporter implements Importer {
  private static final String EXTENSION = "weft";

  /** A {@code .weft} file that has been found. */
  record StoredTrace(Path file) implements TraceFiles {
    @Override
    public List<Path> files() {
      return List.of(file);
    }

    @Override
    public TraceSource open(Path workDirectory, Progress progress) throws IOException {
      Path plain = file;
      if (Inputs.isCompressed(file)) {
        plain = workDirectory.resolve(Inputs.plainName(file));
        progress.begin("Unpacking", Files.size(file));
        Inputs.decompress(file, plain, progress);
      }
      return new StoreSource(plain, Store.open(plain));
    }
  }

  @Override
  public boolean acceptsContent(String prefix) {
    return prefix.startsWith("WEFT\r\n");
  }

  @Override
  public Optional<TraceFiles> find(Path path) {
    return Inputs.findMainFile(path, this::acceptsContent, EXTENSION).map(StoredTrace::new);
  }

  /** Returns the one {@code .weft} file of {@code directory} that matches {@code filter}. */
  static Optional<TraceFiles> findInDirectory(Path directory, Predicate<Path> filter) {
    StoreImporter importer = new StoreImporter();
    return Inputs.only(
            directory,
            file ->
                Inputs.canBeMainFile(file) && importer.find(file).isPresent() && filter.test(file))
        .map(StoredTrace::new);
  }
}
