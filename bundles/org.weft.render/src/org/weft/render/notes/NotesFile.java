package org.weft.render.notes;

import com.google.common.base.Preconditions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.weft.analysis.Trace;
import org.weft.model.AtomicFile;
import org.weft.model.WeftException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.node.ObjectNode;

/** The content of a notes file: the run's name and fingerprint, and its notes. */
record NotesFile(String traceName, String fingerprint, int fingerprintVersion, List<Note> notes) {
  /**
   * Changes when an importer reads other events from the same files; see {@link NotesMigration}.
   */
  static final int FINGERPRINT_VERSION = 2;

  private static final int VERSION = 1;

  static NotesFile read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      JsonNode root = new ObjectMapper().readTree(in);
      Preconditions.checkArgument(
          root.path("weft_notes").isInt(), "it has no \"weft_notes\" number");
      int version = root.path("weft_notes").asInt();
      if (version != VERSION) {
        throw new WeftException(
            file, "its format version is " + version + ", and this Weft reads version " + VERSION);
      }
      Preconditions.checkArgument(root.path("notes").isArray(), "\"notes\" must be a list");
      return new NotesFile(
          root.path("trace").asString(""),
          NoteFormat.getText(root, "fingerprint"),
          root.path("fingerprint_version").asInt(1),
          root.path("notes").valueStream().map(NoteFormat::read).toList());
    } catch (JacksonIOException failure) {
      throw new WeftException(file, failure.getCause());
    } catch (JacksonException failure) {
      TokenStreamLocation location = failure.getLocation();
      throw new WeftException(
          file,
          "not a notes file: invalid JSON"
              + (location != null && location.getLineNr() > 0
                  ? " in line " + location.getLineNr()
                  : ""));
    } catch (IllegalArgumentException failure) {
      throw new WeftException(file, "not a notes file: " + failure.getMessage());
    } catch (IOException failure) {
      throw new WeftException(file, failure);
    }
  }

  boolean belongsTo(Trace trace) {
    return fingerprint.equals(trace.fingerprint());
  }

  void write(Path file) {
    ObjectMapper json = new ObjectMapper();
    ObjectNode root =
        json.createObjectNode()
            .put("weft_notes", VERSION)
            .put("trace", traceName)
            .put("fingerprint", fingerprint)
            .put("fingerprint_version", fingerprintVersion);
    root.putArray("notes").addAll(notes.stream().map(NoteFormat::write).toList());
    AtomicFile.writeDurably(
        file,
        draft -> Files.write(draft, json.writerWithDefaultPrettyPrinter().writeValueAsBytes(root)));
  }
}
