package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.weft.tests.support.Reports.findRow;
import static org.weft.tests.support.Reports.listFindings;
import static org.weft.tests.support.Reports.runJson;
import static org.weft.tests.support.Run.MS;

import java.awt.Color;
import java.awt.image.BufferedImage;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.model.Category;
import org.weft.model.Collective;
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
import org.weft.tests.support.Recording;
import org.weft.tests.support.Run;
import tools.jackson.databind.JsonNode;

/** Time in calls whose partners are unknown is neither work, waiting nor transfer. */
class UnanalysedTimeTest {
  private static final double TOLERANCE = 1e-9;

  @TempDir Path directory;

  /** Two ranks work in turn for 10 ms, twice, and spend the other's turn in {@code call}. */
  private static Run createAlternatingRun(String call) {
    return new Run(2)
        .costs(0, 0)
        .each(rank ->
            IntStream.range(0, 4)
                .forEach(step -> rank.work(step % 2 == rank.id ? "solve" : call, 10 * MS)))
        .each(Run.Rank::barrier);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "MPI_Win_fence",
        "MPI_Win_start",
        "MPI_Neighbor_alltoall",
        "MPI_Comm_split",
        "MPI_Put",
        "MPI_Wait",
        "MPI_Recv",
        "MPI_Allreduce",
        "MPI_Test",
        "MPI_Probe",
        "MPI_Get_accumulate"
      })
  void callWithoutRecordsIsUnanalysed(String call) {
    Path trace = createAlternatingRun(call).record().save(directory);
    JsonNode overheads = runJson("overheads", trace);
    assertEquals(List.of("unanalysed"), overheads.get("classes").findValuesAsString("class"));
    assertEquals(0.04, overheads.at("/classes/0/time_s").asDouble(), TOLERANCE);
    assertEquals(0, overheads.at("/classes/0/transfer_s").asDouble());
    JsonNode efficiencies = overheads.at("/efficiencies/0");
    assertEquals(0.5, efficiencies.get("parallel_efficiency").asDouble(), TOLERANCE);
    assertTrue(efficiencies.get("transfer_efficiency").isNull());
    assertTrue(efficiencies.get("serialisation_efficiency").isNull());
    assertTrue(efficiencies.get("ideal_s").isNull());
    assertEquals("[0.5,1.0]", efficiencies.get("transfer_range").toString());
    assertEquals("[0.5,1.0]", efficiencies.get("serialisation_range").toString());
    assertEquals(List.of("unanalysed_time", "unanalysed_time"), listFindings(trace, "rule"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"MPI_Pack", "MPI_Type_commit", "MPI_Comm_rank"})
  void localCallIsRuntimeOverhead(String call) {
    Path trace = createAlternatingRun(call).record().save(directory);
    assertEquals(
        List.of("control"), runJson("overheads", trace).get("classes").findValuesAsString("class"));
    assertEquals("runtime_overhead", listFindings(trace, "rule").getFirst());
  }

  @Test
  void onlyCallsWithUnmatchedMessagesAreUnanalysed() {
    Run run = new Run(2).costs(2 * MS, 3 * MS);
    run.rank(0).compute(5 * MS).send(1, 0, 8).send(1, 99, 8);
    run.rank(1).receive(0, 0, 8);
    JsonNode classes = runJson("overheads", run.record().save(directory)).get("classes");
    assertEquals(
        0.003, findRow(classes, "class", "unanalysed").get("time_s").asDouble(), TOLERANCE);
    JsonNode analysed = findRow(classes, "class", "point_to_point");
    assertEquals(0.005, analysed.get("waiting_s").asDouble(), TOLERANCE);
    assertEquals(0.008, analysed.get("transfer_s").asDouble(), TOLERANCE);
  }

  @Test
  void collectiveWithMissingMemberKeepsOnlyItsKnownWaiting() {
    Recording recording =
        new Run(3)
            .costs(0, 0)
            .each(rank -> rank.work("solve", (1 + 4 * rank.id) * MS).allreduce())
            .record();
    recording.events().get(2).clear();
    Path trace = recording.save(directory);
    JsonNode allreduce = findRow(runJson("overheads", trace).get("calls"), "name", "MPI_Allreduce");
    assertEquals(0.004, allreduce.get("waiting_s").asDouble(), TOLERANCE);
    assertEquals(0.008, allreduce.get("unanalysed_s").asDouble(), TOLERANCE);
    assertEquals(0, allreduce.get("transfer_s").asDouble(), TOLERANCE);
    assertTrue(listFindings(trace, "summary").contains("1 of 3 ranks is not judged"));
    assertFalse(listFindings(trace, "rule").contains("transfer"));
  }

  @Test
  void truncatedRankCausesNoImbalanceVerdict() {
    Run run = new Run(2).costs(0, 0).each(rank -> rank.work("MPI_Init", MS).barrier());
    run.rank(0).work("solve", 100 * MS).work("MPI_Finalize", MS);
    run.rank(1).work("solve", 10 * MS);
    List<String> rules = listFindings(run.record().save(directory), "rule");
    assertTrue(rules.contains("unanalysed_time"));
    assertTrue(rules.contains("truncated_trace"));
    assertFalse(rules.contains("load_imbalance"));
  }

  @Test
  void ranksWithoutRecordedCommunicationGetNoAllClear() {
    Path trace = new Run(4).each(rank -> rank.work("solve", MS)).record().save(directory);
    assertEquals(
        List.of("Waiting between the ranks is not judged"), listFindings(trace, "summary"));
  }

  @Test
  void timelineDrawsUnanalysedTimeInItsOwnColour() {
    try (Trace trace = createAlternatingRun("MPI_Wait").record().open(directory)) {
      Layers layers = Layers.of(trace, Look.PLAIN, Layers.NONE, Progress.NONE);
      Timeline timeline = new Timeline(trace, Scope.whole(trace), Marks.NONE.withLayers(layers));
      Geometry geometry = timeline.geometry(900, 400);
      BufferedImage image = Pictures.image(timeline, 900, 400, 1, Progress.NONE);
      assertEquals(
          Ink.colour(Category.UNANALYSED),
          new Color(image.getRGB((int) geometry.x(2 * MS), (int) geometry.y(1.8))));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void classesWaitingAndCausesAgreeOnRandomRuns(int seed) {
    Random random = new Random(seed);
    Run run = new Run(5).each(rank -> rank.compute(random.nextInt(3) * MS));
    for (int step = 0; step < 400; step++) {
      Run.Rank sender = run.rank(random.nextInt(5)).work("f" + step % 3, random.nextInt(90_000));
      Run.Rank receiver = run.rank((sender.id + 1 + random.nextInt(4)) % 5);
      switch (random.nextInt(6)) {
        case 0 -> sender.work("MPI_Win_fence", random.nextInt(50_000));
        case 1 -> sender.send(receiver.id, 99, 8);
        case 2 -> run.each(rank -> rank.collective("MPI_Bcast", Collective.BROADCAST, sender.id));
        case 3 -> {
          sender.send(receiver.id, 0, 8);
          receiver
              .ireceive(sender.id, 0, 8)
              .work("MPI_Test", 9000)
              .work("f0", 700)
              .complete("MPI_Test");
        }
        case 4 -> {
          sender.send(receiver.id, 0, 8);
          receiver
              .enter("MPI_Sendrecv")
              .enter("library")
              .event(Signature.of(Kind.OTHER, Signature.NONE));
          receiver.receive(sender.id, 0, 8).leave("library").leave("MPI_Sendrecv");
        }
        default -> {
          sender.send(receiver.id, 0, 8);
          receiver.receive(sender.id, 0, 8);
        }
      }
    }
    Path trace = run.record().save(directory);
    JsonNode overheads = runJson("overheads", trace);
    double duration = overheads.at("/efficiencies/0/duration_s").asDouble();
    for (JsonNode thread : overheads.get("threads")) {
      assertEquals(
          duration, thread.get("useful_s").asDouble() + thread.get("overhead_s").asDouble(), 1e-9);
    }
    JsonNode waits = runJson("waits", trace);
    double waiting = sumField(waits.get("by_rank"), "wait_s");
    assertTrue(waiting > 0 && overheads.at("/totals/unanalysed_s").asDouble() > 0);
    assertEquals(waiting, overheads.at("/totals/waiting_s").asDouble(), 1e-9);
    assertEquals(waiting, sumField(waits.get("causes"), "cost_s"), 1e-5 * waiting);
  }

  private static double sumField(JsonNode rows, String field) {
    return rows.valueStream().mapToDouble(row -> row.get(field).asDouble()).sum();
  }
}
