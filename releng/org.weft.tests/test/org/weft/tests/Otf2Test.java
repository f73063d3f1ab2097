package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.weft.analysis.Messages;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.diagnosis.Profile;
import org.weft.model.Location;
import org.weft.model.Progress;
import org.weft.tests.support.Command;
import org.weft.tests.support.LibOtf2;
import org.weft.tests.support.Programs;
import org.weft.tests.support.Shared;

/** Archives that libotf2 wrote, against what otf2-print reads in them. */
class Otf2Test {
  private static final long THREAD = 1L << 32 | 2;
  private static final long START = 340_000_000_000_000L;

  @TempDir Path folder;

  @Test
  void idsClocksThreadsAndCommunicatorsAreTranslated() throws IOException {
    try (Trace trace = Trace.open(unusualArchive(), Progress.NONE)) {
      assertEquals(
          List.of(0, 1, 2, 2),
          trace.definitions().locations().stream().map(Location::rank).toList());
      assertEquals(List.of(), trace.store().anomalies());
      Messages messages = trace.messages(Progress.NONE);
      int receive = messages.partner(messages.first(1));
      assertEquals(2, messages.rank(receive), "peer 0 of the sub-communicator");
      assertEquals(3, messages.location(receive), "completed on the second thread");
      assertEquals(20, messages.ticks(messages.first(1)), "the view starts at the first event");
      assertEquals(1050, messages.ticks(receive), "with the recorded offset");
      Map<String, Long> calls =
          Profile.table(trace, Scope.whole(trace), Progress.NONE).rows().stream()
              .collect(Collectors.toMap(Profile.Row::name, Profile.Row::calls));
      assertEquals(Map.of("solve", 50_000L, "MPI_Send", 1L), calls);
    }
  }

  @Test
  void everyKindOfRecordSurvivesTheRoundTrip() throws IOException {
    roundTrip(unusualArchive());
  }

  @Test
  void countersAndAttributesOnEveryEventDoNotGrowTheGraph() {
    try (Trace trace = Trace.open(unusualArchive(), Progress.NONE)) {
      assertTrue(trace.walk(0).events() > 150_000);
      assertTrue(trace.walk(0).graph().nodes() < 20, trace.walk(0).graph().nodes() + " nodes");
    }
  }

  @Test
  void anyFileOfAnArchiveOpensItAndNothingIsWrittenBesideIt() throws IOException {
    Path archive = LibOtf2.write(Programs.wavefront(2, 1, 1).record(), folder.resolve("a run, é"));
    String before = Command.run("find", archive).out();
    for (String name : List.of("", "traces.otf2", "traces.def", "traces", "traces/3.evt")) {
      assertEquals(
          4, Command.ask("info", archive.resolve(name)).at("/messages/sent").asInt(), name);
    }
    assertEquals(before, Command.run("find", archive).out());
  }

  @TestFactory
  Stream<DynamicTest> publicArchivesOpenAndSurviveTheRoundTrip() throws IOException {
    try (Stream<Path> files = Files.walk(Shared.path("public/otf2"))) {
      List<Path> anchors =
          files.filter(file -> file.toString().endsWith(".otf2")).sorted().toList();
      assertFalse(anchors.isEmpty());
      return anchors.stream()
          .map(anchor ->
              DynamicTest.dynamicTest(
                  anchor.getParent().getFileName().toString(), () -> roundTrip(anchor)));
    }
  }

  private void roundTrip(Path anchor) throws IOException {
    Path place = Files.createTempDirectory(folder, "trip");
    String events = Command.run("otf2-print", anchor).out();
    assertEquals(
        events.lines().filter(line -> line.matches("[A-Z_0-9]+ +\\d+ +\\d+.*")).count(),
        Command.ask("info", anchor).get("events").asLong());
    Command.weft("compress", anchor, "-o", place.resolve("small.weft")).succeeded();
    Command.weft(
            "export", place.resolve("small.weft"), "--format", "otf2", "-o", place.resolve("copy"))
        .succeeded();
    Path copy = place.resolve("copy/traces.otf2");
    assertTrue(events.equals(Command.run("otf2-print", copy).out()), "the events differ");
    assertEquals(
        Command.run("otf2-print", "-G", anchor).out(), Command.run("otf2-print", "-G", copy).out());
  }

  private Path unusualArchive() {
    try (LibOtf2 out = new LibOtf2(folder.resolve("archive"), "any.name")) {
      out.world(List.of("a", "a", "b"), 1_000_000_000);
      out.define("Location", THREAD, out.string("Worker"), 1, 1, 2);
      out.region(0, "solve");
      out.region(1, "MPI_Send");
      out.communicator(0, 0, 1, 2);
      out.communicator(1, 2, 1);
      out.define("Attribute", 0, out.string("address"), out.string(""), 4);
      out.define(
          "MetricMember",
          0,
          out.string("PAPI_TOT_INS"),
          out.string(""),
          1,
          0,
          4,
          1,
          0,
          out.string(""));
      out.define("MetricClass", 0, 1, new int[] {0}, 0, 1);
      out.define("RmaWin", 0, out.string("window"), 0, 0);
      busyRank(out);
      out.defineLocally(0, "String", 0, "local");
      out.defineLocally(
          1, "MappingTable", 3, out.call("IdMap_CreateFromUint64Array", 2, new long[] {1, 0}, 0));
      out.defineLocally(
          1, "MappingTable", 6, out.call("IdMap_CreateFromUint64Array", 1, new long[] {1}, 0));
      out.event(1, START + 10, "Enter", 0);
      out.event(1, START + 20, "MpiSend", 0, 0, 9, 64);
      out.event(1, START + 30, "Leave", 0);
      for (long location : new long[] {2, THREAD}) {
        out.defineLocally(location, "ClockOffset", START, 1000, 0.0);
        out.defineLocally(location, "ClockOffset", START + 100, 1000, 0.0);
      }
      out.event(2, START + 5, "MpiIrecvRequest", 77);
      out.event(THREAD, START + 50, "MpiIrecv", 1, 1, 9, 64, 77);
    }
    return folder.resolve("archive/any.name.otf2");
  }

  /** Several chunks of calls with a counter and an attribute each, then records of no use here. */
  private static void busyRank(LibOtf2 out) {
    Random random = new Random(1);
    long attributes = out.call("AttributeList_New");
    long time = START;
    for (long call = 0, instructions = 0; call < 50_000; call++) {
      out.event(
          0,
          time,
          "Metric",
          0,
          1,
          new byte[] {4},
          new long[] {instructions += random.nextInt(9999)});
      out.call("AttributeList_AddUint64", attributes, 0, random.nextLong());
      out.attributed(0, attributes, time, "Enter", 0);
      out.event(0, time += random.nextInt(500), "Leave", 0);
    }
    out.event(0, time, "RmaPut", 0, 1, -1L, 5);
    out.event(0, time, "ProgramBegin", 0, 3, new int[] {1, 2, 3});
    out.event(0, time, "NonBlockingCollectiveRequest", 8);
    out.event(0, time, "NonBlockingCollectiveComplete", 11, 0, LibOtf2.UNDEFINED, 8, 8, 8);
    out.event(0, time, "BufferFlush", time + 300);
  }
}
