package org.weft.formats.traceevent;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.weft.model.Importer;
import org.weft.model.TraceFiles;
import org.weft.model.input.Inputs;

/** Opens one JSON file, or the files that the ranks of one job have written side by side. */
public final class TraceEventImporter implements Importer {
  /** An array of events, or an object with events or with the fields that Kineto writes first. */
  private static final Pattern CONTENT =
      Pattern.compile(
          "(?s)\\s*(\\[\\s*\\{.*\"ph\"\\s*:"
              + "|\\{.*\"(traceEvents|deviceProperties|distributedInfo)\"\\s*:)");

  @Override
  public boolean acceptsContent(String prefix) {
    return CONTENT.matcher(prefix).lookingAt();
  }

  @Override
  public Optional<TraceFiles> find(Path path) {
    if (!Files.isDirectory(path)) {
      return Inputs.hasExtension(path, "json") || isTrace(path)
          ? Optional.of(
              new Job(findJob(Inputs.resolveLink(path, link -> findJob(link).size() > 1))))
          : Optional.empty();
    }
    List<Path> traces =
        Inputs.listTraces(path, file -> Inputs.canBeMainFile(file) && isTrace(file));
    if (traces.isEmpty()) {
      return Optional.empty();
    }
    if (traces.size() > 1 && !areOneJob(traces)) {
      throw Inputs.several(path, traces);
    }
    return Optional.of(new Job(addEmptyFiles(path, traces)));
  }

  private boolean isTrace(Path file) {
    return acceptsContent(Inputs.readPrefix(file))
        || Inputs.hasExtension(file, "json") && FileMetadata.readHeader(file).hasEvents();
  }

  /** Returns {@code file}, with the other ranks' files if it says that it is one rank's. */
  private List<Path> findJob(Path file) {
    if (FileMetadata.readHeader(file).getWorldSize() <= 1
        && RankFileNames.parseRank(file).isEmpty()) {
      return List.of(file);
    }
    Path directory = Inputs.folder(file);
    String template = RankFileNames.getTemplate(file);
    List<Path> traces =
        Inputs.listTraces(
            directory,
            other -> RankFileNames.getTemplate(other).equals(template) && isTrace(other));
    return !traces.isEmpty() && areOneJob(traces)
        ? addEmptyFiles(directory, traces)
        : List.of(file);
  }

  /** A rank may follow the events, so {@link Job} checks again once the files are parsed. */
  private static boolean areOneJob(List<Path> files) {
    List<FileMetadata> headers =
        files.stream().map(FileMetadata::readHeader).filter(h -> h.getRank() >= 0).toList();
    List<Integer> namedRanks =
        files.stream().flatMap(file -> RankFileNames.parseRank(file).stream()).toList();
    return headers.stream().map(FileMetadata::getWorldSize).distinct().count() <= 1
        && headers.stream().map(FileMetadata::getRank).distinct().count() == headers.size()
        && (headers.size() == files.size()
            || RankFileNames.canBeOneJob(files)
                && Set.copyOf(namedRanks).size() == namedRanks.size());
  }

  /** Adds the like-named files that are empty, as a rank that has failed leaves them. */
  private static List<Path> addEmptyFiles(Path directory, List<Path> traces) {
    Set<String> templates =
        traces.stream().map(RankFileNames::getTemplate).collect(Collectors.toSet());
    List<Path> emptyFiles =
        Inputs.listTraces(
            directory,
            file ->
                templates.contains(RankFileNames.getTemplate(file))
                    && Inputs.readPrefix(file).isBlank()
                    && RankFileNames.canBeOneJob(List.of(traces.getFirst(), file)));
    return Stream.concat(traces.stream(), emptyFiles.stream()).distinct().toList();
  }
}
