package org.weft.render.notes;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.weft.analysis.Trace;
import org.weft.analysis.UserFolder;
import org.weft.model.Units;
import org.weft.model.WeftException;
import org.weft.render.output.OutputGuard;

/**
 * The user's own notes on a trace. They follow the run, so moving or compressing it keeps them.
 * Each change is read, applied and written under a lock, so that two windows lose nothing; a file
 * that cannot be read is never overwritten.
 */
public record Notes(Trace trace) {
  /** How the name of a file of notes that is sent along ends. */
  public static final String SUFFIX = ".notes.json";

  static final String DIRECTORY = "notes";

  public static Notes of(Trace trace) {
    return new Notes(trace);
  }

  /** The user's own file, which may not exist yet. */
  public Path file() {
    return UserFolder.DATA.path().resolve(DIRECTORY).resolve(trace.fingerprint() + ".json");
  }

  /**
   * Returns the user's own file. Until there is one, returns one that was stored under an earlier
   * fingerprint, or else a usable one beside the trace.
   */
  public Optional<Path> findSource() {
    return UserFolder.DATA
        .findPath()
        .flatMap(data ->
            Files.exists(file())
                ? Optional.of(file())
                : NotesMigration.find(data.resolve(DIRECTORY), trace))
        .or(() -> findSidecar().filter(_ -> findSidecarFault().isEmpty()));
  }

  /** Returns why the file beside the trace is ignored, or that the notes may be another run's. */
  public Optional<String> findWarning() {
    return findSidecarFault()
        .or(() ->
            findSource()
                .filter(
                    source -> !source.equals(file()) && !NotesFile.read(source).belongsTo(trace))
                .map(source ->
                    source
                        + ": an earlier Weft wrote these notes, which are matched to this run by its name."
                        + " Changing a note confirms that"));
  }

  private Optional<String> findSidecarFault() {
    try {
      findSidecar()
          .ifPresent(sidecar ->
              readChecked(sidecar, trace, NotesMigration.isNewerThanTrace(sidecar, trace)));
      return Optional.empty();
    } catch (WeftException failure) {
      return Optional.of(failure.getMessage() + ". The file is ignored");
    }
  }

  /** The notes in the order in which they were written; none if there is no file. */
  public List<Note> read() {
    return findSource().map(source -> sent(source, trace)).orElse(List.of());
  }

  /** The notes of any file, which must be on this run. */
  public static List<Note> sent(Path file, Trace trace) {
    return readChecked(file, trace, true);
  }

  private static List<Note> readChecked(Path file, Trace trace, boolean mayMigrate) {
    NotesFile content = NotesFile.read(file);
    if (!content.belongsTo(trace) && !(mayMigrate && NotesMigration.fits(content, trace))) {
      throw new WeftException(file, "these notes are on another run, " + content.traceName());
    }
    return content.belongsTo(trace)
        ? content.notes()
        : content.notes().stream().map(note -> NotesMigration.migrateRanks(note, trace)).toList();
  }

  /** The notes of any file, whatever their run; a corrected importer can change a fingerprint. */
  public static List<Note> readAnyRun(Path file) {
    return NotesFile.read(file).notes();
  }

  public static void merge(List<Note> notes, List<Note> imported) {
    notes.addAll(subtract(imported, notes));
  }

  /** Changes the list, saves it, and returns it. */
  public List<Note> edit(Consumer<List<Note>> change, OutputGuard guard) {
    guard.check(file(), _ -> Optional.empty());
    Path lockFile = UserFolder.DATA.create(DIRECTORY).resolve(".lock");
    synchronized (Notes.class) {
      try (FileChannel lock =
              FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
          FileLock _ = lock.lock()) {
        List<Note> before = read();
        List<Note> notes = new ArrayList<>(before);
        change.accept(notes);
        new NoteHistory(trace).addAll(subtract(before, notes));
        write(notes, file());
        return List.copyOf(notes);
      } catch (IOException failure) {
        throw new WeftException(lockFile, failure);
      }
    }
  }

  /**
   * Checks that a copy of {@code notes} at {@code target} loses nothing that the user never had.
   */
  public void checkCopy(List<Note> notes, Path target, OutputGuard guard) {
    guard.check(target, existing -> findLoss(existing, notes));
  }

  /** Writes a copy of {@code notes} to send along, after {@link #checkCopy}. */
  public void saveCopy(List<Note> notes, Path target, OutputGuard guard) {
    checkCopy(notes, target, guard);
    new NoteHistory(trace).addAll(subtract(notes, read()));
    write(notes, target);
  }

  private Optional<String> findLoss(Path existing, List<Note> notes) throws IOException {
    if (!OutputGuard.isNotesFile(existing)) {
      return Optional.of("it exists and is not a notes file");
    }
    NotesFile content;
    try {
      content = NotesFile.read(existing);
    } catch (WeftException _) {
      return Optional.of("it is a notes file that cannot be read");
    }
    if (!content.belongsTo(trace) && !NotesMigration.fits(content, trace)) {
      return Optional.of("it holds notes on another run, " + content.traceName());
    }
    long unknownCount =
        new NoteHistory(trace)
            .countUnknown(subtract(subtract(sent(existing, trace), notes), read()));
    return unknownCount == 0
        ? Optional.empty()
        : Optional.of("it holds " + Units.count(unknownCount, "note") + " that you never imported");
  }

  private Optional<Path> findSidecar() {
    return Optional.of(
            trace.path().toAbsolutePath().normalize().resolveSibling(trace.name() + SUFFIX))
        .filter(Files::isRegularFile);
  }

  private void write(List<Note> notes, Path target) {
    new NotesFile(trace.name(), trace.fingerprint(), NotesFile.FINGERPRINT_VERSION, notes)
        .write(target);
  }

  private static List<Note> subtract(List<Note> notes, List<Note> excluded) {
    return notes.stream().filter(note -> !excluded.contains(note)).toList();
  }
}
