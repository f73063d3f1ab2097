package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.weft.model.Category;
import org.weft.model.Counter;
import org.weft.model.Kind;
import org.weft.model.Location;
import org.weft.tests.support.Imported;
import org.weft.tests.support.Times;

/** What Extrae means by its states, events and communication records. */
class ParaverSemanticsTest {
  private static final String LABELS =
      """
      EVENT_TYPE
      9 50000001 MPI Point-to-point
      VALUES
      0 Outside MPI
      1 MPI_Send
      2 MPI_Recv
      3 MPI_Isend
      5 MPI_Wait
      6 MPI_Waitall
      7 MPI_Test

      EVENT_TYPE
      9 50000002 MPI Collective Comm
      VALUES
      0 Outside MPI
      156 MPI_Iallreduce

      EVENT_TYPE
      0 63000006 CUDA kernel execution
      VALUES
      0 End
      3 stencil_kernel
      """;

  @TempDir Path directory;

  @Test
  void onlyRunningIsUsefulEvenInsideAUserFunction() throws IOException {
    Imported trace =
        Imported.open(
            writeTrace(
                "1:1(1:1)",
                """
                1:1:1:1:1:0:100:2
                2:1:1:1:1:100:60000019:4
                1:1:1:1:1:100:400:1
                1:1:1:1:1:400:500:5
                1:1:1:1:1:700:1000:1
                2:1:1:1:1:1000:60000019:0
                """));
    assertEquals(
        Map.of(
            Category.IDLE,
            100L,
            Category.APPLICATION,
            600L,
            Category.RUNTIME,
            100L,
            Category.UNANALYSED,
            200L),
        Times.sumByCategory(trace, 0));
  }

  @Test
  void aGapOfAWorkerIsIdleUnlessTheTraceIsFiltered() throws IOException {
    String worker = "1:1:1:1:2:0:100:1\n";
    Imported whole = Imported.open(writeTrace("1:1(2:1)", worker + "1:1:1:1:1:0:1000:1\n"));
    assertEquals(Map.of(Category.APPLICATION, 100L), Times.sumByCategory(whole, 1));
    Imported filtered = Imported.open(writeTrace("1:1(2:1)", worker + "1:1:1:1:1:600:1000:1\n"));
    assertEquals(
        Map.of(Category.APPLICATION, 100L, Category.UNANALYSED, 900L),
        Times.sumByCategory(filtered, 1));
  }

  @Test
  void aCallThatTheCutterEndsIsUnanalysedAfterItsState() throws IOException {
    String records = "1:1:1:1:1:0:100:10\n2:1:1:1:1:0:50000001:3\n2:1:1:1:1:1000:50000001:0\n";
    assertEquals(
        Map.of(Category.SEND, 100L, Category.UNANALYSED, 900L),
        Times.sumByCategory(Imported.open(writeTrace("1:1(1:1)", records)), 0));
  }

  @Test
  void tasksThatOnlyReadCountersAreSensorsOfARank() throws IOException {
    Imported trace =
        Imported.open(
            writeTrace(
                "2:2(1:1,1:2):1(1:2)",
                """
                1:1:1:1:1:0:1000:1
                1:1:1:2:1:0:1000:1
                2:1:2:1:1:500:46096880:7:46000004:8:43000050:9:45000006:1
                """));
    Location sensor = trace.getLocations().getLast();
    assertEquals(
        List.of(1, 1, Location.Type.AUXILIARY),
        List.of(sensor.rank(), sensor.thread(), sensor.type()));
    assertEquals(Map.of(), Times.sumByCategory(trace, 2));
    assertEquals(
        List.of(
            Counter.Mode.INCREMENT, Counter.Mode.LEVEL, Counter.Mode.LEVEL, Counter.Mode.INCREMENT),
        trace.recording().definitions().counters().get(0).stream().map(Counter::mode).toList());
  }

  @Test
  void launchesAndTaskDependencesAreNoMessagesButASendToSelfIs() throws IOException {
    Imported trace =
        Imported.open(
            writeTrace(
                "1:1(3:1)",
                """
                1:1:1:1:1:0:1000:1
                3:1:1:1:1:100:100:2:1:1:2:200:200:0:49152
                1:2:1:1:2:200:900:1
                2:2:1:1:2:200:63000006:3
                2:2:1:1:2:900:63000006:0
                3:1:1:1:1:300:300:3:1:1:3:400:400:0:1
                2:1:1:1:1:500:50000001:1
                3:1:1:1:1:500:500:1:1:1:1:600:700:64:5
                2:1:1:1:1:550:50000001:0
                2:1:1:1:1:600:50000001:2
                2:1:1:1:1:700:50000001:0
                """));
    assertEquals(
        List.of(Location.Type.THREAD, Location.Type.THREAD, Location.Type.DEVICE),
        trace.getLocations().stream().map(Location::type).toList());
    assertEquals(List.of(500L), trace.getTicks(0, Kind.SEND));
    assertEquals(List.of(700L), trace.getTicks(0, Kind.RECEIVE));
    assertEquals(List.of(), trace.recording().events().get(1));
    assertEquals(Map.of(Category.APPLICATION, 700L), Times.sumByCategory(trace, 2));
    assertEquals(2, trace.countAnomalies("Records of no use here"));
  }

  @Test
  void aNonBlockingCollectiveWaitsInItsCompletion() throws IOException {
    Path file =
        writeTrace(
            "1:2(1:1,1:1)",
            """
            c:1:1:2:1:2
            2:2:1:2:1:100:50000002:156:50100001:8:50100002:8:50100004:1
            2:2:1:2:1:110:50000002:0
            2:2:1:2:1:120:50000001:5
            2:1:1:1:1:900:50000002:156:50100001:8:50100002:8:50100004:1
            2:1:1:1:1:910:50000002:0
            2:1:1:1:1:920:50000001:5
            2:1:1:1:1:1000:50000001:0
            2:2:1:2:1:1000:50000001:0
            """);
    assertEquals(900 - 120, Times.sumWaiting(file));
  }

  /** The call with index i lasts from 10 i to 10 i + 5. */
  @ParameterizedTest
  @CsvSource({
    "156 3 6 5 5, 35",
    "156 3 5 5 5, 35",
    "156 3 6 156 3 6, 25 55",
    "156 7 7 7 1, 35",
    "156 156 5 5, 25 35",
    "156 156 6 6, 25 25"
  })
  void theCompletionIsNeverAnEarlierWaitForAMessage(String calls, String expectedTicks)
      throws IOException {
    StringBuilder records = new StringBuilder("1:1:1:1:1:100:1000:1\n");
    int ticks = 0;
    for (String call : calls.split(" ", -1)) {
      String type = call.equals("156") ? "50000002" : "50000001";
      records.append("2:1:1:1:1:" + ticks + ":" + type + ":" + call + "\n");
      records.append("2:1:1:1:1:" + (ticks + 5) + ":" + type + ":0\n");
      ticks += 10;
    }
    assertEquals(
        Stream.of(expectedTicks.split(" ", -1)).map(Long::valueOf).toList(),
        Imported.open(writeTrace("1:1(1:1)", records.toString()))
            .getTicks(0, Kind.ICOLLECTIVE_END));
  }

  @Test
  void aFileThatIsCutAtALineEndIsDamagedUnlessTheCutterMadeIt() throws IOException {
    String half = "1:1:1:1:1:0:500:1\n";
    assertTrue(
        Imported.open(writeTrace("1:1(1:1)", half))
            .getDamage()
            .contains("end at time 500 of 1000"));
    String neverEnds = "1:1:1:1:1:0:1000:1\n2:1:1:1:1:0:40000001:1\n";
    assertTrue(Imported.open(writeTrace("1:1(1:1)", neverEnds)).getDamage().contains("cut short"));
    assertEquals(
        "",
        Imported.open(writeTrace("1:1(1:1)", "#20270101000000:CUTTER:RUNAPP\n" + half))
            .getDamage());
  }

  @Test
  void badLinesAndAnOverlongOneCostOnlyThemselves() throws IOException {
    Imported trace =
        Imported.open(
            writeTrace(
                "1:1(1:1)",
                "1:1:1:1:1:0:400:1\n"
                    + "x".repeat(9 << 20)
                    + "\n"
                    + "1:junk\n".repeat(3000)
                    + "1:1:1:1:1:400:1000:1\n"));
    assertEquals(Map.of(Category.APPLICATION, 1000L), Times.sumByCategory(trace, 0));
    assertTrue(
        trace.getDamage().matches(".*line 3: .*longer than.*3,001 lines dropped.*"),
        trace.getDamage());
  }

  private Path writeTrace(String applications, String records) throws IOException {
    Path run = Files.createTempDirectory(directory, "run");
    Files.writeString(run.resolve("run.pcf"), LABELS);
    return Files.writeString(
        run.resolve("run.prv"),
        "#Paraver (01/02/2027 at 10:30):1000_ns:2(4,4):" + applications + "\n" + records);
  }
}
