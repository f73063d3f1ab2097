package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.weft.model.WeftException;
import org.weft.tests.support.Command;
import org.weft.tests.support.Imported;
import org.weft.tests.support.Samples;

/**
 * Damage to a compressed file or an archive is never silent, and no message has a library's words.
 * {@code -Dmutations} sets the count of damaged copies.
 */
class DamagedContainerTest {
  private static final int MUTATION_COUNT = Integer.getInteger("mutations", 16);
  private static final Pattern LIBRARY_TEXT =
      Pattern.compile(
          "Exception|\\bnull\\b|java[.x]|jdk\\.|org\\.|JAXP|Feature|ALLOW_|Stream|http:|`|\\.weft-");

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "trace, gzip <run/run.trace",
    "prv,   gzip <run/run.filter3.prv",
    "json,  xz <run/run.json",
    "json,  bzip2 <run/run.json",
    "trace, zstd <run/run.trace",
    "weft,  gzip -c run/*.weft",
    "otf2,  tar cz run",
    "proj,  tar cJ run",
    "prv,   tar c --zstd run",
    "json,  zip -q - run/*",
    "json,  zip -q0 z.zip run/*; cat z.zip"
  })
  void flippedBitOrTruncationIsReportedUnlessItChangesNothing(String format, String script)
      throws IOException {
    Samples.write(format, directory.resolve("run"));
    Path file = pack(script);
    byte[] intact = Files.readAllBytes(file);
    List<Object> expected = Imported.open(file).recording().named();
    Random random = new Random(1);
    for (int i = 0; i < MUTATION_COUNT; i++) {
      int index = random.nextInt(intact.length);
      byte[] bytes = Arrays.copyOf(intact, i % 2 == 0 ? intact.length : index);
      if (i % 2 == 0) {
        bytes[index] ^= (byte) (1 << random.nextInt(8));
      }
      if (readMessages(Files.write(file, bytes)).isEmpty()) {
        assertEquals(expected, Imported.open(file).recording().named(), "mutation " + i);
        assertEquals(intact.length, bytes.length, "truncation is silent");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"prv", "trace", "json", "proj", "otf2"})
  void damagedFileOrTarHasNoLibraryMessage(String format) throws IOException {
    Path main = Samples.write(format, directory.resolve("run"));
    int reportedCount = 0;
    for (Path file : List.of(pack("tar c -b1 run"), main)) {
      byte[] intact = Files.readAllBytes(file);
      Random random = new Random(2);
      for (int i = 0; i < MUTATION_COUNT; i++) {
        byte[] bytes = intact.clone();
        bytes[random.nextInt(bytes.length)] = (byte) "\0\u00ff\"<&:{]\\".charAt(random.nextInt(9));
        reportedCount += readMessages(Files.write(file, bytes)).isEmpty() ? 0 : 1;
      }
    }
    assertTrue(reportedCount > 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"<a:b/>", "<a b='1' b='2'/>", "<a xmlns:xml='x'/>", "<LONG/>", "&e;"})
  void xmlErrorHasNoLibraryMessage(String element) throws IOException {
    String text = "<Application name='a'>" + element.replace("LONG", "x".repeat(9000));
    assertFalse(readMessages(Files.writeString(directory.resolve("a.proj"), text)).isEmpty());
  }

  @Test
  void zipEntryWithWrongChecksumIsDroppedAndTheRestIsUsed() throws IOException {
    Samples.write("proj", directory.resolve("run"));
    Path zip = pack("zip -q0 z.zip run/*; cat z.zip");
    String content = Files.readString(zip, StandardCharsets.ISO_8859_1);
    Files.writeString(
        zip, content.replace("end=\"1.6\"", "end=\"9.6\""), StandardCharsets.ISO_8859_1);
    Imported trace = Imported.open(zip);
    assertTrue(trace.getDamage().contains("_1_0.trc is corrupt: its CRC"), trace.getDamage());
    assertEquals(List.of(2, 0), List.of(trace.getCalls(0).size(), trace.getCalls(1).size()));
  }

  @Test
  void emptyOrCutCompanionIsNamed() throws IOException {
    Path main = Samples.write("prv", directory.resolve("run"));
    Path labels = main.resolveSibling("run.filter3.pcf");
    Files.copy(
        pack("gzip <run/run.filter3.pcf | head -c 50"),
        labels,
        StandardCopyOption.REPLACE_EXISTING);
    assertEquals(labels + ": the file is cut short", Imported.getRefusal(main));
    Files.writeString(labels, "");
    assertEquals(1, Imported.open(main).countAnomalies("Labels missing"));
  }

  @Test
  void tarThatIsCutBetweenEntriesIsDamaged() throws IOException {
    Samples.write("prv", directory.resolve("run"));
    Path tar = pack("tar c run/*.prv run/*.pcf | head -c 1024");
    assertEquals(
        "packed: the archive is cut short after entry run/run.filter3.prv",
        Imported.open(tar).getDamage());
  }

  /** Returns the refusal or the damage of {@code file}, after checking their words. */
  private static String readMessages(Path file) {
    String messages;
    try {
      messages = Imported.open(file).getDamage();
    } catch (WeftException refusal) {
      messages = String.valueOf(refusal.getMessage());
      assertTrue(messages.startsWith(file.toString()), messages);
    }
    assertFalse(LIBRARY_TEXT.matcher(messages).find(), messages);
    return messages;
  }

  private Path pack(String script) {
    Command.run(
            Command.builder("sh", "-c", "(" + script + ") >packed").directory(directory.toFile()))
        .succeeded();
    return directory.resolve("packed");
  }
}
