package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.weft.model.Kind;
import org.weft.tests.support.Command;
import org.weft.tests.support.Imported;
import org.weft.tests.support.Texts;

/** Damaged HDTrace files, and the export of a library's internal messages. */
class HdTraceTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<Barrier cid='0' time='2' e",
        "<Barrier cid='0' time='soon'/>",
        "</Wait>",
        "<Barrier cid='0' cid='0' time='2'/>",
        "\0\0\0"
      })
  void aBadLineCostsOnlyItself(String badLine) throws IOException {
    Path project = Texts.write(Texts.all().getLast(), directory);
    String send = "<Send size='4' toRank='1' toTag='2' cid='0' time='#' end='#.5'/>";
    Files.write(
        directory.resolve("run_hôte_0_0.trc"),
        List.of(
            "<Program timeAdjustment='0'>",
            "<Nested>",
            send.replace('#', '1'),
            badLine,
            send.replace('#', '3'),
            "</Nested>",
            "<Bcast size='4' rootRank='0' cid='0' time='0' end='4'/>",
            badLine,
            send.replace('#', '5'),
            "</Program>"));
    Imported trace = Imported.open(project);
    assertEquals(
        List.of(1_000_000_000L, 3_000_000_000L, 5_000_000_000L), trace.getTicks(0, Kind.SEND));
    assertEquals("MPI_Bcast/COLLECTIVE", trace.getCalls(0).getFirst());
    assertTrue(
        trace.getDamage().matches("run_hôte_0_0.trc: line [45]: .*\\(2 lines dropped\\)"),
        trace.getDamage());
  }

  @Test
  void aParserLimitIsDescribedWithoutItsOption() throws IOException {
    Path file =
        Files.writeString(directory.resolve("deep.proj"), "<Application>" + "<a>".repeat(500));
    assertTrue(
        Imported.getRefusal(file).endsWith("too many attributes"), Imported.getRefusal(file));
  }

  @Test
  void csvMarksInternalMessagesAndHasTheCommunicator() throws IOException {
    Path project = Texts.write(Texts.all().getLast(), directory.resolve("run"));
    Command.weft("export", project, "--format", "csv", "-o", directory.resolve("a.csv"))
        .succeeded();
    List<String> rows = Files.readAllLines(directory.resolve("a.csv"));
    assertTrue(rows.getFirst().endsWith(",value,unit,communicator,communicator_name,internal"));
    assertTrue(rows.contains("200000000,0,0,send,,1,2,100,0,,,2,internal,true"), rows.toString());
  }
}
