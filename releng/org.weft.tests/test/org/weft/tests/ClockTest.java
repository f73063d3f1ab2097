package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.weft.analysis.ClockRepair;
import org.weft.analysis.Messages;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.model.Anomaly;
import org.weft.model.Kind;
import org.weft.model.Progress;
import org.weft.model.Signature;
import org.weft.tests.support.Command;
import org.weft.tests.support.LibOtf2;
import org.weft.tests.support.Programs;
import org.weft.tests.support.Recording;
import org.weft.tests.support.Run;
import org.weft.tests.support.Shared;
import tools.jackson.databind.JsonNode;

/** Can I trust this trace? */
class ClockTest {
  private static final long MS = Run.MS;
  private static final long LATENCY = 5000;

  @TempDir Path folder;

  @Test
  void aCutFileAnEarlyClockAndAFlushAreEachNamed() throws IOException {
    Path archive =
        LibOtf2.write(
            halo(rank -> rank.id / 16 == 2 ? -2 * MS : 0, true).record(), folder.resolve("run"));
    Path victim = archive.resolve("traces/7.evt");
    Files.write(victim, Arrays.copyOf(Files.readAllBytes(victim), 4000));
    JsonNode info = Command.ask("info", archive);
    assertEquals(List.of("node2"), info.get("clocks").findValuesAsString("node"));
    assertEquals(0.002, info.at("/clocks/0/offset_s").asDouble(), LATENCY * 1e-9);
    assertTrue(info.at("/messages/unmatched_sends").asInt() > 0);
    assertEquals(
        info.at("/messages/unmatched_sends").asDouble(),
        info.at("/messages/unmatched_receives").asDouble(),
        8);
    assertTrue(
        info.get("anomalies")
            .findValuesAsString("name")
            .contains("Messages received before they were sent"));

    String findings = Command.weft("findings", archive).succeeded();
    for (String part :
        List.of(
            "7.evt: the file is cut short at byte 4000",
            "have no partner",
            "node2, ranks 32-47 is 2.00 ms behind",
            "300 ms  The tracer stopped the program")) {
      assertTrue(findings.contains(part), part + " is not in " + findings);
    }
    JsonNode regions = Command.ask("profile", archive, "--ranks", 20).get("regions");
    assertEquals(
        List.of("Trace buffer flush", "compute"), regions.findValuesAsString("name").subList(0, 2));
    assertEquals(0.3, regions.at("/0/exclusive_s").asDouble(), 1e-9);
    assertEquals(0.05, regions.at("/1/exclusive_s").asDouble(), 1e-4);
  }

  @Test
  void aTraceWithoutViolationsIsLeftExactlyAsItIs() {
    try (Trace trace = halo(rank -> rank.id / 16 * LATENCY / 4, false).record().open(folder)) {
      assertTrue(trace == trace.repaired(Progress.NONE));
      assertEquals(List.of(), trace.clockRepair(Progress.NONE).offsets());
    }
  }

  @Test
  void aDriftIsRecovered() {
    Recording run = halo(_ -> 0, false).record();
    run.events()
        .subList(48, 64)
        .forEach(own ->
            own.replaceAll(event ->
                new Recording.Event(
                    event.ticks() - MS - event.ticks() / 2000, event.signature(), event.values())));
    try (Trace trace = run.open(folder)) {
      List<ClockRepair.Offset> offsets = trace.clockRepair(Progress.NONE).offsets();
      assertEquals(List.of("node3"), offsets.stream().map(ClockRepair.Offset::node).toList());
      assertEquals(1.0 / 2000, offsets.getFirst().drift(), 1e-5);
      assertInOrder(trace);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void clocksThatWanderAreRepairedAndTheStoredTraceStays(int seed) throws IOException {
    Random random = new Random(seed);
    Recording run = halo(_ -> random.nextInt(seed * 100_000), false).record();
    for (List<Recording.Event> own : run.events()) {
      double phase = 6 * random.nextDouble();
      own.replaceAll(event ->
          new Recording.Event(
              event.ticks() + (long) (50_000 * Math.sin(phase + event.ticks() / 5e6)),
              event.signature(),
              event.values()));
    }
    Path file = run.save(folder);
    byte[] stored = Files.readAllBytes(file);
    try (Trace trace = Trace.open(file, Progress.NONE)) {
      assertTrue(trace.clockRepair(Progress.NONE).movedEvents() > 0);
      assertInOrder(trace);
    }
    assertArrayEquals(stored, Files.readAllBytes(file));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sweep3d-16",
        "npb-cg-16",
        "npb-bt-16",
        "npb-btio-9",
        "lulesh-27",
        "amg-8",
        "snap-16",
        "handmade-12"
      })
  void afterRepairNoRealMessageArrivesBeforeItWasSent(String name) {
    try (Trace trace = Trace.open(Shared.unpack(name, folder), Progress.NONE)) {
      assertInOrder(trace);
    }
  }

  @Test
  void linksThatRoundingHasTurnedBackAreCountedAndPutInOrder() {
    try (Trace trace = Trace.open(Shared.unpack("simgrid-12", folder), Progress.NONE)) {
      assertEquals(0, backward(trace.repaired(Progress.NONE)));
      assertEquals(
          List.of(20L),
          trace.store().anomalies().stream()
              .filter(own -> own.name().contains("one tick"))
              .map(Anomaly::count)
              .toList());
    }
  }

  private static void assertInOrder(Trace recorded) {
    assertTrue(backward(recorded) > 0);
    Trace trace = recorded.repaired(Progress.NONE);
    assertEquals(0, backward(trace));
    for (int location = 0; location < trace.locations(); location++) {
      long[] last = {0};
      Scope.whole(trace)
          .forEachBlock(
              trace,
              location,
              Progress.NONE,
              events -> {
                for (int i = 0; i < events.count; last[0] = events.ticks[i++]) {
                  assertTrue(last[0] <= events.ticks[i] && events.ticks[i] <= trace.endTicks());
                }
              });
    }
  }

  private static long backward(Trace trace) {
    Messages messages = trace.messages(Progress.NONE);
    return IntStream.range(0, messages.endpoints())
        .filter(send ->
            messages.isSend(send)
                && messages.partner(send) >= 0
                && messages.ticks(messages.partner(send)) < messages.ticks(send))
        .count();
  }

  /** 50 steps of 1 ms on 64 ranks and four nodes; rank 20 may stop once for the tracer. */
  private static Run halo(ToLongFunction<Run.Rank> clockError, boolean flush) {
    return new Run(64)
        .costs(LATENCY, 100)
        .each(rank -> {
          rank.on("node" + rank.id / 16, 10 * MS + clockError.applyAsLong(rank));
          for (int step = 0; step < 50; step++) {
            rank.enter("compute");
            if (flush && rank.id == 20 && step == 30) {
              rank.event(Signature.of(Kind.FLUSH, -1), 300 * MS).compute(300 * MS);
            }
            Programs.exchange(
                rank.compute(MS).leave("compute"), Programs.faces(rank.id, false, 8, 8), 64);
          }
        });
  }
}
