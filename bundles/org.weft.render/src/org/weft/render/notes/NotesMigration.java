package org.weft.render.notes;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.model.Location;
import org.weft.model.WeftException;
import org.weft.render.timeline.View;

/**
 * Recognises a run's notes whose fingerprint has version 1. That hashed events which some importers
 * now read differently, so it cannot be computed again; the trace's name, range and age stand in.
 */
final class NotesMigration {
  private static final Set<String> CHANGED_FORMATS = Set.of("Paraver", "Pajé", "Trace Event JSON");

  /** Copying a trace with its notes gives them modification times in either order. */
  private static final Duration COPY_TOLERANCE = Duration.ofMinutes(1);

  private NotesMigration() {}

  /** Whether {@code content} may be on {@code trace}, although its fingerprint differs. */
  static boolean fits(NotesFile content, Trace trace) {
    return content.fingerprintVersion() == 1
        && isFingerprintChanged(trace)
        && content.traceName().equals(trace.name())
        && content.notes().stream().allMatch(note -> note.scope().endTicks() <= trace.endTicks());
  }

  /**
   * Returns {@code note} on all ranks if it names one that {@code trace} lacks. Version 1 counted
   * devices, sensors and the threads of some producers as ranks.
   */
  static Note migrateRanks(Note note, Trace trace) {
    if (note.scope().ranks().last() < trace.ranks()) {
      return note;
    }
    Scope scope = Scope.whole(trace).during(note.scope().startTicks(), note.scope().endTicks());
    return new Note(
        note.text(),
        scope,
        note.about(),
        note.style(),
        note.view().map(view -> new View(scope, view.look(), view.pattern(), view.index())));
  }

  /** Whether {@code file} was written after the trace; if not, the run was recorded again. */
  static boolean isNewerThanTrace(Path file, Trace trace) {
    return file.toFile().lastModified() + COPY_TOLERANCE.toMillis()
        >= trace.path().toFile().lastModified();
  }

  /** Returns the first file in {@code directory} that was written after the trace and fits it. */
  static Optional<Path> find(Path directory, Trace trace) {
    if (!isFingerprintChanged(trace) || !Files.isDirectory(directory)) {
      return Optional.empty();
    }
    try (Stream<Path> files = Files.list(directory)) {
      return files
          .filter(file -> file.toString().endsWith(".json") && isNewerThanTrace(file, trace))
          .filter(file -> isReadableAndFits(file, trace))
          .min(Comparator.comparingLong(file -> file.toFile().lastModified()));
    } catch (IOException failure) {
      throw new WeftException(directory, failure);
    }
  }

  private static boolean isReadableAndFits(Path file, Trace trace) {
    try {
      return fits(NotesFile.read(file), trace);
    } catch (WeftException _) {
      // A damaged file is reported when its own run is opened.
      return false;
    }
  }

  /** An OTF2 trace has a count of records only if calling contexts add events to them. */
  private static boolean isFingerprintChanged(Trace trace) {
    return CHANGED_FORMATS.contains(trace.definitions().format())
        || trace.definitions().format().equals("OTF2") && trace.definitions().records() > 0
        || trace.definitions().locations().stream()
            .anyMatch(location -> location.type() == Location.Type.AUXILIARY);
  }
}
