package org.weft.render.notes;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.weft.analysis.Trace;
import org.weft.analysis.UserFolder;
import org.weft.model.WeftException;

/**
 * The hashes of the notes that the user once had on a run. They tell an outdated copy of the user's
 * notes, which may be replaced, from notes that were never imported.
 */
record NoteHistory(Trace trace) {
  void addAll(List<Note> notes) {
    if (notes.isEmpty()) {
      return;
    }
    Path file = UserFolder.DATA.create(Notes.DIRECTORY).resolve(getFileName());
    try {
      Files.write(
          file,
          notes.stream().map(NoteHistory::computeHash).toList(),
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
    } catch (IOException failure) {
      throw new WeftException(file, failure);
    }
  }

  /** Returns how many of {@code notes} were never added. */
  long countUnknown(List<Note> notes) throws IOException {
    if (notes.isEmpty()) {
      return 0;
    }
    Path file = UserFolder.DATA.path().resolve(Notes.DIRECTORY).resolve(getFileName());
    List<String> hashes =
        Files.exists(file) ? Files.readAllLines(file, StandardCharsets.ISO_8859_1) : List.of();
    return notes.stream().filter(note -> !hashes.contains(computeHash(note))).count();
  }

  private String getFileName() {
    return trace.fingerprint() + ".history";
  }

  private static String computeHash(Note note) {
    return Hashing.sha256().hashUnencodedChars(NoteFormat.write(note).toString()).toString();
  }
}
