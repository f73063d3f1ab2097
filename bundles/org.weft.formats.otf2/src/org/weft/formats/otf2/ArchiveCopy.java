package org.weft.formats.otf2;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.weft.model.Progress;
import org.weft.model.TraceFiles;
import org.weft.model.TraceSource;
import org.weft.model.input.Companions;
import org.weft.model.input.Inputs;

/**
 * An archive whose files are compressed or renamed one by one, as by {@code gzip -r}. It is read
 * from a temporary copy with the standard names.
 *
 * @param sources the file for each relative path of the copy, the anchor first
 */
record ArchiveCopy(Map<String, Path> sources) implements TraceFiles {
  private static final Pattern LOCATION_FILE = Pattern.compile("\\d+\\.(evt|def)");

  /** Returns the archive of {@code anchor}, which is read in place if its names are standard. */
  static TraceFiles findFiles(Path anchor) {
    String stem = Companions.getStem(anchor, Otf2Importer.EXTENSION);
    Companions companions = new Companions(anchor);
    Map<String, Path> sources = new LinkedHashMap<>(Map.of(stem + Archive.SUFFIX, anchor));
    for (String name : List.of(stem + ".def", stem + ".marker")) {
      sources.put(name, companions.find(name));
    }
    Path directory = companions.find(stem);
    if (Files.isDirectory(directory)) {
      for (Path file : Inputs.list(directory, _ -> true)) {
        String name = Inputs.plainName(file).toLowerCase(Locale.ROOT);
        if (LOCATION_FILE.matcher(name).matches()) {
          sources.putIfAbsent(stem + "/" + name, file);
        }
      }
    }
    return sources.entrySet().stream().allMatch(entry -> entry.getValue().endsWith(entry.getKey()))
        ? Otf2Source.open(new Archive(anchor))
        : new ArchiveCopy(sources);
  }

  @Override
  public List<Path> files() {
    return List.copyOf(sources.values());
  }

  @Override
  public TraceSource open(Path workDirectory, Progress progress) throws IOException {
    progress.begin("Unpacking", Inputs.bytes(files()));
    for (Map.Entry<String, Path> source : sources.entrySet()) {
      if (Files.exists(source.getValue())) {
        try {
          Inputs.decompress(source.getValue(), workDirectory.resolve(source.getKey()), progress);
        } catch (EOFException _) {
          // The reader finds the copy cut short, and says where.
        }
      }
    }
    return Otf2Source.open(new Archive(workDirectory.resolve(sources.keySet().iterator().next())));
  }
}
