package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.weft.flowgraph.Compressor.Mode;
import org.weft.model.AtomicFile;
import org.weft.model.Progress;
import org.weft.model.WeftException;
import org.weft.render.output.OutputGuard;
import org.weft.render.output.StoreOutput;
import org.weft.tests.support.Command;
import org.weft.tests.support.Imported;
import org.weft.tests.support.LibOtf2;
import org.weft.tests.support.Programs;
import org.weft.tests.support.Recording;
import org.weft.tests.support.Run;

/** Which existing files an output may replace. */
class OverwriteTest {
  @TempDir Path directory;

  /** Returns a guard that behaves as a command without {@code --force}. */
  static OutputGuard createRefusingGuard(Path... inputs) {
    return new OutputGuard(
        List.of(inputs),
        (file, reason) -> {
          throw new WeftException(file, reason);
        });
  }

  /**
   * Checks that {@code action} fails with {@code expectedText} and leaves {@code file} as it is.
   */
  static void assertRefused(Path file, String expectedText, Executable action) throws IOException {
    byte[] expected = Files.readAllBytes(file);
    String message = assertThrows(WeftException.class, action).getMessage();
    assertTrue(message.contains(expectedText), message);
    assertArrayEquals(expected, Files.readAllBytes(file));
  }

  @ParameterizedTest
  @CsvSource({
    "compress TRACE -o, a.weft",
    "export TRACE --format csv -o, a.csv",
    "note TRACE --save, a.notes.json",
    "render TRACE -o, a.svg",
    "report TRACE -o, a.html",
    "compare TRACE TRACE -o, a.svg",
    "graph TRACE --dot, a.dot"
  })
  void protectedFileBehindALinkNeedsForceAndKeepsItsMode(String commandLine, String name)
      throws IOException {
    Path trace = Programs.wavefront(2, 1, 1).record().save(directory);
    Path file = Files.createFile(directory.resolve("protected"));
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r--r-----"));
    Path link = Files.createSymbolicLink(directory.resolve(name), file.getFileName());
    List<Object> arguments = new ArrayList<>(Splitter.on(' ').splitToList(commandLine));
    arguments.replaceAll(argument -> argument.equals("TRACE") ? trace : argument);
    arguments.add(link);
    Command.weft(arguments.toArray()).refused(1, link, "write-protected", "--force");
    assertEquals(0, Files.size(file));

    arguments.add("--force");
    Command.weft(arguments.toArray()).succeeded();
    assertNotEquals(0, Files.size(file));
    assertTrue(Files.isSymbolicLink(link));
    assertEquals("r--r-----", PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
  }

  @Test
  void storeReplacesOnlyAFileWhoseEventsItKeeps() throws IOException {
    Path file = directory.resolve("only.weft");
    Recording run = recordRun("solve", 3, 8);
    writeStore(run, file, Mode.ORDER_ONLY);
    assertRefused(
        file, "another run", () -> writeStore(recordRun("solve", 4, 8), file, Mode.ORDER_ONLY));
    writeStore(run, file, Mode.LOSSLESS);
    writeStore(run, file, Mode.LOSSLESS);
    assertRefused(file, "order-only", () -> writeStore(run, file, Mode.ORDER_ONLY));
    // These have the fingerprint of the existing file.
    for (Recording other : List.of(recordRun("setup", 3, 8), recordRun("solve", 3, 16))) {
      assertRefused(file, "another run", () -> writeStore(other, file, Mode.LOSSLESS));
    }
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 40));
    assertRefused(file, "cannot be read", () -> writeStore(run, file, Mode.LOSSLESS));
  }

  @Test
  void storeReplacesTheSameEventsWithOtherRegionIds() throws IOException {
    String setup = "{\"ph\":\"X\",\"name\":\"setup\",\"pid\":0,\"tid\":0,\"ts\":1,\"dur\":2}";
    String solve = "{\"ph\":\"X\",\"name\":\"solve\",\"pid\":0,\"tid\":0,\"ts\":5,\"dur\":2}";
    Path file = directory.resolve("run.weft");
    List<String> firstRegionNames = new ArrayList<>();
    for (String events : List.of(setup + "," + solve, solve + "," + setup)) {
      Path json = Files.writeString(directory.resolve("run.json"), "[" + events + "]");
      Recording run = Imported.open(json).recording();
      firstRegionNames.add(run.definitions().region(0).name());
      writeStore(run, file, Mode.LOSSLESS);
    }
    assertEquals(List.of("setup", "solve"), firstRegionNames);
  }

  @Test
  void salvagedRunDoesNotReplaceTheCompleteOne() throws IOException {
    Path archive = LibOtf2.write(Programs.wavefront(2, 2, 20).record(), directory.resolve("run"));
    Path file = directory.resolve("run.weft");
    Command.weft("compress", archive, "-o", file).succeeded();
    byte[] expected = Files.readAllBytes(file);
    Path events = archive.resolve("traces/1.evt");
    Files.write(events, Arrays.copyOf(Files.readAllBytes(events), 200));
    Command result = Command.weft("compress", archive, "--salvage", "-o", file);
    assertEquals(1, result.status());
    assertTrue(result.err().contains("damaged input has lost"), result.err());
    assertArrayEquals(expected, Files.readAllBytes(file));
  }

  @Test
  void inputsDirectoriesAndPipesAreRefusedEvenWithForce() throws IOException {
    Path archive = LibOtf2.write(Programs.wavefront(2, 1, 1).record(), directory.resolve("run"));
    OutputGuard forced = new OutputGuard(List.of(archive), (_, _) -> {});
    Path link =
        Files.createSymbolicLink(directory.resolve("a.svg"), archive.resolve("traces/0.evt"));
    assertRefused(link, "is the input", () -> forced.check(link));
    assertThrows(WeftException.class, () -> forced.check(archive));
    Path pipe = directory.resolve("pipe");
    Command.run("mkfifo", pipe).succeeded();
    assertThrows(WeftException.class, () -> AtomicFile.write(pipe, Files::createFile));
    assertFalse(Files.isRegularFile(pipe));
  }

  @Test
  void pictureReplacesAPictureButNoRunOrNotes() throws IOException {
    Path picture = directory.resolve("a.svg");
    createRefusingGuard().check(Files.writeString(picture, "<svg/>"));
    Files.writeString(picture, "{ \"weft_notes\": 1 }");
    assertRefused(picture, "notes file", () -> createRefusingGuard().check(picture));
    recordRun("solve", 1, 8).compress(picture, Mode.LOSSLESS);
    assertRefused(picture, ".weft file", () -> createRefusingGuard().check(picture));
  }

  @Test
  void danglingLinkIsFollowed() throws IOException {
    Path link = Files.createSymbolicLink(directory.resolve("link"), Path.of("new"));
    AtomicFile.write(link, draft -> Files.writeString(draft, "content"));
    assertEquals("content", Files.readString(directory.resolve("new")));
  }

  private static Recording recordRun(String region, int milliseconds, long messageBytes) {
    Run run = new Run(2).costs(0, 0).each(rank -> rank.work(region, milliseconds * Run.MS));
    run.rank(0).send(1, 0, messageBytes);
    run.rank(1).receive(0, 0, messageBytes);
    return run.record();
  }

  private static void writeStore(Recording run, Path file, Mode mode) {
    new StoreOutput(file, mode, createRefusingGuard()).write(run, _ -> {}, Progress.NONE);
  }
}
