package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.weft.analysis.Readings;
import org.weft.analysis.Trace;
import org.weft.model.Category;
import org.weft.model.Definitions;
import org.weft.model.Location;
import org.weft.model.Progress;
import org.weft.model.Region;
import org.weft.tests.support.Command;
import org.weft.tests.support.Imported;
import org.weft.tests.support.LibOtf2;
import org.weft.tests.support.Recording;
import org.weft.tests.support.Reports;
import org.weft.tests.support.Shared;
import org.weft.tests.support.Texts;
import tools.jackson.databind.JsonNode;

/** What OTF2's paradigms, roles, metrics and calling contexts mean, and damaged event files. */
class Otf2SemanticsTest {
  private static final long UNDEFINED = LibOtf2.UNDEFINED;

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "MPI_Send, 1, 1, APPLICATION",
    "mpi_solver, 1, 1, APPLICATION",
    "MPI_Send, 1, 0, SEND",
    "MPIX_Comm_agree, 1, 4, MPI",
    "PARALLEL, 31, 4, APPLICATION",
    "open, 38, 22, IO",
    "pthread_join, 33, 7, RUNTIME",
    "shmem_putmem, 29, 13, RUNTIME",
    "copy, 30, 1, RUNTIME",
    "cudaMalloc, 35, 5, RUNTIME",
    "dgemm, 2, 22, APPLICATION",
    "MEASUREMENT OFF, 31, 1, UNANALYSED"
  })
  void paradigmAndRoleDecideTheCategory(String name, int role, int paradigm, Category expected) {
    try (LibOtf2 out = createArchive()) {
      out.region(0, "MPI_Init");
      defineRegion(out, 1, name, role, paradigm);
      out.event(0, 1, "Enter", 1);
    }
    assertEquals(List.of(name + "/" + expected), Imported.open(getArchive()).getCalls(0));
  }

  @Test
  void timeWithMeasurementOffIsUnanalysed() {
    try (LibOtf2 out = createArchive()) {
      out.region(0, "main");
      out.event(0, 0, "Enter", 0);
      out.event(0, 10, "MeasurementOnOff", 2);
      out.event(0, 70, "MeasurementOnOff", 1);
      out.event(0, 100, "Leave", 0);
    }
    JsonNode row = Reports.runJson("efficiencies", getArchive()).at("/efficiencies/0");
    assertEquals(0.4, row.get("parallel_efficiency").asDouble(), 1e-9);
    assertEquals(0.6, row.get("unanalysed_share").asDouble(), 1e-9);
  }

  @Test
  void namesDecideWhereNoRegionHasTheParadigmMpi() {
    try (LibOtf2 out = createArchive()) {
      defineRegion(out, 0, "MPI_Recv", 1, 1);
      defineRegion(out, 1, "mpi_solver", 1, 1);
      out.event(0, 1, "Enter", 1);
      out.event(0, 2, "Enter", 0);
    }
    assertEquals(
        List.of("mpi_solver/APPLICATION", "MPI_Recv/RECEIVE"),
        Imported.open(getArchive()).getCalls(0));
  }

  @Test
  void aSensorJoinsARankAndItsReadingsHaveSignScaleAndTiming() {
    try (LibOtf2 out = createArchive()) {
      out.define("LocationGroup", 1, out.string("Node"), 1, 0, UNDEFINED);
      out.define("Location", 1, out.string("Power"), 3, 2, 1);
      out.define("Location", 2, out.string("Stream"), 2, 0, 0);
      out.define(
          "MetricMember",
          0,
          out.string("power"),
          out.string(""),
          0,
          0x21,
          8,
          1,
          -3L,
          out.string("W"));
      out.define("MetricClass", 0, 1, new int[] {0}, 2, 2);
      out.region(0, "main");
      out.event(0, 0, "Enter", 0);
      out.event(1, 0, "Metric", 0, 1, new byte[] {8}, new long[] {9000});
      out.event(1, 100, "Metric", 0, 1, new byte[] {8}, new long[] {-5});
    }
    Path stored = Imported.open(getArchive()).recording().save(directory);
    try (Trace trace = Trace.open(stored, Progress.NONE)) {
      assertEquals(1, trace.definitions().ranks());
      assertEquals(
          List.of(Location.Type.values()),
          trace.definitions().locations().stream().map(Location::type).toList());
      Readings readings = Readings.of(trace, "power", Progress.NONE);
      assertEquals(
          "-0.005 W", readings.counter().text(-5) + " " + readings.counter().unit().name());
      double[] mean = new double[1];
      readings.means(2, 0, 100, mean);
      assertEquals(-0.005, mean[0], 1e-12, "the reading at the end describes the interval");
    }
  }

  @Test
  void callingContextsOpenTheirParentsAndSurviveTheRoundTrip() {
    try (LibOtf2 out = createArchive()) {
      List<String> names = List.of("main", "solve", "report", "MPI_Barrier");
      names.forEach(name -> out.region(names.indexOf(name), name));
      out.define("CallingContext", 0, 0, UNDEFINED, UNDEFINED);
      out.define("CallingContext", 1, 1, UNDEFINED, 0);
      out.define("CallingContext", 2, 3, UNDEFINED, 1);
      out.define("CallingContext", 3, 2, UNDEFINED, 0);
      out.define("CallingContext", 4, 3, UNDEFINED, 3);
      int ticks = 0;
      for (int[] call : new int[][] {{2, 4}, {2, 2}, {2, 3}, {4, 3}}) {
        out.event(0, ++ticks, "CallingContextEnter", call[0], call[1]);
        out.event(0, ++ticks, "CallingContextLeave", call[0]);
      }
    }
    Imported trace = Imported.open(getArchive());
    assertEquals(
        "main solve MPI_Barrier MPI_Barrier solve MPI_Barrier report MPI_Barrier",
        String.join(" ", trace.getCalls(0)).replaceAll("/\\w+", ""));
    assertEquals(List.of(), trace.anomalies());
    assertEquals(8, trace.recording().definitions().records());
    Command.weft("export", getArchive(), "--format", "otf2", "-o", directory.resolve("copy"))
        .succeeded();
    assertEquals(
        Command.run("otf2-print", getArchive().resolve("traces.otf2")).succeeded(),
        Command.run("otf2-print", directory.resolve("copy/traces.otf2")).succeeded());
  }

  /** Each event takes 11 bytes: a timestamp, the type and the region 0. */
  @ParameterizedTest
  @ValueSource(ints = {0, 2, 7})
  void aBadRecordCostsOnlyItself(int badType) throws IOException {
    Path events = writeManyCalls();
    byte[] bytes = Files.readAllBytes(events);
    bytes[18 + 11 * 100 + 9] = (byte) badType;
    Files.write(events, bytes);
    Imported trace = Imported.open(getArchive());
    assertEquals(2 * 30_000 - 1, trace.recording().events().getFirst().size());
    assertTrue(trace.getDamage().endsWith("at byte 1127 (2 bytes dropped)"), trace.getDamage());
  }

  @Test
  void aLostChunkHeaderCostsNoEvent() throws IOException {
    Path events = writeManyCalls();
    byte[] bytes = Files.readAllBytes(events);
    Arrays.fill(bytes, 256 << 10, (256 << 10) + 18, (byte) 0xEE);
    Files.write(events, bytes);
    Imported trace = Imported.open(getArchive());
    assertEquals(2 * 30_000, trace.recording().events().getFirst().size());
    assertTrue(trace.getDamage().contains("bytes dropped"), trace.getDamage());
  }

  @Test
  void aBadDefinitionCostsOnlyItself() throws IOException {
    writeManyCalls();
    Path definitions = getArchive().resolve("traces.def");
    byte[] bytes = Files.readAllBytes(definitions);
    // Before a string are the size and the one byte of its id.
    bytes[new String(bytes, StandardCharsets.ISO_8859_1).indexOf("step") - 2] = 9;
    Files.write(definitions, bytes);
    Imported trace = Imported.open(getArchive());
    assertEquals(2 * 30_000, trace.recording().events().getFirst().size());
    assertTrue(
        trace.getDamage().matches("traces.def: .*1 definition dropped.*"), trace.getDamage());
  }

  @Test
  void anAnchorOfVersion11EndsAfterTheTraceId() {
    Definitions definitions =
        Imported.open(Shared.path("public/otf2-archives/scorep-1.1-cut.tar.xz"))
            .recording()
            .definitions();
    assertEquals(8, definitions.locations().size());
    assertTrue(
        definitions.communicators().values().stream()
            .anyMatch(communicator -> communicator.group().size() == 8));
  }

  @Test
  void aNewArchiveHasTheFileAndRolesThatScalascaReads() throws IOException {
    Recording run =
        Imported.open(Texts.write(Texts.all().getLast(), directory.resolve("run"))).recording();
    Definitions given = run.definitions();
    Map<Integer, Region> regions =
        Map.of(
            0, new Region("MPI_Barrier", Category.COLLECTIVE, "src/solve.c", 12),
            1, new Region("MPI_Bcast", Category.COLLECTIVE, "", 0),
            2, new Region("Idle", Category.IDLE, "", 0));
    Definitions renamed =
        new Definitions(
            given.format(),
            "",
            given.ticksPerSecond(),
            0,
            given.locations(),
            regions,
            given.communicators(),
            Map.of(),
            Map.of());
    Command.weft(
            "export",
            new Recording(renamed, run.events()).save(directory),
            "--format",
            "otf2",
            "-o",
            getArchive())
        .succeeded();
    String printed =
        Command.run("otf2-print", "-G", getArchive().resolve("traces.otf2")).succeeded();
    assertTrue(
        printed.matches(
            "(?s).*\"MPI_Barrier\"[^\n]*Role: BARRIER, Paradigm: MPI[^\n]*File: \"MPI\".*"),
        printed);
    assertTrue(printed.matches("(?s).*\"MPI_Bcast\"[^\n]*Role: COLL_ONE2ALL.*"), printed);
    assertTrue(
        Imported.open(getArchive())
            .recording()
            .definitions()
            .regions()
            .values()
            .containsAll(regions.values()));
  }

  private Path writeManyCalls() {
    try (LibOtf2 out = createArchive()) {
      out.region(0, "step");
      for (int i = 0; i < 2 * 30_000; i++) {
        out.event(0, 1000 + i, i % 2 == 0 ? "Enter" : "Leave", 0);
      }
    }
    return getArchive().resolve("traces/0.evt");
  }

  private Path getArchive() {
    return directory.resolve("archive");
  }

  private LibOtf2 createArchive() {
    LibOtf2 out = new LibOtf2(getArchive(), "traces");
    out.world(List.of("node"), 1000);
    return out;
  }

  private static void defineRegion(LibOtf2 out, int id, String name, int role, int paradigm) {
    out.define(
        "Region",
        id,
        out.string(name),
        out.string(name),
        out.string(""),
        role,
        paradigm,
        0,
        UNDEFINED,
        0,
        0);
  }
}
