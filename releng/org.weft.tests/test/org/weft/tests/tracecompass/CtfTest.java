package org.weft.tests.tracecompass;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.awt.Rectangle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.weft.model.Category;
import org.weft.render.Ink;
import org.weft.tests.support.Command;
import org.weft.tests.support.Desktop;
import tools.jackson.databind.JsonNode;

/** The product reads what LTTng records as babeltrace2 does. */
@Tag("tracecompass")
class CtfTest {
  private static final String FULL = "cyg-profile";
  private static final String ROOMY = "--subbuf-size=4096 --num-subbuf=256";
  private static final String[] CONTEXTS = {"vpid", "vtid", "ip"};
  private static final int STEPS = 100;
  private static final Rectangle TIMELINE = new Rectangle(0, 190, 1150, 400);

  /** A row of Weft's CSV. */
  private record Row(long nanoseconds, int rank, int thread, String event, String region) {
    static Row parse(String line) {
      String[] cells = line.replace("\"", "").split(",");
      return new Row(
          Long.parseLong(cells[0]),
          Integer.parseInt(cells[1]),
          Integer.parseInt(cells[2]),
          cells[3],
          cells[4]);
    }
  }

  @TempDir Path folder;
  private Lttng lttng;
  private Path program;

  @BeforeEach
  void startTheDaemon() throws IOException {
    lttng = new Lttng(folder);
    program = lttng.compile("traced");
  }

  @AfterEach
  void stopTheDaemon() throws IOException {
    lttng.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"--buffers-uid", "--buffers-pid"})
  void everyEventHasTheSameTimeThreadAndName(String buffers) throws IOException {
    Path session = lttng.start("run", ROOMY + " " + buffers, CONTEXTS);
    lttng.trace(FULL, program, STEPS);
    lttng.trace(FULL, lttng.compile("fixed", "-no-pie"), STEPS);
    lttng.stop();

    List<Row> expected = expected(Babeltrace.read(session, "--debug-info"));
    assertEquals(2 * (2 * (12 * STEPS + 2) + 5), expected.size());
    assertIterableEquals(expected, rows(session));
    assertEquals(
        Map.of("Records of no use here", 4L, "Regions left out of order", 2L), anomalies(session));
    assertTrue(Command.weft("info", session).succeeded().contains("app:mark, app:table_entry"));
  }

  @Test
  void fastFunctionTracingGivesTheSameCalls() throws IOException {
    Path session = lttng.start("run", ROOMY, CONTEXTS);
    lttng.trace(FULL, program, STEPS);
    lttng.trace("cyg-profile-fast", program, STEPS);
    lttng.stop();

    Map<Integer, List<String>> calls =
        rows(session).stream()
            .collect(
                Collectors.groupingBy(
                    Row::rank,
                    Collectors.mapping(
                        row -> row.thread + row.event + row.region, Collectors.toList())));
    assertEquals(Set.of(0, 1), calls.keySet());
    assertIterableEquals(calls.get(0), calls.get(1));
  }

  @Test
  void aRebuiltProgramLendsNoNames() throws IOException {
    Path session = record();
    lttng.compile("traced", "-O2");
    assertEquals(
        Set.of("0x", "app:step", "MPI_Barrier"),
        rows(session).stream()
            .map(row -> row.region.replaceFirst("^0x\\p{XDigit}+$", "0x"))
            .collect(Collectors.toSet()));
  }

  @ParameterizedTest
  @CsvSource({"--buffers-uid, 1, process or thread", "--buffers-pid, 2, thread"})
  void withoutContextsEachTraceIsOneLocation(String buffers, int locations, String missing)
      throws IOException {
    Path session = lttng.start("run", ROOMY + " " + buffers);
    lttng.trace(FULL, program, STEPS);
    lttng.trace(FULL, program, STEPS);
    lttng.stop();

    JsonNode info = Command.ask("info", session);
    assertEquals(locations, info.get("ranks").asInt());
    assertEquals(locations, info.get("locations").asInt());
    assertEquals(
        Babeltrace.read(session).paired().size(),
        anomalies(session).get("Events with no " + missing));
  }

  @ParameterizedTest
  @CsvSource({"--discard, event, Events", "--overwrite, packet, Packets"})
  void whatTheTracerDiscardsIsCounted(String mode, String unit, String name) throws IOException {
    Path session = lttng.start("run", "--subbuf-size=4096 --num-subbuf=4 " + mode, CONTEXTS);
    lttng.trace(FULL, program, STEPS);
    lttng.starved(() -> lttng.trace(FULL, program, 10 * STEPS));
    lttng.trace(FULL, program, STEPS);
    lttng.stop();

    Babeltrace reading = Babeltrace.read(session);
    assertEquals(
        reading.discarded(unit), anomalies(session).get(name + " discarded by the tracer"));
    assertEquals(reading.paired().size(), rows(session).size());
  }

  @ParameterizedTest
  @CsvSource({"vtid, Events with no process", "vpid, Events with no thread"})
  void onlyTheMissingContextIsReported(String context, String expected) throws IOException {
    Path session = lttng.start("run", ROOMY, context);
    lttng.trace(FULL, program, STEPS);
    lttng.stop();

    assertEquals(
        List.of(expected),
        anomalies(session).keySet().stream().filter(name -> name.contains("with no")).toList());
  }

  @Test
  void traceWithoutFunctionEventsIsRefusedForThatAndNotForItsDroppedEvents() throws IOException {
    Path session = lttng.start("run", "--subbuf-size=4096 --num-subbuf=4", CONTEXTS);
    lttng.trace(FULL, program, STEPS);
    lttng.starved(() -> lttng.trace(FULL, program, 10 * STEPS));
    lttng.trace(FULL, program, STEPS);
    lttng.stop();
    assertTrue(anomalies(session).containsKey("Events discarded by the tracer"));

    // Under other names of the same length, no event has a partner.
    Command.run(
            "sh",
            "-c",
            "sed -i 's/_entry/_start/g; s/_exit/_stop/g' $(find $0 -name metadata)",
            session)
        .succeeded();
    Command.weft("info", session).refused(1, "no function tracing");
  }

  @Test
  void anyFileOpensItsTraceAndDamageIsNamed() throws IOException {
    Path session = record();
    Path stream;
    try (Stream<Path> files = Files.walk(session)) {
      stream =
          files
              .filter(Files::isRegularFile)
              .max(Comparator.comparing(file -> file.toFile().length()))
              .orElseThrow();
    }
    Path metadata = stream.resolveSibling("metadata");
    int events = Babeltrace.read(session).events().size();
    for (Path path :
        List.of(
            session,
            stream.getParent(),
            stream,
            metadata,
            stream.resolveSibling("index/channel_0.idx"))) {
      assertEquals(events, Command.ask("info", path).get("events").asInt());
    }

    Files.write(stream, Arrays.copyOf(Files.readAllBytes(stream), 2 * 4096 + 500));
    Command info = Command.weft("info", session);
    info.succeeded();
    assertTrue(
        info.err().contains(stream.getFileName() + ": packet at byte 8192: the file is cut short"),
        info.err());
    Files.writeString(metadata, "/* CTF 1.8 */ é trace { major = ;");
    Command.weft("info", session).refused(1, metadata, "syntax error in line 1");
    Files.delete(metadata);
    Command.weft("info", session).refused(1, metadata, "no such file");
  }

  @Test
  void theWorkbenchOpensADroppedSession(@TempDir Path user) throws IOException {
    Path session = record();
    try (Desktop desktop = new Desktop(user)) {
      desktop.awaitWindow("Weft");
      desktop.drop(session, 600, 250);
      desktop.await(
          "the barrier on the timeline",
          () -> desktop.count(Ink.colour(Category.COLLECTIVE), TIMELINE) > 2_000);
      desktop.screenshot("ctf");
    }
  }

  private Path record() {
    Path session = lttng.start("run", ROOMY, CONTEXTS);
    lttng.trace(FULL, program, STEPS);
    lttng.stop();
    return session;
  }

  /** Each process has its main thread and one more. */
  private static List<Row> expected(Babeltrace reading) {
    List<Long> processes =
        reading.paired().stream().map(event -> event.number("vpid")).distinct().sorted().toList();
    long start = reading.paired().getFirst().nanoseconds();
    return reading.paired().stream()
        .map(event ->
            new Row(
                event.nanoseconds() - start,
                processes.indexOf(event.number("vpid")),
                event.number("vtid") == event.number("vpid") ? 0 : 1,
                event.name().endsWith("_entry") ? "enter" : "leave",
                event.region()))
        .sorted(Comparator.comparing(Row::rank).thenComparing(Row::thread))
        .toList();
  }

  private List<Row> rows(Path session) throws IOException {
    Path csv = folder.resolve("events.csv");
    Command.weft("export", session, "--salvage", "--format", "csv", "-o", csv).succeeded();
    return Files.readAllLines(csv).stream().skip(1).map(Row::parse).toList();
  }

  private static Map<String, Long> anomalies(Path session) throws IOException {
    return Command.ask("info", session)
        .get("anomalies")
        .valueStream()
        .collect(
            Collectors.toMap(
                found -> found.get("name").asString(), found -> found.get("count").asLong()));
  }
}
