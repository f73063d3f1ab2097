package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.weft.tests.support.Command;
import org.weft.tests.support.LibOtf2;
import org.weft.tests.support.Programs;

/** Bad input gets one message that names the file and the cause, and harms nothing. */
class BadInputTest {
  @TempDir Path folder;

  @Test
  void missingEmptyAndForeignFilesAreNamed() throws IOException {
    Command.weft("info", folder.resolve("gone")).refused(1, "gone", "no such file");
    Command.weft(folder.resolve("gone")).refused(1, "gone", "no such file");
    Command.weft("info", folder).refused(1, folder, "holds no trace");
    for (String name : List.of("a.otf2", "b.weft", "c.txt")) {
      Command.weft("info", Files.createFile(folder.resolve(name))).refused(1, name, "empty");
      Command.weft(
              "info", Files.writeString(folder.resolve(name), "Dear reader, this is a letter."))
          .refused(1, name, "not a");
    }
  }

  @Test
  void aCutRankIsNamedAndTheRestIsAnalysed() throws IOException {
    Path archive = LibOtf2.write(Programs.wavefront(2, 2, 20).record(), folder.resolve("run"));
    cut(archive.resolve("traces/2.evt"), 1000);
    Command info = Command.weft("info", archive);
    assertTrue(info.succeeded().contains("Sends with no receive"));
    assertTrue(info.err().matches("(?s).*2.evt: the file is cut short at byte 1000.*"), info.err());

    Path target = folder.resolve("run.weft");
    Command.weft("compress", archive, "-o", target).refused(1, "2.evt", "--salvage");
    assertFalse(Files.exists(target));
    Command.weft("compress", archive, "-o", target, "--salvage").succeeded();
    assertTrue(Command.ask("info", target).get("damaged").asBoolean());
  }

  @Test
  void cutDefinitionsAreNamed() throws IOException {
    Path archive = LibOtf2.write(Programs.wavefront(2, 1, 1).record(), folder.resolve("run"));
    cut(archive.resolve("traces.def"), 90);
    Command.weft("info", archive).refused(1, "traces.def", "cut short at byte 90");
  }

  @Test
  void wrongUsageHasItsOwnStatus() {
    Path trace = Programs.wavefront(2, 1, 1).record().save(folder);
    Command.weft("profile", trace, "--start", "5").refused(2, "with a unit");
    Command.weft("profile", trace, "--ranks", "4").refused(2, "last is 3");
    Command.weft("render", trace, "-o", folder.resolve("a.gif")).refused(2, ".svg");
  }

  @Test
  void aGraphReplacesOnlyAnEarlierGraph() throws IOException {
    Path trace = Programs.wavefront(2, 1, 1).record().save(folder);
    byte[] before = Files.readAllBytes(trace);
    Command.weft("graph", trace, "--dot", trace).refused(1, "is the input");
    assertArrayEquals(before, Files.readAllBytes(trace));
    Path dot = Files.writeString(folder.resolve("a.dot"), "digraph {}");
    Command.weft("graph", trace, "--dot", dot).succeeded();
    assertTrue(Files.readString(dot).contains("MPI_Send"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"text\" : {}, \"x\" :", "\"x\" :", "\"text\""})
  void damagedNotesAreRefusedAndTheOwnStay(String text) throws IOException {
    Path trace = Programs.unnoted().save(folder);
    Path sent = folder.resolve("sent.notes.json");
    Command.weft("note", trace, "Mine").succeeded();
    Command.weft("note", trace, "--save", sent).succeeded();
    Files.writeString(sent, Files.readString(sent).replace("\"text\" :", text));
    Command.weft("note", trace, "--import", sent).refused(1, sent, "not a notes file");
    assertEquals(List.of("Mine"), Command.ask("note", trace).findValuesAsString("text"));
  }

  @Test
  void negativeTimesAreNotExportedAsOtf2() throws IOException {
    Path trace =
        Files.writeString(
            folder.resolve("a.json"), "[{\"ph\":\"X\",\"name\":\"f\",\"ts\":-5,\"dur\":9}]");
    Path archive = folder.resolve("archive");
    Command.weft("export", trace, "--format", "otf2", "-o", archive).refused(1, "negative");
    assertFalse(Files.exists(archive));
  }

  @Test
  void outputThatIsCutShortIsAFailure() {
    Path trace = Programs.wavefront(2, 2, 20).record().save(folder);
    Command.weft("events", trace, "--csv").succeeded();
    Command.run("sh", "-c", "\"$0\" events \"$1\" --csv 1<\"$1\"", Command.WEFT, trace)
        .refused(1, "standard output");
  }

  @Test
  void withoutADisplayTheWorkbenchSaysSo() {
    Command.run("env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "GDK_BACKEND=x11", Command.WEFT)
        .refused(1, "needs a display");
  }

  @Test
  void aDamagedCacheIsMadeAgain() throws IOException {
    Path archive = LibOtf2.write(Programs.wavefront(2, 2, 20).record(), folder.resolve("run"));
    Path cache = folder.resolve("cache");
    Object[] patterns = {"env", "XDG_CACHE_HOME=" + cache, Command.WEFT, "patterns", archive};
    String before = Command.run(patterns).succeeded();
    try (Stream<Path> files = Files.walk(cache)) {
      for (Path file :
          files
              .filter(file -> Files.isRegularFile(file) && !file.toString().endsWith(".crc"))
              .toList()) {
        Files.write(file, new byte[(int) Files.size(file)]);
      }
    }
    assertEquals(before, Command.run(patterns).succeeded());
  }

  @Test
  void aSmallTraceLeavesTheCacheOfAHugeOneAndRemovesOlderOnes() throws IOException {
    Path traces = folder.resolve("cache/weft/traces");
    for (int age = 1; age <= 2; age++) {
      Path entry = Files.createDirectories(traces.resolve("huge" + age));
      Command.run("truncate", "-s", "9G", entry.resolve("messages")).succeeded();
      Command.run("touch", "-d", age + " days ago", entry).succeeded();
    }
    Command.run(
            "env",
            "XDG_CACHE_HOME=" + folder.resolve("cache"),
            Command.WEFT,
            "info",
            Programs.wavefront(2, 1, 1).record().save(folder))
        .succeeded();
    assertTrue(Files.exists(traces.resolve("huge1")));
    assertFalse(Files.exists(traces.resolve("huge2")));
  }

  private static void cut(Path file, int length) throws IOException {
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), length));
  }
}
