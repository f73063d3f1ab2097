package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Maps;
import it.unimi.dsi.fastutil.ints.IntList;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.weft.analysis.Operations;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.diagnosis.waits.Causes;
import org.weft.diagnosis.waits.CriticalPath;
import org.weft.diagnosis.waits.State;
import org.weft.diagnosis.waits.Steps;
import org.weft.diagnosis.waits.Waits;
import org.weft.model.Category;
import org.weft.model.Collective;
import org.weft.model.Communicator;
import org.weft.model.Kind;
import org.weft.model.Progress;
import org.weft.model.Signature;
import org.weft.render.Ink;
import org.weft.render.Pictures;
import org.weft.render.timeline.Geometry;
import org.weft.render.timeline.Layers;
import org.weft.render.timeline.Look;
import org.weft.render.timeline.Marks;
import org.weft.render.timeline.Timeline;
import org.weft.tests.support.Command;
import org.weft.tests.support.Programs;
import org.weft.tests.support.Recording;
import org.weft.tests.support.Run;
import tools.jackson.databind.JsonNode;

/** Wait states and their causes, on runs whose answers follow from arithmetic. */
class WaitTest {
  private static final long MS = Run.MS;

  @TempDir Path folder;

  /** Who made everyone wait? */
  static Run chain() {
    Run run = new Run(4).costs(0, 0);
    return run.in(
        "main",
        () -> {
          run.rank(0).work("prepare", 5 * MS).send(1, 0, 8);
          run.rank(1).receive(0, 0, 8).send(2, 0, 8);
          run.rank(2).receive(1, 0, 8).send(3, 0, 8);
          run.rank(3).receive(2, 0, 8).work("finish", MS);
        });
  }

  @Test
  void aChainsWaitingIsAllChargedToItsFirstRank() throws IOException {
    JsonNode answer = Command.ask("waits", chain().record().save(folder));
    assertEquals(0.015, answer.at("/totals/late_sender_s").asDouble(), 1e-12);
    assertArrayEquals(
        new double[] {0.015, 0, 0, 0}, numbers(answer.get("delay_cost_s_by_rank")), 1e-9);
    assertEquals(0.005, answer.at("/causes/0/direct_s").asDouble(), 1e-9);
    assertEquals(0.010, answer.at("/causes/0/propagated_s").asDouble(), 1e-9);
    assertEquals("[\"main\",\"prepare\"]", answer.at("/causes/0/context").toString());
    assertArrayEquals(
        new double[] {0.005, 0, 0, 0.001}, numbers(answer.get("critical_path_s_by_rank")), 1e-9);
    assertEquals(
        List.of("Load imbalance: rank 0 in prepare"),
        answer.get("findings").findValuesAsString("summary"));
    assertEquals(0.015, answer.at("/by_pattern/0/wait_s").asDouble(), 1e-12);
  }

  @Test
  void aRangeClipsTheWaitsAndKeepsTheirCauses() throws IOException {
    JsonNode answer =
        Command.ask("waits", chain().record().save(folder), "--start", "3ms", "--ranks", 3);
    assertEquals(0.002, answer.at("/totals/late_sender_s").asDouble(), 1e-12);
    assertArrayEquals(
        new double[] {0.002, 0, 0, 0}, numbers(answer.get("delay_cost_s_by_rank")), 1e-9);
  }

  @Test
  void oneSlowRankIsNamedAndAnEvenRunHasNoFindings() throws IOException {
    LongFunction<Path> run =
        slow ->
            new Run(8)
                .costs(MS, 0)
                .each(rank ->
                    IntStream.range(0, 100)
                        .forEach(
                            _ -> rank.work("compute", rank.id == 3 ? slow : 10 * MS).allreduce()))
                .record()
                .save(folder);
    JsonNode findings = Command.ask("findings", run.apply(15 * MS)).get("findings");
    assertEquals(
        List.of(
            "Parallel efficiency is 66.4%: imbalance on rank 3, not the network",
            "Load imbalance: rank 3 in compute", "Rank 3 computes more than the others"),
        findings.findValuesAsString("summary"));
    assertEquals(3.5, findings.at("/1/cost_s").asDouble(), 1e-6);
    assertTrue(findings.at("/1/remedy").asString().startsWith("The network is not the cause"));
    assertTrue(
        Command.weft("findings", run.apply(10 * MS)).succeeded().startsWith("Nothing stands out"));
    JsonNode compute = Command.ask("calltree", run.apply(15 * MS)).at("/call_paths/0");
    assertEquals(
        "8.5 1.0 1.0625 1.5 3",
        Stream.of("inclusive_s", "least_s", "mean_s", "most_s", "most_rank")
            .map(id -> compute.get(id).asString())
            .collect(Collectors.joining(" ")));
  }

  @Test
  void oneSlowIterationIsNamedWithItsRank() throws IOException {
    Run run =
        new Run(16)
            .each(rank ->
                IntStream.rangeClosed(1, 2000)
                    .forEach(step ->
                        rank.work("compute", step == 1234 && rank.id == 11 ? 30 * MS : 10 * MS)
                            .allreduce()));
    JsonNode findings = Command.ask("findings", run.record().save(folder)).get("findings");
    assertEquals(
        List.of("Iteration 1,234 of the loop is slow"), findings.findValuesAsString("summary"));
    assertEquals("[11]", findings.at("/0/ranks").toString());
    assertEquals(16 * 0.02, findings.at("/0/cost_s").asDouble(), 1e-6);
  }

  @ParameterizedTest
  @CsvSource({
    "BARRIER, -1, wait_at_barrier, 14, 0",
    "ALLREDUCE, -1, wait_at_nxn, 14, 0",
    "ALLTOALLV, -1, wait_at_alltoallv, 14, 0",
    "BROADCAST, 2, late_broadcast, 4, 9",
    "REDUCE, 2, early_reduce, 3, 11",
    "SCAN, -1, early_scan, 8, 0"
  })
  void eachCollectiveWaitsInItsOwnWay(
      Collective operation, int root, String state, int millis, int rootedMillis) {
    int[] arrivals = {1, 7, 4, 2};
    Run run =
        new Run(4)
            .costs(0, 0)
            .each(rank ->
                rank.work(
                        "before",
                        (arrivals[rank.id]
                                + (operation == Collective.BROADCAST && rank.id == 3 ? 1 : 0))
                            * MS)
                    .collective("MPI_Bcast", operation, root));
    assertEquals(
        Maps.filterValues(
            Map.of(
                State.valueOf(state.toUpperCase(Locale.ROOT)),
                millis * MS,
                State.WAIT_IN_ROOTED_COLLECTIVE,
                rootedMillis * MS),
            ticks -> ticks > 0),
        totals(run.record()));
  }

  @Test
  void lateReceiversWrongOrderAndFinalizeAreToldApart() {
    Run run = new Run(3).costs(0, 0);
    run.rank(0)
        .enter("MPI_Ssend")
        .event(Signature.of(Kind.SEND, -1).between(0, 1), 9, 8)
        .compute(4 * MS)
        .leave("MPI_Ssend")
        .send(2, 0, 8);
    run.rank(1)
        .compute(3 * MS)
        .enter("MPI_Recv")
        .event(Signature.of(Kind.RECEIVE, -1).between(0, 0), 9, 8)
        .leave("MPI_Recv")
        .send(2, 0, 8);
    run.rank(2).receive(0, 0, 8).receive(1, 0, 8);
    run.each(rank -> rank.work("MPI_Finalize", 2 * MS));
    assertEquals(
        Map.of(State.LATE_RECEIVER, 3 * MS, State.WRONG_ORDER, 4 * MS, State.WAIT_AT_FINALIZE, MS),
        totals(run.record()));
  }

  @Test
  void pollingCountsOnlyTheTestsBeforeTheSend() {
    Run run = new Run(2).costs(0, 0);
    run.rank(0).compute(10 * MS).send(1, 0, 8);
    run.rank(1).ireceive(0, 0, 8);
    IntStream.range(0, 4).forEach(_ -> run.rank(1).work("MPI_Test", 2 * MS).work("other", MS));
    run.rank(1).complete("MPI_Test");
    assertEquals(Map.of(State.POLLING, 7 * MS), totals(run.record()));
  }

  @Test
  void nonBlockingCollectivesMatchInTheOrderOfTheirStarts() {
    Signature post = Signature.of(Kind.ICOLLECTIVE_POST, -1);
    Signature barrier =
        Signature.of(Kind.ICOLLECTIVE_END, Collective.BARRIER.ordinal()).between(0, -1);
    Signature allreduce =
        Signature.of(Kind.ICOLLECTIVE_END, Collective.ALLREDUCE.ordinal()).between(0, -1);
    Run run =
        new Run(2)
            .each(rank ->
                rank.enter("MPI_Ibarrier")
                    .event(post, 1)
                    .leave("MPI_Ibarrier")
                    .compute(rank.id * 5 * MS)
                    .enter("MPI_Iallreduce")
                    .event(post, 2)
                    .leave("MPI_Iallreduce"));
    run.rank(0)
        .compute(MS)
        .enter("MPI_Wait")
        .compute(5 * MS)
        .event(allreduce, 8, 8, 2)
        .leave("MPI_Wait")
        .enter("MPI_Wait")
        .event(barrier, 0, 0, 1)
        .leave("MPI_Wait");
    run.rank(1)
        .enter("MPI_Waitall")
        .event(barrier, 0, 0, 1)
        .event(allreduce, 8, 8, 2)
        .leave("MPI_Waitall");
    assertEquals(Map.of(State.WAIT_AT_NXN, 4 * MS), totals(run.record()));
  }

  @Test
  void onAnInterCommunicatorEachSideWaitsForTheOther() {
    int[] arrivals = {1, 9, 3, 4};
    Recording run =
        new Run(4)
            .costs(0, 0)
            .each(rank -> rank.work("before", arrivals[rank.id] * MS).allreduce())
            .record();
    run.definitions()
        .communicators()
        .put(Run.WORLD, new Communicator("", IntList.of(0, 1), IntList.of(2, 3), false));
    assertEquals(Map.of(State.WAIT_AT_NXN, (3 + 6 + 5) * MS), totals(run));
  }

  @Test
  void whatCannotBeKnownIsSaidAndACircleEnds() {
    Run run =
        new Run(2)
            .each(rank ->
                rank.enter("MPI_Recv")
                    .compute(MS)
                    .event(Signature.of(Kind.RECEIVE, -1).between(0, 1 - rank.id), 0, 8)
                    .leave("MPI_Recv")
                    .compute(MS)
                    .send(1 - rank.id, 0, 8)
                    .send(1 - rank.id, 5, 8)
                    .work("MPI_Win_fence", 3 * MS));
    Path trace = run.record().save(folder);
    assertTrue(
        Command.weft("waits", trace, "--clocks", "recorded")
            .succeeded()
            .matches(
                "(?s).*2 sends and receives that have no partner.*Unanalysed.*6.00 ms in MPI_Win_fence.*"));
    assertTrue(Command.weft("findings", trace).succeeded().contains("in a circle"));
    Command.weft("render", trace, "--view", "logical", "-o", folder.resolve("a.svg")).succeeded();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5})
  void allWaitingIsChargedAndTheCriticalPathSpansTheRun(int seed) {
    Random random = new Random(seed);
    Run run = new Run(7).each(Run.Rank::barrier);
    for (int i = 0; i < 6000; i++) {
      int from = random.nextInt(random.nextInt(50) == 0 ? 7 : 4);
      int to = (from + 1 + random.nextInt(2)) % (from < 4 && random.nextInt(400) > 0 ? 4 : 7);
      run.rank(from).work("f" + random.nextInt(3), random.nextInt(100_000)).send(to, 0, 8);
      run.rank(to).receive(from, 0, 8);
      if (random.nextInt(1500) == 0) {
        run.each(Run.Rank::allreduce);
      }
    }
    try (Trace trace = run.record().open(folder)) {
      Waits waits = Waits.of(trace, Progress.NONE);
      long[] waiting = {0};
      waits.forEach(Scope.whole(trace), wait -> waiting[0] += waits.ticks(wait));
      assertEquals(
          waiting[0],
          Causes.of(waits, Scope.whole(trace), Progress.NONE).stream()
              .mapToDouble(Causes.Cost::ticks)
              .sum(),
          waiting[0] * 1e-5);
      CriticalPath path = CriticalPath.of(trace, Progress.NONE);
      assertEquals(
          trace.endTicks(),
          IntStream.range(0, path.legs())
              .mapToLong(leg -> path.endTicks(leg) - path.startTicks(leg))
              .sum());
    }
  }

  @Test
  void inLogicalTimeAWavefrontIsADiagonal() {
    try (Trace trace = Programs.wavefront(4, 1, 1).record().open(folder)) {
      Steps steps = Steps.of(trace, Progress.NONE);
      Operations operations = trace.messages(Progress.NONE).operations();
      assertEquals(
          List.of(1, 2, 4, 6),
          IntStream.range(0, 4).mapToObj(rank -> steps.step(operations.first(rank))).toList());
      assertEquals(
          Set.of(steps.last()),
          IntStream.range(0, 16)
              .mapToObj(rank -> steps.step(operations.end(rank) - 1))
              .collect(Collectors.toSet()));
    }
  }

  @Test
  void waitingIsDrawnApartFromTransfer() {
    Run run = new Run(2).costs(2 * MS, 0);
    run.rank(0).work("prepare", 6 * MS).send(1, 0, 8);
    run.rank(1).receive(0, 0, 8);
    try (Trace trace = run.record().open(folder)) {
      Timeline timeline =
          new Timeline(
              trace,
              Scope.whole(trace),
              Marks.NONE.withLayers(Layers.of(trace, Look.PLAIN, Layers.NONE, Progress.NONE)));
      Geometry geometry = timeline.geometry(900, 400);
      BufferedImage image = Pictures.image(timeline, 900, 400, 1, Progress.NONE);
      assertEquals(
          List.of(Ink.WAITING, Ink.colour(Category.RECEIVE)),
          LongStream.of(59, 61)
              .mapToObj(tenths ->
                  new Color(
                      image.getRGB((int) geometry.x(tenths * MS / 10), (int) geometry.y(1.8))))
              .toList());
    }
  }

  private Map<State, Long> totals(Recording run) {
    try (Trace trace = run.open(folder)) {
      Waits waits = Waits.of(trace, Progress.NONE);
      Map<State, Long> totals = new HashMap<>();
      waits.forEach(
          Scope.whole(trace),
          wait -> totals.merge(waits.state(wait), waits.ticks(wait), Long::sum));
      return totals;
    }
  }

  private static double[] numbers(JsonNode list) {
    return list.valueStream().mapToDouble(JsonNode::asDouble).toArray();
  }
}
