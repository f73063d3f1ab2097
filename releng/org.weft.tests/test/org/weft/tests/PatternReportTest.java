package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.weft.model.Definitions;
import org.weft.tests.support.Command;
import org.weft.tests.support.Programs;
import org.weft.tests.support.Recording;
import org.weft.tests.support.Run;
import tools.jackson.databind.JsonNode;

/** The times, sizes and findings that {@code patterns} and {@code matrix} report. */
class PatternReportTest {
  @TempDir Path directory;

  @Test
  void timeIncludesPostingCompletionAndPollingOnce() throws IOException {
    Run run = new Run(9).costs(0, Run.MS);
    run.in(
        "main",
        () ->
            run.each(rank -> {
              int[] neighbours = Programs.faces(rank.id, false, 3, 3);
              IntStream.of(neighbours).forEach(peer -> rank.ireceive(peer, 0, 64));
              rank.work("MPI_Test", 2 * Run.MS);
              IntStream.of(neighbours).forEach(peer -> rank.isend(peer, 0, 64));
              rank.work("MPI_Testall", 3 * Run.MS).complete("MPI_Testall").barrier();
              rank.isend((rank.id + 1) % 9, 1, 8).work("MPI_Probe", 5 * Run.MS);
              rank.receive((rank.id + 8) % 9, 1, 8).complete("MPI_Wait");
            }));
    Path trace = run.record().save(directory);
    double expected =
        Command.ask("overheads", trace)
            .get("classes")
            .valueStream()
            .filter(row -> row.get("class").asString().equals("point_to_point"))
            .mapToDouble(row -> row.get("time_s").asDouble())
            .sum();
    JsonNode patterns = Command.ask("patterns", trace).get("patterns");
    assertEquals(expected, sumMpiSeconds(patterns), 1e-8);
    assertEquals(expected, sumMpiSeconds(Command.ask("matrix", trace).get("pairs")), 1e-8);
    // On each rank: MPI_Isend, MPI_Recv and MPI_Wait of 1 ms each, and the probe.
    assertEquals("shift", patterns.at("/1/kind").asString());
    assertEquals(9 * 0.008, patterns.at("/1/mpi_s").asDouble(), 1e-8);
  }

  @Test
  void matrixTimeOfBlockingMessagesEqualsPatternTime() throws IOException {
    Path trace = Programs.wavefront(3, 2, 4).record().save(directory);
    double expected = sumMpiSeconds(Command.ask("patterns", trace).get("patterns"));
    assertTrue(expected > 0);
    assertEquals(expected, sumMpiSeconds(Command.ask("matrix", trace).get("pairs")), 1e-8);
  }

  @Test
  void unknownSizesAreNullAndProveNoBarrier() throws IOException {
    Path trace = createDissemination("Pajé");
    JsonNode report = Command.ask("patterns", trace);
    assertTrue(report.at("/explained/bytes").isNull());
    assertTrue(report.at("/patterns/0/bytes").isNull());
    assertTrue(Command.ask("matrix", trace).at("/pairs/0/bytes").isNull());
    assertEquals(
        "[\"allgather\",\"barrier\",\"shift\"]", report.at("/patterns/0/could_be").toString());
    assertAsks(report, "no message sizes");
  }

  @Test
  void emptyMessagesOfOtf2AreABarrier() throws IOException {
    JsonNode report = Command.ask("patterns", createDissemination("OTF2"));
    assertEquals("0", report.at("/patterns/0/bytes").toString());
    assertEquals("Call MPI_Barrier instead.", report.at("/findings/0/remedy").asString());
  }

  @Test
  void callPathsOfOneFunctionShareOneFinding() throws IOException {
    Run run = new Run(8);
    for (String caller : List.of("setup", "solve", "verify")) {
      run.in(caller, () -> run.in("share", () -> sendDownTree(run, _ -> 64)));
    }
    JsonNode report = Command.ask("patterns", run.record().save(directory));
    assertEquals(3, report.get("patterns").size());
    assertEquals(
        List.of("Broadcast written by hand in share"),
        report.get("findings").findValuesAsString("summary"));
    assertEquals("hand_written_collective", report.at("/findings/0/rule").asString());
    assertEquals("Call MPI_Bcast instead.", report.at("/findings/0/remedy").asString());
    assertEquals(
        sumMpiSeconds(report.get("patterns")), report.at("/findings/0/cost_s").asDouble(), 1e-9);
  }

  @Test
  void unequalBlocksTakeTheVectorCall() throws IOException {
    for (int extraBytes : new int[] {0, 8}) {
      Run run = new Run(7);
      // Ranks 1 and 2 have two children each; rank 6, below rank 2, gets the extra bytes.
      sendDownTree(run, child -> (child < 3 ? 192 : 64) + (child % 4 == 2 ? extraBytes : 0));
      assertEquals(
          extraBytes == 0 ? "Call MPI_Scatter instead." : "Call MPI_Scatterv instead.",
          Command.ask("patterns", run.record().save(directory))
              .at("/findings/0/remedy")
              .asString());
    }
  }

  @Test
  void ringThatCouldBeAShiftAsks() throws IOException {
    Run run = new Run(4);
    for (int step = 0; step < 3; step++) {
      run.each(rank -> rank.send((rank.id + 1) % 4, 0, 64).receive((rank.id + 3) % 4, 0, 64));
    }
    assertAsks(Command.ask("patterns", run.record().save(directory)), "a pipeline or a shift");
  }

  @Test
  void gatherWhoseRootWritesEachBlockAsks() throws IOException {
    Run run = new Run(4);
    for (int sender = 1; sender < 4; sender++) {
      run.rank(sender).send(0, 0, 64);
      run.rank(0).receive(sender, 0, 64).work("MPI_File_write", Run.MS);
    }
    assertAsks(Command.ask("patterns", run.record().save(directory)), "I/O lies between");
  }

  @Test
  void rankThatSendsToSomeOthersAsks() throws IOException {
    Run run = new Run(9);
    for (int neighbour : Programs.faces(4, false, 3, 3)) {
      run.rank(4).send(neighbour, 0, 64);
      run.rank(neighbour).receive(4, 0, 64);
    }
    assertAsks(Command.ask("patterns", run.record().save(directory)), "may just be neighbours");
  }

  @Test
  void collectiveThatOverlapsOtherMessagesAsksForTheNonblockingCall() throws IOException {
    Run run = new Run(4);
    run.in(
        "main",
        () ->
            run.each(rank -> {
              rank.send(rank.id ^ 1, 0, 64).receive(rank.id ^ 1, 0, 64);
              rank.enter("serve").send(rank.id ^ 3, 1, 8).receive(rank.id ^ 3, 1, 8).leave("serve");
              rank.send(rank.id ^ 2, 0, 64).receive(rank.id ^ 2, 0, 64);
            }));
    JsonNode report = Command.ask("patterns", run.record().save(directory));
    assertAsks(report, "could deadlock");
    assertTrue(report.at("/findings/0/remedy").asString().contains("MPI_Iallreduce"));
  }

  private static void assertAsks(JsonNode report, String expectedReason) {
    JsonNode finding = report.at("/findings/0");
    assertTrue(finding.get("summary").asString().endsWith("?"), finding::toString);
    assertTrue(finding.get("explanation").asString().contains(expectedReason), finding::toString);
    assertFalse(finding.get("remedy").asString().contains("Call "), finding::toString);
  }

  private static double sumMpiSeconds(JsonNode rows) {
    return rows.valueStream().mapToDouble(row -> row.get("mpi_s").asDouble()).sum();
  }

  private static void sendDownTree(Run run, IntUnaryOperator bytesOfChild) {
    for (int child = 1; child < run.size(); child++) {
      run.rank((child - 1) / 2).send(child, 0, bytesOfChild.applyAsInt(child));
      run.rank(child).receive((child - 1) / 2, 0, bytesOfChild.applyAsInt(child));
    }
  }

  /** Saves a dissemination on 6 ranks whose sizes are all 0, as a trace of {@code format}. */
  private Path createDissemination(String format) {
    Run run = new Run(6);
    for (int distance : new int[] {1, 2, 4}) {
      run.each(rank ->
          rank.send((rank.id + distance) % 6, 0, 0).receive((rank.id + 6 - distance) % 6, 0, 0));
    }
    Recording recording = run.record();
    Definitions simulated = recording.definitions();
    return new Recording(
            new Definitions(
                format,
                simulated.creator(),
                simulated.ticksPerSecond(),
                simulated.records(),
                simulated.locations(),
                simulated.regions(),
                simulated.communicators(),
                simulated.files(),
                simulated.counters()),
            recording.events())
        .save(directory);
  }
}
