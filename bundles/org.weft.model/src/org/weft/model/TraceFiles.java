package org.weft.model;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A trace that has been found, but not yet read. */
public interface TraceFiles {
  /** Every file that the trace is read from; the first is its main one. */
  List<Path> files();

  /**
   * Reads as much as it takes to know the definitions.
   *
   * @param workFolder empty, for temporary files; it lasts for as long as the source is used
   */
  TraceSource open(Path workFolder, Progress progress) throws IOException;
}
