package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.weft.tests.OverwriteTest.assertRefused;
import static org.weft.tests.OverwriteTest.createRefusingGuard;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.model.WeftException;
import org.weft.render.notes.Note;
import org.weft.render.notes.Notes;
import org.weft.tests.support.Command;
import org.weft.tests.support.Desktop;
import org.weft.tests.support.Programs;

/** Notes files that must not be lost, and those that must not block a command. */
class NotesSafetyTest {
  private static final String OTHER_RUN =
      "{\"weft_notes\": 1, \"trace\": \"earlier\", \"fingerprint\": \"0\", \"notes\": []}";

  @TempDir Path directory;
  private Trace trace;
  private Notes notes;
  private Path sidecar;

  @BeforeEach
  void openTrace() {
    trace = Programs.unnoted().open(directory);
    notes = Notes.of(trace);
    sidecar = directory.resolve(trace.name() + Notes.SUFFIX);
  }

  @AfterEach
  void closeTrace() {
    trace.close();
  }

  @Test
  void copyReplacesAnOutdatedCopyButNotNotesThatWereNeverImported() throws IOException {
    addNote("Removed later");
    saveCopy();
    notes.edit(List::clear, createRefusingGuard());
    addNote("Mine");
    saveCopy();
    assertEquals(notes.read(), Notes.sent(sidecar, trace));

    Files.writeString(sidecar, Files.readString(sidecar).replace("Mine", "A colleague's"));
    assertRefused(sidecar, "1 note that you never imported", this::saveCopy);
    notes.edit(list -> Notes.merge(list, Notes.sent(sidecar, trace)), createRefusingGuard());
    saveCopy();
    assertEquals(2, Notes.sent(sidecar, trace).size());
  }

  @Test
  void forceImportsNotesOfAnotherFingerprint() throws IOException {
    Files.writeString(
        sidecar,
        OTHER_RUN.replace(
            "[]", "[{\"text\": \"Old\", \"start_ticks\": 0, \"end_ticks\": 1, \"ranks\": \"0\"}]"));
    Command refused = Command.weft("note", trace.path(), "--import", sidecar);
    assertEquals(1, refused.status());
    assertEquals(List.of(), notes.read());
    Command.weft("note", trace.path(), "--import", sidecar, "--force").succeeded();
    assertEquals("Old", notes.read().getFirst().text());
  }

  @Test
  void writeProtectedNotesAreNotEdited() throws IOException {
    addNote("First");
    Files.setPosixFilePermissions(notes.file(), PosixFilePermissions.fromString("r--------"));
    assertRefused(notes.file(), "write-protected", () -> addNote("Second"));
  }

  @Test
  void notesOfAnotherRunWarnAndAreKept() throws IOException {
    Files.writeString(sidecar, OTHER_RUN);
    Command render = Command.weft("render", trace.path(), "-o", directory.resolve("a.svg"));
    render.succeeded();
    assertTrue(render.err().contains("warning: " + sidecar), render.err());
    assertEquals(1, Command.weft("note", trace.path(), "Refused", "--save", sidecar).status());
    assertEquals(List.of(), notes.read());
    addNote("Mine");
    assertRefused(sidecar, "another run, earlier", this::saveCopy);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "text" : "Mine" | "text" : {}              | "text" must be text
          "text" :        | "x" :                    | "text" is missing
          "start_ticks" : | "start_ticks" : 1e99, "x": | "start_ticks" must be a 64-bit integer
          "notes" : [     | "notes" : [ 7,           | a note must be an object
          "notes" : [     | "notes" : [ [            | invalid JSON in line 14
          "weft_notes" :  | "weft_notes" : [], "x":  | it has no "weft_notes" number
          """)
  void damagedNotesNameTheFaultAndDoNotBlock(String original, String damaged, String expected)
      throws IOException {
    Note note = new Note("Mine", Scope.whole(trace), "", Note.Style.RANGE, Optional.empty());
    notes.saveCopy(List.of(note), sidecar, createRefusingGuard());
    Files.writeString(sidecar, Files.readString(sidecar).replace(original, damaged));
    assertEquals(
        sidecar + ": not a notes file: " + expected,
        assertThrows(WeftException.class, () -> Notes.sent(sidecar, trace)).getMessage());
    assertEquals(List.of(), notes.read());
    assertTrue(notes.findWarning().orElseThrow().contains(expected));
    assertRefused(sidecar, "cannot be read", this::saveCopy);
  }

  @Test
  void workbenchAsksBeforeItReplacesNotesOfAnotherRun() throws IOException {
    Files.writeString(sidecar, OTHER_RUN);
    Path sent = directory.resolve("sent.weft");
    Path sentNotes = Files.writeString(directory.resolve("sent" + Notes.SUFFIX), OTHER_RUN);
    try (Desktop desktop = new Desktop(directory, trace.path())) {
      desktop.awaitWindow(Desktop.MAIN);
      for (String key : List.of("Return", "alt+r")) {
        assertEquals(OTHER_RUN, Files.readString(sentNotes));
        assertTrue(Files.notExists(sent));
        desktop.press("ctrl+s");
        desktop.answer("Save Trace.*", sent);
        desktop.awaitWindow("Replace File");
        desktop.screenshot("replace-file");
        desktop.press(key);
        desktop.awaitWindow(Desktop.MAIN);
      }
      desktop.await("the notes", () -> sentNotes.toFile().length() > OTHER_RUN.length());
    }
    assertEquals("As it was sent", Notes.sent(sentNotes, trace).getLast().text());
  }

  private void addNote(String text) {
    Note note = new Note(text, Scope.whole(trace), "", Note.Style.RANGE, Optional.empty());
    notes.edit(list -> list.add(note), createRefusingGuard());
  }

  private void saveCopy() {
    notes.saveCopy(notes.read(), sidecar, createRefusingGuard());
  }
}
