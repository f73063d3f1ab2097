package org.weft.tests.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A small trace in each format. */
public final class Samples {
  private Samples() {}

  /** Writes the trace whose main file has {@code extension}, and returns that file. */
  public static Path write(String extension, Path directory) throws IOException {
    for (Map<String, String> files : Texts.all()) {
      if (files.keySet().iterator().next().endsWith("." + extension)) {
        return Texts.write(files, directory);
      }
    }
    Recording run = Programs.wavefront(2, 1, 2).record();
    return extension.equals("otf2")
        ? LibOtf2.write(run, directory).resolve("traces.otf2")
        : run.save(Files.createDirectory(directory));
  }
}
