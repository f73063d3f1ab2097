package org.weft.formats.otf2;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.weft.model.Importer;
import org.weft.model.TraceFiles;
import org.weft.model.input.Companions;
import org.weft.model.input.Inputs;

/** Opens an OTF2 archive from its anchor, from any other of its files, or from its directory. */
public final class Otf2Importer implements Importer {
  static final String EXTENSION = "otf2";

  /** The magic string follows a chunk's type and byte order. */
  @Override
  public boolean acceptsContent(String prefix) {
    return prefix.startsWith("OTF2\0", 2);
  }

  @Override
  public Optional<TraceFiles> find(Path path) {
    return Inputs.findMainFile(path, this::acceptsContent, EXTENSION)
        .map(anchor -> Inputs.resolveLink(anchor, Otf2Importer::hasDefinitions))
        .or(() -> findAnchor(Inputs.resolveLink(path, link -> findAnchor(link).isPresent())))
        .map(ArchiveCopy::findFiles);
  }

  private static boolean hasDefinitions(Path anchor) {
    return Files.exists(
        new Companions(anchor).find(Companions.getStem(anchor, EXTENSION) + ".def"));
  }

  /** Returns the anchor of the directory of event files, or of a file other than the anchor. */
  private static Optional<Path> findAnchor(Path path) {
    if (Files.isDirectory(path)) {
      Path directory = path.toAbsolutePath().normalize();
      return findAnchorBeside(directory, Inputs.name(directory));
    }
    return Inputs.hasExtension(path, "def", "evt", "marker")
        ? findAnchorBeside(path, Companions.getStem(path, "def"))
            .or(() -> findAnchor(Inputs.folder(path)))
        : Optional.empty();
  }

  private static Optional<Path> findAnchorBeside(Path path, String stem) {
    return Optional.of(new Companions(path).find(stem + Archive.SUFFIX))
        .filter(Files::isRegularFile);
  }
}
