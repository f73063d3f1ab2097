package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.weft.analysis.Trace;
import org.weft.flowgraph.Compressor;
import org.weft.model.Progress;
import org.weft.tests.support.Command;
import org.weft.tests.support.Imported;
import org.weft.tests.support.Programs;
import org.weft.tests.support.Samples;
import org.weft.tests.support.Texts;

/** A trace is found by its content, whatever its name, compression or container. */
class FileDetectionTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"prv", "trace", "json", "proj", "otf2", "weft"})
  void everyCompressionOfEveryFileOpens(String format) throws IOException {
    Imported expected = Imported.open(Samples.write(format, directory.resolve("plain")));
    for (String compressor : List.of("gzip", "xz", "bzip2", "zstd")) {
      Path main = Samples.write(format, directory.resolve(compressor));
      run("find $1 -type f | while read f; do $1 -q \"$f\"; rm -f \"$f\"; done", compressor);
      assertSameTrace(expected, main.getParent());
      for (Path file : listFiles(main.getParent())) {
        assertSameTrace(expected, file);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"prv", "trace", "json", "proj", "otf2", "weft"})
  void extensionAndLetterCaseDoNotMatter(String format) throws IOException {
    Path main = Samples.write(format, directory.resolve("run"));
    Imported expected = Imported.open(main);
    String stem = main.toString().replaceFirst("\\.\\w+$", "");
    for (String extension : List.of(".txt", ".json", ".prv", ".proj", ".weft", ".zip", ".zip.gz")) {
      main = Files.move(main, Path.of(stem + extension));
      assertSameTrace(expected, main);
    }
    Files.move(main, Path.of(stem + "." + format));
    for (Path file : listFiles(main.getParent())) {
      String name = file.getFileName().toString();
      int dot = name.lastIndexOf('.');
      String upper = name.substring(0, dot) + name.substring(dot).toUpperCase(Locale.ROOT);
      Files.move(file, file.resolveSibling(upper));
    }
    assertSameTrace(expected, Path.of(stem + "." + format.toUpperCase(Locale.ROOT)));
    assertSameTrace(expected, main.getParent());
  }

  @ParameterizedTest
  @ValueSource(strings = {"prv", "trace", "json", "proj", "otf2", "weft"})
  void archiveOpensUnderAnyName(String format) throws IOException {
    Imported expected = Imported.open(Samples.write(format, directory.resolve("run")));
    run(
        "tar cf a run; tar czf b.TGZ run; tar cJf c.txz run; tar cjf d.dat run;"
            + " tar --zstd -cf e.tar.zst run; zip -qr f.ZIP run; zip -q g.zip b.TGZ; xz -k f.ZIP");
    for (String name :
        List.of("a", "b.TGZ", "c.txz", "d.dat", "e.tar.zst", "f.ZIP", "g.zip", "f.ZIP.xz")) {
      assertSameTrace(expected, directory.resolve(name));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"prv", "proj", "otf2"})
  void symbolicLinkFindsCompanionsBesideItselfOrItsTarget(String format) throws IOException {
    Path main = Samples.write(format, directory.resolve("run"));
    Imported expected = Imported.open(main);
    Path links = Files.createDirectory(directory.resolve("links"));
    assertSameTrace(expected, Files.createSymbolicLink(links.resolve("latest"), main));
    assertSameTrace(expected, links);
    List<Path> files = listFiles(main.getParent());
    for (int i = 0; i < files.size(); i++) {
      Files.createSymbolicLink(
          files.get(i), Files.move(files.get(i), directory.resolve("blob" + i)));
    }
    assertSameTrace(expected, main);
  }

  @Test
  void directoryWithTwoFormatsIsRefusedButCopiesAndLinksAreNoSecondTrace() throws IOException {
    Imported expected = Imported.open(Samples.write("trace", directory.resolve("run")));
    run("cd run; xz -k run.trace; ln -s run.trace latest; cp run.trace run.trace.bak");
    assertSameTrace(expected, directory.resolve("run"));
    Samples.write("prv", directory.resolve("run"));
    run("tar cf both.tar run");
    for (String name : List.of("run", "both.tar")) {
      String message = Imported.getRefusal(directory.resolve(name));
      assertTrue(message.contains("run.trace") && message.contains("run.filter3.prv"), message);
    }
  }

  @Test
  void weftFileIsASecondTraceOnlyIfMadeFromAnotherFormat() throws IOException {
    Path runDirectory = directory.resolve("run");
    Imported expected = Imported.open(Samples.write("prv", runDirectory));
    expected.recording().compress(runDirectory.resolve("copy.weft"), Compressor.Mode.LOSSLESS);
    assertSameTrace(expected, runDirectory);
    Programs.wavefront(2, 1, 1)
        .record()
        .compress(runDirectory.resolve("copy.weft"), Compressor.Mode.LOSSLESS);
    assertTrue(Imported.getRefusal(runDirectory).contains("copy.weft"));
  }

  @Test
  void directoryOpensBesideSeveralCopiesAndADamagedOne() throws IOException {
    Path runDirectory = directory.resolve("run");
    Imported expected = Imported.open(Samples.write("prv", runDirectory));
    expected.recording().compress(runDirectory.resolve("full.weft"), Compressor.Mode.LOSSLESS);
    expected.recording().compress(runDirectory.resolve("order.weft"), Compressor.Mode.ORDER_ONLY);
    Files.writeString(runDirectory.resolve("cut.weft"), "WEFT\r\n");
    assertSameTrace(expected, runDirectory);
  }

  @Test
  void archiveOpensWithACopyInAnotherDirectory() throws IOException {
    Imported expected = Imported.open(Samples.write("prv", directory.resolve("run")));
    expected.recording().compress(directory.resolve("run.weft"), Compressor.Mode.LOSSLESS);
    Path archive = directory.resolve("both.tgz");
    Command.run("tar", "czf", archive, "-C", directory, "run", "run.weft").succeeded();
    assertSameTrace(expected, archive);
  }

  @Test
  void orderOnlyFileInAnArchiveHasNoTimes() {
    Programs.wavefront(2, 1, 1)
        .record()
        .compress(directory.resolve("run.weft"), Compressor.Mode.ORDER_ONLY);
    run("tar czf run.tgz run.weft");
    try (Trace trace = Trace.open(directory.resolve("run.tgz"), Progress.NONE)) {
      assertFalse(trace.store().timed());
    }
    Command.weft("compress", directory.resolve("run.tgz"), "-o", directory.resolve("timed.weft"))
        .refused(1, "order");
  }

  @Test
  void pajeOpensAfterLongComments() throws IOException {
    Files.writeString(directory.resolve("run.out"), "# option\n".repeat(3000) + Texts.PAJE);
    assertEquals(2, Imported.open(directory).getLocations().size());
  }

  @ParameterizedTest
  @CsvSource({
    "NVIDIA Tegra Profiler Report 2025, an Nsight Systems report",
    "SQLite format 3~CREATE TABLE StringIds, an SQLite export of Nsight Systems",
    "SQLite format 3~CREATE TABLE other, an SQLite database"
  })
  void unsupportedFormatIsNamed(String content, String expected) throws IOException {
    Path file = Files.createDirectory(directory.resolve("run")).resolve("report");
    Files.writeString(file, content.replace('~', '\0'), StandardCharsets.ISO_8859_1);
    run("tar czf run.tgz run");
    for (Path path : List.of(file, file.getParent(), directory.resolve("run.tgz"))) {
      assertTrue(Imported.getRefusal(path).contains(expected), Imported.getRefusal(path));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"run.TAR.ZST", "run.txz", "run.prv.bz2", "run.weft.xz", "run/TRACES.OTF2"})
  void traceNameHasNoExtensions(String path) {
    assertEquals("run", Trace.name(directory.resolve(path)));
  }

  private static void assertSameTrace(Imported expected, Path path) {
    Imported actual = Imported.open(path);
    assertEquals(expected.recording().named(), actual.recording().named(), path.toString());
    assertEquals("", actual.getDamage(), path.toString());
  }

  private static List<Path> listFiles(Path root) throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      return paths.filter(Files::isRegularFile).toList();
    }
  }

  private void run(String script) {
    run(script, "");
  }

  private void run(String script, String argument) {
    Command.run(Command.builder("sh", "-ec", script, "sh", argument).directory(directory.toFile()))
        .succeeded();
  }
}
