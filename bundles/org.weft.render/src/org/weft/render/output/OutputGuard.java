package org.weft.render.output;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.weft.analysis.Sources;
import org.weft.flowgraph.Store;
import org.weft.model.Permissions;
import org.weft.model.WeftException;

/**
 * Checks an output path before it is written. An input, a directory or a device is never replaced;
 * a write-protected file, or one whose data would be lost, only with the user's confirmation.
 */
public final class OutputGuard {
  /** The user's decision: {@code --force} on the command line, a dialog in the workbench. */
  public interface Confirmation {
    /** Returns if {@code file} may be replaced despite {@code reason}, and throws otherwise. */
    void require(Path file, String reason);
  }

  /** Inspects an existing file that is not empty. */
  public interface LossFinder {
    /** Returns why replacing {@code file} would lose data, as a clause that starts with "it". */
    Optional<String> findLoss(Path file) throws IOException;
  }

  private record Question(Path file, String reason) {}

  private static final int HEAD_BYTES = 4096;
  private static final Pattern NOTES_HEAD = Pattern.compile("(?s)\\s*\\{.*\"weft_notes\"");

  private final List<Path> inputs;
  private final Confirmation confirmation;
  private final Set<Question> asked = new HashSet<>();

  /** Each of {@code inputs} is a trace's path as the user gave it, or a single file. */
  public OutputGuard(List<Path> inputs, Confirmation confirmation) {
    this.inputs = inputs;
    this.confirmation = confirmation;
  }

  /** Checks the path of a picture, report or table, which must not displace a run or its notes. */
  public void check(Path output) {
    check(
        output,
        file ->
            Store.isStore(file)
                ? Optional.of("it is a .weft file")
                : Optional.of("it is a notes file").filter(_ -> isNotesFile(file)));
  }

  /** Checks a path whose content {@code finder} judges. No question is asked twice. */
  public void check(Path output, LossFinder finder) {
    if (!Files.exists(output)) {
      return;
    }
    if (!Files.isRegularFile(output)) {
      throw new WeftException(
          output,
          "it exists and is not a regular file, so it is not replaced; choose another name");
    }
    try {
      if (isInput(output)) {
        throw new WeftException(output, "it is the input, or a part of it; choose another name");
      }
      if (!Files.isReadable(output)) {
        confirm(output, "it cannot be read");
      } else if (Files.size(output) > 0) {
        finder.findLoss(output).ifPresent(reason -> confirm(output, reason));
      }
    } catch (IOException failure) {
      throw new WeftException(output, failure);
    }
    if (Permissions.isWriteProtected(output)) {
      confirm(output, "it is write-protected");
    }
  }

  /** Returns the first bytes of {@code file}, one character per byte. */
  public static String readHead(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(HEAD_BYTES), StandardCharsets.ISO_8859_1);
    } catch (IOException failure) {
      throw new WeftException(file, failure);
    }
  }

  /** Whether {@code file} starts as a notes file does. */
  public static boolean isNotesFile(Path file) {
    return NOTES_HEAD.matcher(readHead(file)).lookingAt();
  }

  private void confirm(Path file, String reason) {
    Question question = new Question(file, reason);
    if (!asked.contains(question)) {
      confirmation.require(file, reason);
      asked.add(question);
    }
  }

  private boolean isInput(Path output) throws IOException {
    for (Path input : inputs) {
      for (Path file : listFiles(input)) {
        if (Files.exists(file) && Files.isSameFile(file, output)) {
          return true;
        }
      }
    }
    return false;
  }

  private static List<Path> listFiles(Path input) {
    try {
      return Store.isStore(input) ? List.of(input) : Sources.find(input).files();
    } catch (WeftException _) {
      // It is no trace, or it was moved after it was opened.
      return List.of(input);
    }
  }
}
