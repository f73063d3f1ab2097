package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.ObjectArrays;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.weft.analysis.RankSet;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.model.Progress;
import org.weft.render.notes.Note;
import org.weft.render.notes.Notes;
import org.weft.tests.support.Command;

/** Notes with a fingerprint of version 1 stay with a run whose importer now reads other events. */
class NotesMigrationTest {
  private static final String TRACE =
      """
      #Paraver (01/01/2026 at 10:00):1000000:1(8):1:2(1:1,1:1)
      1:1:1:1:1:0:400000:1
      1:2:1:2:1:0:100000:1
      1:1:1:1:1:500000:1000000:1
      1:2:1:2:1:900000:1000000:1
      """;

  /** The version 1 fingerprint of {@link #TRACE}, in which its gaps are no events. */
  private static final String FINGERPRINT = "ed4804b6a0310a3c6a7e7395bd921e2c";

  private static final String NOTES =
      """
      {"weft_notes": 1, "trace": "filtered", "fingerprint": "%s", "notes": [{"text": "Gap here",
        "style": "range", "start_ticks": 400000, "end_ticks": 500000, "ranks": "0", "about": ""}]}
      """
          .formatted(FINGERPRINT);

  @TempDir Path directory;
  private Path tracePath;

  @BeforeEach
  void writeTrace() throws IOException {
    tracePath = Files.writeString(directory.resolve("filtered.prv"), TRACE);
  }

  @Test
  void storedNotesShowWithWarningUntilTheFirstChange() throws IOException {
    Path notesDirectory = Files.createDirectories(directory.resolve("data/weft/notes"));
    Path original = Files.writeString(notesDirectory.resolve(FINGERPRINT + ".json"), NOTES);
    Command changing = runWeft("note", tracePath, "Second");
    assertTrue(changing.err().contains(original + ": an earlier Weft wrote these notes"));
    Command listing = runWeft("note", tracePath);
    assertTrue(listing.succeeded().matches("(?s).*Gap here.*Second.*"));
    assertFalse(listing.err().contains("earlier Weft"));
    assertEquals(NOTES, Files.readString(original));
  }

  @ParameterizedTest
  @CsvSource({
    "Gap here, Gap here, 0, true",
    "Gap here, Gap here, 24, false",
    "filtered, other, 0, false",
    "500000, 1000001, 0, false",
    "'\"notes\"', '\"fingerprint_version\": 2, \"notes\"', 0, false"
  })
  void notesBesideTheTraceMustFitIt(String text, String replacement, int ageHours, boolean fits)
      throws IOException {
    Path sidecar =
        Files.writeString(
            directory.resolve("filtered.notes.json"), NOTES.replace(text, replacement));
    Files.setLastModifiedTime(
        sidecar, FileTime.from(Instant.now().minus(Duration.ofHours(ageHours))));
    try (Trace trace = Trace.open(tracePath, Progress.NONE)) {
      assertEquals(
          fits ? List.of("Gap here") : List.of(),
          Notes.of(trace).read().stream().map(Note::text).toList());
    }
  }

  @Test
  void noteOnFormerRanksCoversAllRanks() throws IOException {
    Files.writeString(
        directory.resolve("filtered.notes.json"),
        NOTES.replace("\"ranks\": \"0\"", "\"ranks\": \"5-21\""));
    try (Trace trace = Trace.open(tracePath, Progress.NONE)) {
      assertEquals(
          List.of(new Scope(400_000, 500_000, RankSet.of(0, 1))),
          Notes.of(trace).read().stream().map(Note::scope).toList());
    }
  }

  @Test
  void saveReplacesAVersion1CopyOnceItsNotesAreImported() throws IOException {
    Path copy = Files.writeString(directory.resolve("copy.notes.json"), NOTES);
    assertTrue(runWeft("note", tracePath, "--save", copy).err().contains("never imported"));
    assertEquals(NOTES, Files.readString(copy));
    runWeft("note", tracePath, "Second", "--import", copy, "--save", copy).succeeded();
    assertTrue(Files.readString(copy).matches("(?s).*Gap here.*Second.*"));
  }

  private Command runWeft(Object... arguments) {
    ProcessBuilder builder = Command.builder(ObjectArrays.concat(Command.WEFT, arguments));
    builder.environment().put("XDG_DATA_HOME", directory.resolve("data").toString());
    return Command.run(builder);
  }
}
