package org.weft.model;

import java.nio.file.Path;
import java.util.Optional;

/** Decodes one trace format. Register it at {@value #POINT}. */
public interface Importer {
  String POINT = "org.weft.model.importers";

  /**
   * Finds the trace that this existing file or folder belongs to.
   *
   * @return empty if the path is not of this format
   * @throws WeftException if it is, but cannot be read
   */
  Optional<TraceFiles> find(Path path);

  /**
   * Returns false if a file cannot be the main one of this format. The importers that return true
   * are asked to {@link #find} it first, so its content counts for more than its name.
   *
   * @param prefix the start of the decompressed file, with one byte in each character
   */
  default boolean acceptsContent(String prefix) {
    return true;
  }
}
