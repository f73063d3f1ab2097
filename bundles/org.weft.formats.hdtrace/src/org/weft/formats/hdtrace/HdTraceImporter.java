package org.weft.formats.hdtrace;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Pattern;
import org.weft.model.Importer;
import org.weft.model.TraceFiles;
import org.weft.model.input.Companions;
import org.weft.model.input.Inputs;

/** Opens a project from its {@code .proj} file, from any other of its files, or its directory. */
public final class HdTraceImporter implements Importer {
  static final String EXTENSION = "proj";

  private static final Pattern CONTENT =
      Pattern.compile("\\s*(?:<[?!][^>]*>\\s*)*+<Application\\s+name\\b");

  @Override
  public boolean acceptsContent(String prefix) {
    return CONTENT.matcher(prefix).lookingAt();
  }

  @Override
  public Optional<TraceFiles> find(Path path) {
    return Inputs.findMainFile(path, this::acceptsContent, EXTENSION)
        .map(project -> Inputs.resolveLink(project, HdTraceImporter::hasThreadFiles))
        .or(() -> findProject(Inputs.resolveLink(path, link -> findProject(link).isPresent())))
        .map(Project::read);
  }

  private static boolean hasThreadFiles(Path project) {
    return Project.read(project).files().stream().skip(1).anyMatch(Files::exists);
  }

  /** Returns the project beside {@code file} with the longest name that starts that of the file. */
  private static Optional<Path> findProject(Path file) {
    if (!Files.isRegularFile(file) || !Inputs.hasExtension(file, "trc", "info", "stat")) {
      return Optional.empty();
    }
    return Inputs.listTraces(
            Inputs.folder(file),
            project ->
                Inputs.hasExtension(project, EXTENSION)
                    && Inputs.name(file).startsWith(Companions.getStem(project, EXTENSION) + "_"))
        .stream()
        .max(Comparator.comparingInt(project -> Inputs.plainName(project).length()));
  }
}
