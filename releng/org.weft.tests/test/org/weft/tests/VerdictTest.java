package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.weft.tests.support.Reports.findRow;
import static org.weft.tests.support.Reports.listFindings;
import static org.weft.tests.support.Reports.runJson;
import static org.weft.tests.support.Run.MS;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.weft.model.Collective;
import org.weft.model.Kind;
import org.weft.model.Signature;
import org.weft.tests.support.Command;
import org.weft.tests.support.Run;
import tools.jackson.databind.JsonNode;

/** Findings name the right factor, and only remedies that can help. */
class VerdictTest {
  private static final double TOLERANCE = 1e-9;

  @TempDir Path directory;

  /** Adds a rooted collective that lasts {@code millis}, whatever the other members do. */
  private static void addRootedCall(Run.Rank rank, Collective operation, int root, long millis) {
    rank.enter("MPI_Reduce")
        .event(Signature.of(Kind.COLLECTIVE_BEGIN, Signature.NONE))
        .compute(millis * MS)
        .event(
            Signature.of(Kind.COLLECTIVE_END, operation.ordinal()).between(Run.WORLD, root), 8, 8)
        .leave("MPI_Reduce");
  }

  @ParameterizedTest
  @CsvSource({"GATHERV, 0", "REDUCE, -1", "BROADCAST, -1"})
  void membersWaitForLateRootOrUnnamedRoot(Collective operation, int root) {
    Run run =
        new Run(4)
            .costs(0, 0)
            .each(rank ->
                rank.work(rank.id == 0 ? "write_output" : "solve", (rank.id == 0 ? 100 : 1) * MS)
                    .collective("MPI_Gatherv", operation, root));
    Path trace = run.record().save(directory);
    JsonNode waits = runJson("waits", trace);
    assertEquals(0.297, waits.at("/totals/wait_in_rooted_collective_s").asDouble(), TOLERANCE);
    assertEquals("write_output", waits.at("/causes/0/context/0").asString());
    assertFalse(listFindings(trace, "rule").contains("transfer"));
  }

  @Test
  void onlyMembersThatOutlastTheLateOneWaitForIt() {
    Run run = new Run(4).each(rank -> rank.work("count", (rank.id == 1 ? 100 : 1) * MS));
    run.each(rank -> addRootedCall(rank, Collective.REDUCE, 0, rank.id % 2 == 0 ? 100 : 1));
    JsonNode totals = runJson("waits", run.record().save(directory)).get("totals");
    assertEquals(0.099, totals.get("early_reduce_s").asDouble(), TOLERANCE);
    assertEquals(0.099, totals.get("wait_in_rooted_collective_s").asDouble(), TOLERANCE);
  }

  @ParameterizedTest
  @CsvSource({"150, transfer, false", "30, load_imbalance, false", "1, load_imbalance, true"})
  void headlineNamesTheCostliestFactor(int latencyMillis, String rule, boolean clearsNetwork) {
    Run run =
        new Run(8)
            .costs(latencyMillis * MS, 0)
            .each(rank -> rank.work("solve", (rank.id == 0 ? 75 : 5) * MS).allreduce());
    JsonNode headline = runJson("findings", run.record().save(directory)).at("/findings/0");
    assertEquals(rule, headline.get("rule").asString());
    assertEquals(clearsNetwork, headline.get("summary").asString().contains("not the network"));
  }

  /** Each rank in turn works for 10 ms, while the other's send waits in {@code sendCall}. */
  private Path saveLateReceivers(String sendCall) {
    Run run = new Run(2).costs(0, 0);
    for (int step = 0; step < 4; step++) {
      Run.Rank sender = run.rank(step % 2);
      Signature send =
          Signature.of(sendCall.equals("MPI_Wait") ? Kind.ISEND : Kind.SEND, Signature.NONE)
              .between(Run.WORLD, 1 - sender.id);
      if (send.kind() == Kind.ISEND) {
        sender.enter("MPI_Isend").event(send, 0, 8, 1).leave("MPI_Isend").enter(sendCall);
        sender.compute(10 * MS + 1).event(Signature.of(Kind.ISEND_COMPLETE, Signature.NONE), 1);
      } else {
        sender.enter(sendCall).event(send, 0, 8).compute(10 * MS + 1);
      }
      sender.leave(sendCall);
      run.rank(1 - sender.id)
          .work("solve", 10 * MS)
          .enter("MPI_Recv")
          .compute(1)
          .event(Signature.of(Kind.RECEIVE, Signature.NONE).between(Run.WORLD, sender.id), 0, 8)
          .leave("MPI_Recv");
    }
    return run.record().save(directory);
  }

  @ParameterizedTest
  @CsvSource({"MPI_Ssend, true", "MPI_Wait, false"})
  void lateReceiversAreNoTransferAndGetOnlyNewRemedies(String sendCall, boolean advisesIsend) {
    JsonNode findings = runJson("findings", saveLateReceivers(sendCall)).get("findings");
    assertEquals(
        List.of("serialisation", "serialisation", "late_receiver"),
        findings.findValuesAsString("rule").stream().sorted(Comparator.reverseOrder()).toList());
    assertEquals(
        advisesIsend,
        findRow(findings, "rule", "late_receiver").get("remedy").asString().contains("MPI_Isend"));
  }

  /** Rank 1 sends after 30 ms and ranks 2 and 3 at once; rank 0 receives in the order of ranks. */
  @ParameterizedTest
  @CsvSource({"each, 0.02", "afterAll, 0", "waitall, 0"})
  void wrongOrderIsReportedOnlyWhereWorkCouldFillTheWait(String processing, double expectedCost) {
    Run run = new Run(4).costs(0, 0);
    for (int sender = 1; sender < 4; sender++) {
      run.rank(sender).work("produce", sender == 1 ? 30 * MS : 1).send(0, 0, 8);
      switch (processing) {
        case "each" -> run.rank(0).receive(sender, 0, 8).work("process", 10 * MS);
        case "afterAll" -> run.rank(0).receive(sender, 0, 8);
        default -> run.rank(0).ireceive(sender, 0, 8);
      }
    }
    run.rank(0).waitAll().work("process", 30 * MS);
    assertEquals(
        expectedCost,
        runJson("findings", run.record().save(directory))
            .get("findings")
            .valueStream()
            .filter(finding -> finding.get("rule").asString().equals("wrong_order"))
            .mapToDouble(finding -> finding.get("cost_s").asDouble())
            .sum(),
        TOLERANCE);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void blockingProbeIsLateSenderAndNotPolling(boolean blockingReceive) {
    Run run = new Run(2).costs(0, 0);
    run.rank(0).work("solve", 10 * MS).send(1, 0, 8);
    run.rank(1).work("MPI_Probe", 10 * MS);
    if (blockingReceive) {
      run.rank(1).receive(0, 0, 8);
    } else {
      run.rank(1).ireceive(0, 0, 8).waitAll();
    }
    Path trace = run.record().save(directory);
    JsonNode totals = runJson("waits", trace).get("totals");
    assertEquals(0.01, totals.get("late_sender_s").asDouble(), TOLERANCE);
    assertEquals(0, totals.get("polling_s").asDouble());
    assertFalse(listFindings(trace, "rule").contains("polling"));
  }

  @Test
  void testsOfNonBlockingCollectiveArePolling() {
    Signature end =
        Signature.of(Kind.ICOLLECTIVE_END, Collective.ALLREDUCE.ordinal()).between(Run.WORLD, -1);
    Run run = new Run(2);
    run.rank(1).work("solve", 5 * MS);
    run.each(rank ->
        rank.enter("MPI_Iallreduce")
            .event(Signature.of(Kind.ICOLLECTIVE_POST, Signature.NONE), 1)
            .leave("MPI_Iallreduce"));
    IntStream.range(0, 5).forEach(_ -> run.rank(0).work("MPI_Test", MS));
    run.each(rank -> rank.enter("MPI_Test").compute(1).event(end, 8, 8, 1).leave("MPI_Test"));
    JsonNode waits = runJson("waits", run.record().save(directory));
    assertEquals(0.005, waits.at("/totals/polling_s").asDouble(), TOLERANCE);
    assertEquals("solve", waits.at("/causes/0/context/0").asString());
  }

  @Test
  void pollingLoopHasNoSlowIterations() {
    Run run = new Run(2).costs(0, 0);
    run.rank(0).work("solve", 110 * MS).send(1, 0, 8);
    run.rank(1).ireceive(0, 0, 8);
    IntStream.range(0, 1000)
        .forEach(i -> run.rank(1).work("MPI_Test", i == 500 ? 9 * MS : MS / 10));
    run.rank(1).complete("MPI_Test");
    List<String> rules = listFindings(run.record().save(directory), "rule");
    assertTrue(rules.contains("polling"));
    assertFalse(rules.contains("slow_iteration"));
  }

  @Test
  void lateStartIsTheCauseOfTheFirstWait() {
    Run run = new Run(3).costs(0, 0);
    run.rank(0).compute(50 * MS);
    run.each(rank -> rank.barrier().work("solve", 10 * MS).barrier());
    Path trace = run.record().save(directory);
    JsonNode cause = runJson("waits", trace).at("/causes/0");
    assertEquals(0.1, cause.get("cost_s").asDouble(), TOLERANCE);
    assertEquals("Unrecorded time", cause.get("where").asString());
    assertTrue(listFindings(trace, "summary").contains("Others wait for rank 0 to start"));
  }

  @Test
  void oneFunctionUnderSeveralCallersGivesDistinctFindings() {
    Run run = new Run(4).costs(0, 0);
    for (String caller : List.of("restrict", "smooth", "interpolate")) {
      run.in(
          caller,
          () -> run.each(rank -> rank.work("resid", (rank.id == 2 ? 9 : 1) * MS).barrier()));
    }
    List<String> summaries = listFindings(run.record().save(directory), "summary");
    assertEquals(Set.copyOf(summaries).size(), summaries.size());
    assertTrue(summaries.contains("Load imbalance: rank 2 in resid (under smooth)"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"MPI_Sendrecv", "MPI_Waitall"})
  void lateReceiverAfterLateSenderIsWaitingToo(String call) {
    Run run = new Run(3).costs(0, 0);
    run.rank(0).work("prepare", 2 * MS).send(1, 0, 8).barrier();
    run.rank(1)
        .work("prepare", 0)
        .enter(call)
        .event(createMessage(Kind.SEND, 2), 0, 8)
        .compute(40 * MS + 1);
    run.rank(1).event(createMessage(Kind.RECEIVE, 0), 0, 8).leave(call).barrier();
    run.rank(2)
        .work("solve", 40 * MS)
        .enter("MPI_Recv")
        .event(createMessage(Kind.RECEIVE, 1), 0, 8);
    run.rank(2).leave("MPI_Recv").barrier();
    Path trace = run.record().save(directory);
    JsonNode waits = runJson("waits", trace);
    assertEquals(0.002, waits.at("/totals/late_sender_s").asDouble(), TOLERANCE);
    assertEquals(0.038, waits.at("/totals/further_late_receiver_s").asDouble(), TOLERANCE);
    assertEquals("solve", waits.at("/causes/0/context/0").asString());
    assertEquals(0.076, waits.at("/causes/0/cost_s").asDouble(), 1e-6);
    assertFalse(listFindings(trace, "rule").contains("transfer"));
  }

  /**
   * The sender computes for 40 ms before its wait; the receive ends {@code transferMillis} later.
   */
  @ParameterizedTest
  @CsvSource({"1, 0.04", "100, 0"})
  void receiveThatEndsJustAfterTheSendersWaitMissesProgress(int transferMillis, double expected) {
    Run run = new Run(2).costs(0, 0);
    run.rank(0).isend(1, 0, 8).work("solve", 40 * MS).waitAll();
    run.rank(1).enter("MPI_Recv").compute((40 + transferMillis) * MS);
    run.rank(1).event(createMessage(Kind.RECEIVE, 0), 0, 8).leave("MPI_Recv");
    Path trace = run.record().save(directory);
    assertEquals(
        expected, runJson("waits", trace).at("/totals/missing_progress_s").asDouble(), TOLERANCE);
    assertEquals(expected == 0, listFindings(trace, "rule").contains("transfer"));
  }

  @Test
  void timeBetweenPollsGetsAQuestionAndNoAllClear() {
    Run run = new Run(2).costs(0, 0);
    run.rank(0).work("solve", 100 * MS).send(1, 0, 8);
    IntStream.range(0, 100).forEach(_ -> run.rank(1).work("MPI_Iprobe", 1000).compute(MS - 1000));
    run.rank(1).receive(0, 0, 8);
    assertEquals(
        List.of("Is the time between polls useful work?"),
        listFindings(run.record().save(directory), "summary"));
  }

  @Test
  void waitingForUnselectedRanksIsNoTransfer() throws IOException {
    Run run = new Run(4).costs(0, 0);
    run.each(rank -> rank.work("solve", (rank.id == 1 ? 40 : 10) * MS).allreduce());
    assertEquals(
        List.of(
            "Parallel efficiency is 25.0%: the selected ranks wait for others",
            "Load imbalance: rank 1 in solve"),
        Command.ask("findings", run.record().save(directory), "--ranks", 0)
            .findValuesAsString("summary"));
  }

  @Test
  void unevenLoopHasNoSlowIteration() {
    Run run = new Run(2).costs(0, 0);
    for (int step = 1; step <= 30; step++) {
      long millis = step == 18 ? 150 : step % 5 == 0 ? 30 : 1;
      run.each(rank -> rank.work("solve", millis * MS).allreduce());
    }
    assertEquals(List.of(), listFindings(run.record().save(directory), "summary"));
  }

  private static Signature createMessage(Kind kind, int peer) {
    return Signature.of(kind, Signature.NONE).between(Run.WORLD, peer);
  }

  @Test
  void flushRemedyNamesNoSettingOfAnotherTracer() {
    Run run = new Run(1);
    run.rank(0).enter("solve").event(Signature.of(Kind.FLUSH, Signature.NONE), 5 * MS);
    run.rank(0).compute(100 * MS).leave("solve");
    JsonNode findings = runJson("trust", run.record().save(directory)).get("findings");
    assertFalse(
        findRow(findings, "rule", "tracer_overhead").get("remedy").asString().contains("SCOREP"));
  }
}
