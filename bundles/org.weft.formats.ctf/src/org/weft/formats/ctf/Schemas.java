package org.weft.formats.ctf;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.eclipse.tracecompass.ctf.core.CTFException;
import org.eclipse.tracecompass.ctf.core.trace.CTFTrace;
import org.jspecify.annotations.Nullable;
import org.weft.model.WeftException;
import org.weft.model.input.CtfFolders;
import org.weft.model.input.Malformed;

/**
 * Parses metadata for one thread, and keeps the last. Trace Compass's declarations have state, so
 * threads cannot share them.
 */
final class Schemas {
  private static final String LIBRARY_PACKAGE = "org.eclipse.tracecompass";

  /** Held here because a logger that nobody refers to forgets its level. */
  private static final Logger LIBRARY_LOG = Logger.getLogger(LIBRARY_PACKAGE);

  static {
    LIBRARY_LOG.setLevel(Level.OFF);
  }

  private final Path workFolder;
  private @Nullable Schema last;

  Schemas(Path workFolder) {
    this.workFolder = workFolder;
  }

  Schema of(Path folder) {
    Schema schema = last;
    if (schema == null || !schema.folder().equals(folder)) {
      schema = Schema.of(folder, parse(folder.resolve(CtfFolders.METADATA)));
      last = schema;
    }
    return schema;
  }

  /** Parses a copy: beside the streams, Trace Compass would index all their packets on the heap. */
  private CTFTrace parse(Path metadata) {
    try {
      if (Files.size(metadata) == 0) {
        throw new WeftException(metadata, "the file is empty");
      }
      Path alone = Files.createTempDirectory(workFolder, "ctf");
      Files.copy(metadata, alone.resolve(CtfFolders.METADATA));
      return parse(metadata, alone);
    } catch (IOException failure) {
      throw new WeftException(metadata, failure);
    }
  }

  /** The lexer prints each stray character to the standard error, and has no switch for that. */
  private static synchronized CTFTrace parse(Path metadata, Path alone) {
    PrintStream err = System.err;
    System.setErr(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8));
    try {
      return new CTFTrace(alone.toFile());
    } catch (CTFException | RuntimeException failure) {
      throw new WeftException(metadata, "not valid CTF metadata: " + cause(failure));
    } finally {
      System.setErr(err);
    }
  }

  /** Returns why Trace Compass has failed, in one line; the JVM's messages are of no use. */
  static String cause(Exception failure) {
    return Throwables.getCausalChain(failure).reversed().stream()
        .filter(cause ->
            cause instanceof Malformed || cause.getClass().getName().startsWith(LIBRARY_PACKAGE))
        .map(Throwable::getMessage)
        .filter(Objects::nonNull)
        .flatMap(message -> message.lines().limit(1))
        .map(line -> line.replaceFirst(".* at metadata:(\\d+):.*", "a syntax error in line $1"))
        .filter(line -> !line.isBlank() && !line.contains("Exception"))
        .findFirst()
        .orElse("it cannot be decoded");
  }
}
