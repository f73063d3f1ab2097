package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.weft.tests.support.Reports.listFindings;
import static org.weft.tests.support.Reports.runJson;
import static org.weft.tests.support.Run.MS;

import it.unimi.dsi.fastutil.ints.IntList;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.weft.model.Category;
import org.weft.model.Communicator;
import org.weft.model.Definitions;
import org.weft.model.Kind;
import org.weft.model.Location;
import org.weft.model.Region;
import org.weft.model.Signature;
import org.weft.tests.support.Command;
import org.weft.tests.support.Recording;
import org.weft.tests.support.Run;
import org.weft.tests.support.Shared;
import tools.jackson.databind.JsonNode;

/** Efficiencies count worker threads, and no devices, sensors or helper threads. */
class HybridEfficiencyTest {
  private static final List<String> RUNTIME_CALLS = List.of("!$omp barrier", "pthread_cond_wait");

  @TempDir Path directory;

  /** Saves the ranks of {@code run} as the locations of one rank, the last of the given type. */
  private Path saveAsOneRank(Run run, Location.Type lastType) {
    Recording recording = run.record();
    Definitions simulated = recording.definitions();
    simulated
        .regions()
        .replaceAll((_, region) ->
            RUNTIME_CALLS.contains(region.name())
                ? new Region(region.name(), Category.RUNTIME, "", 0)
                : region);
    List<Location> locations =
        IntStream.range(0, run.size())
            .mapToObj(i ->
                new Location(
                    i, "", 0, i, "node", i + 1 < run.size() ? Location.Type.THREAD : lastType))
            .toList();
    Definitions definitions =
        new Definitions(
            "simulated",
            "",
            1000 * MS,
            0,
            locations,
            simulated.regions(),
            Map.of(Run.WORLD, new Communicator("", IntList.of(0), IntList.of(), false)),
            Map.of(),
            Map.of());
    return new Recording(definitions, recording.events()).save(directory);
  }

  /** Thread 0 works for 100 ms, and the other threads only for the last 20 ms. */
  private static Run createSerialSection(int threadCount) {
    return new Run(threadCount)
        .each(thread ->
            (thread.id == 0 ? thread.work("read_input", 80 * MS) : thread.compute(80 * MS))
                .work("solve", 20 * MS));
  }

  @Test
  void idleWorkersLowerTheParallelEfficiency() {
    Path trace = saveAsOneRank(createSerialSection(4), Location.Type.THREAD);
    JsonNode row = runJson("efficiencies", trace).at("/efficiencies/0");
    assertEquals(0.4, row.get("parallel_efficiency").asDouble(), 1e-9);
    assertEquals(1, row.get("mpi_efficiency").asDouble(), 1e-9);
    assertEquals(0.4, row.get("thread_efficiency").asDouble(), 1e-9);
    assertEquals(List.of("serial_section"), listFindings(trace, "rule"));
  }

  @Test
  void globalEfficiencyCountsThreadsAlsoFromTheRepository() throws IOException {
    Path serial =
        saveAsOneRank(
            new Run(1).each(thread -> thread.work("all", 160 * MS)), Location.Type.THREAD);
    Path threaded = saveAsOneRank(createSerialSection(4), Location.Type.THREAD);
    Path repository = directory.resolve("runs.sqlite");
    Command.weft("experiments", "add", threaded, "--repository", repository).succeeded();
    JsonNode run = Command.ask("compare", serial, "@1", "--repository", repository).at("/runs/1");
    assertEquals(1.6, run.get("speedup").asDouble(), 1e-9);
    assertEquals(0.4, run.get("global_efficiency").asDouble(), 1e-9);
  }

  @Test
  void threadBarriersAreUnanalysedAndBlockTheAllClear() {
    Run run = new Run(2);
    run.rank(0).work("solve", 100 * MS);
    run.rank(1).work("solve", 90 * MS).work("!$omp barrier", 10 * MS);
    assertEquals(
        List.of("5.0% of the time is unanalysed"),
        listFindings(saveAsOneRank(run, Location.Type.THREAD), "summary"));
  }

  @ParameterizedTest
  @CsvSource({"pthread_cond_wait, THREAD, 1", "!$omp barrier, THREAD, 0.5", "sample, AUXILIARY, 1"})
  void onlyWorkersCount(String region, Location.Type type, double expectedEfficiency) {
    Run run = new Run(2);
    run.rank(0).work("solve", 100 * MS);
    run.rank(1).work(region, 50 * MS);
    assertEquals(
        expectedEfficiency,
        runJson("efficiencies", saveAsOneRank(run, type))
            .at("/efficiencies/0/parallel_efficiency")
            .asDouble(),
        1e-9);
  }

  @Test
  void waitingOfAListenerThreadGivesNoFinding() {
    Run run = new Run(2).costs(0, 0);
    run.rank(0).work("solve", 100 * MS).enter("MPI_Send");
    run.rank(0)
        .event(Signature.of(Kind.SEND, Signature.NONE).between(Run.WORLD, 0), 0, 8)
        .leave("MPI_Send");
    run.rank(1).enter("MPI_Recv").compute(100 * MS);
    run.rank(1)
        .event(Signature.of(Kind.RECEIVE, Signature.NONE).between(Run.WORLD, 0), 0, 8)
        .leave("MPI_Recv");
    Path trace = saveAsOneRank(run, Location.Type.THREAD);
    assertEquals(0.1, runJson("waits", trace).at("/totals/late_sender_s").asDouble(), 1e-9);
    assertEquals(List.of(), listFindings(trace, "summary"));
  }

  @Test
  void deviceGetsNoAllClear() {
    Run run = new Run(2);
    run.rank(0).work("train", 100 * MS);
    run.rank(1).work("gemm", 30 * MS);
    JsonNode findings =
        runJson("findings", saveAsOneRank(run, Location.Type.DEVICE)).get("findings");
    assertEquals(List.of("The devices are not judged"), findings.findValuesAsString("summary"));
    assertEquals(0.07, findings.at("/0/cost_s").asDouble(), 1e-9);
    assertTrue(findings.at("/0/explanation").asString().contains("computes for 30.0%"));
  }

  @ParameterizedTest
  @CsvSource({"1, 0.9953", "4, 0.4885", "8, 0.3252"})
  void imageMagickAgreesWithPublishedEfficiencies(int threadCount, double expectedEfficiency) {
    Path trace = Shared.path("public/paraver/imagemagick-omp" + threadCount);
    assertEquals(
        expectedEfficiency,
        runJson("efficiencies", trace).at("/efficiencies/0/parallel_efficiency").asDouble(),
        0.015 * expectedEfficiency);
  }
}
