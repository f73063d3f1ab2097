package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Splitter;
import com.google.common.collect.Comparators;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.weft.analysis.Operations;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.diagnosis.overheads.Account;
import org.weft.diagnosis.overheads.Ledger;
import org.weft.diagnosis.overheads.Overhead;
import org.weft.diagnosis.waits.Steps;
import org.weft.model.Collective;
import org.weft.model.Progress;
import org.weft.model.Signature;
import org.weft.tests.support.Command;
import org.weft.tests.support.Programs;
import org.weft.tests.support.Run;
import org.weft.tests.support.Shared;
import tools.jackson.databind.JsonNode;

/**
 * Efficiencies, overheads, comparisons and the repository, on runs whose figures follow from
 * arithmetic.
 */
class OverheadTest {
  @TempDir Path folder;

  /** 8 ranks, 100 iterations, and an allreduce that ends 1 ms after the last arrival. */
  static Run imbalanced(boolean evenly) {
    Run run = new Run(8).costs(Run.MS, 0);
    return run.in(
        "main",
        () ->
            run.each(rank -> {
              for (int i = 0; i < 100; i++) {
                rank.work("solve", evenly ? 10_625_000 : (rank.id == 3 ? 15 : 10) * Run.MS)
                    .allreduce();
              }
            }));
  }

  @Test
  void isMpiTheProblem() throws IOException {
    Path trace = imbalanced(false).record().save(folder);
    JsonNode all = Command.ask("overheads", trace);
    near(
        all.at("/efficiencies/0"),
        Map.of(
            "duration_s",
            1.6,
            "load_balance",
            0.708,
            "communication_efficiency",
            0.938,
            "parallel_efficiency",
            0.664,
            "serialisation_efficiency",
            1.0));
    near(all.at("/classes/0"), Map.of("time_s", 4.3, "waiting_s", 3.5, "transfer_s", 0.8));
    assertEquals("collective", all.at("/classes/0/class").asString());
    assertEquals(3, all.at("/threads/7/rank").asInt());
    assertTrue(
        Command.weft("findings", trace)
            .succeeded()
            .contains("Parallel efficiency is 66.4%: imbalance on rank 3, not the network"));
    near(
        Command.ask("efficiencies", trace, "--start", "160ms", "--end", "320ms")
            .at("/efficiencies/0"),
        Map.of("load_balance", 0.708, "transfer_efficiency", 0.938));
    near(
        Command.ask("overheads", trace, "--region", "solve").get("totals"),
        Map.of("useful_s", 8.5, "overhead_s", 0.0));
  }

  @Test
  void whyTheSweepDoesNotScale() throws IOException {
    Run run = new Run(64).costs(0, 0);
    run.each(rank -> IntStream.range(0, 10).forEach(_ -> Programs.block(rank, 8)));
    Path file = run.record().save(folder);
    JsonNode all = Command.ask("overheads", file);
    near(
        all.at("/efficiencies/0"),
        Map.of(
            "duration_s",
            0.024,
            "parallel_efficiency",
            0.417,
            "load_balance",
            1.0,
            "serialisation_efficiency",
            0.417,
            "transfer_efficiency",
            1.0));
    assertTrue(all.at("/findings/0/summary").asString().contains("in turn"));
    assertEquals(
        64 * 0.014,
        all.get("classes").findValues("time_s").stream().mapToDouble(JsonNode::asDouble).sum(),
        1e-9);
    try (Trace trace = Trace.open(file, Progress.NONE)) {
      Steps steps = Steps.of(trace, Progress.NONE);
      Operations operations = trace.messages(Progress.NONE).operations();
      assertTrue(
          Comparators.isInStrictOrder(
              IntStream.range(0, 8).mapToObj(i -> steps.step(operations.first(9 * i))).toList(),
              Comparator.naturalOrder()),
          "no diagonal");
    }
  }

  @Test
  void didMyFixHelp() throws IOException {
    Path before = imbalanced(false).record().save(folder);
    Path after = imbalanced(true).record().save(folder);
    JsonNode both = Command.ask("compare", before, after, "--threshold", "0%");
    near(both.at("/runs/1"), Map.of("duration_s", 1.1625, "speedup", 1.6 / 1.1625));
    near(
        both.at("/call_paths/0"),
        Map.of("change_s", -3.5, "waiting_before_s", 3.5, "waiting_after_s", 0.0));
    assertEquals("[\"main\",\"MPI_Allreduce\"]", both.at("/call_paths/0/context").toString());
    Command.weft("compare", after, before, "--threshold", "37%").refused(3, "37.6% slower");
    Command.weft("compare", after, before, "--threshold", "38%").succeeded();
    assertEquals(
        Set.of("0.0"),
        Set.copyOf(Command.ask("compare", before, before).findValuesAsString("change_s")));
  }

  @Test
  void weakScalingExpectsTheSameTime() throws IOException {
    Function<Integer, Path> run =
        size ->
            new Run(size)
                .costs(0, 0)
                .each(rank -> rank.work("solve", (8 + size) * Run.MS).barrier())
                .record()
                .save(folder);
    JsonNode weak = Command.ask("compare", run.apply(2), run.apply(8), "--weak");
    near(weak.at("/runs/1"), Map.of("speedup", 2.5, "computation_scalability", 0.625));
    near(weak.at("/overheads/1"), Map.of("needed_s", 0.08, "additional_s", 0.048));
  }

  @Test
  void epochAgreesWithItsPublishedTable() throws IOException {
    Map<String, List<String>> table =
        Files.readAllLines(Shared.path("public/paraver/epoch-modelfactors.csv")).stream()
            .map(Splitter.on(';')::splitToList)
            .collect(Collectors.toMap(List::getFirst, row -> row));
    Path picture = folder.resolve("epoch.pdf");
    JsonNode runs =
        Command.ask(
                Stream.concat(
                        Stream.of("compare", "-o", picture),
                        Stream.of(1, 2, 4, 8, 16)
                            .map(size -> Shared.path("public/paraver/epoch-" + size)))
                    .toArray())
            .get("runs");
    for (String row :
        List.of(
            "IPC scalability",
            "Instruction scalability",
            "Frequency scalability",
            "Serialization efficiency",
            "Transfer efficiency")) {
      for (int i = 0; i < 5; i++) {
        assertEquals(
            Double.parseDouble(table.get(row).get(i + 1)) / 100,
            runs.get(i)
                .get(row.toLowerCase(Locale.ROOT).replace(' ', '_').replace('z', 's'))
                .asDouble(),
            row.endsWith("efficiency") ? 0.01 : 0.001,
            row);
      }
    }
    assertTrue(Command.run("pdftotext", picture, "-").succeeded().contains("Load balance"));
  }

  @Test
  void theRepositoryOutlivesItsTracesAndTakesWritersAtOnce() throws IOException {
    Path before = imbalanced(false).record().save(folder);
    Path after = imbalanced(true).record().save(folder);
    Path file = folder.resolve("runs? é.sqlite");
    JsonNode direct = Command.ask("compare", before, after);
    String name = "x'); DROP TABLE machine; --";
    List<CompletableFuture<JsonNode>> writers =
        Stream.of(before, after, before, after)
            .map(trace ->
                CompletableFuture.supplyAsync(
                    () ->
                        Assertions.assertDoesNotThrow(() ->
                            Command.ask(
                                "experiments",
                                "add",
                                trace,
                                "--application",
                                name,
                                "--repository",
                                file)),
                    task -> new Thread(task).start()))
            .toList();
    List<String> ids =
        writers.stream().map(writer -> "@" + writer.join().at("/experiments/0/id")).toList();
    Files.delete(before);
    Files.delete(after);
    assertEquals(direct, Command.ask("compare", ids.get(0), ids.get(1), "--repository", file));
    assertEquals(
        Collections.nCopies(3, name),
        Command.ask("experiments", "remove", ids.get(2), "--repository", file)
            .findValuesAsString("application"));
    assertEquals(
        "9\n",
        Command.run("sqlite3", file, "SELECT count(*) FROM region_summary WHERE name <> ''")
            .succeeded());
    Command.weft("compare", ids.get(0), ids.get(2), "--repository", file)
        .refused(1, "no experiment");
    Command.run("sqlite3", file, "PRAGMA user_version = 3").succeeded();
    Command.weft("experiments", "--repository", file).refused(1, "schema version is 3");
    Command.weft(
            "experiments",
            "--repository",
            Files.writeString(folder.resolve("letter"), "Dear reader".repeat(99)))
        .refused(1, "letter", "not a database");
  }

  private static void near(JsonNode row, Map<String, Double> wanted) {
    wanted.forEach((key, value) -> assertEquals(value, row.required(key).asDouble(), 6e-4, key));
  }

  @Test
  void aCallWithBlockInItsNameIsNoLock() {
    Run run =
        new Run(2)
            .each(rank ->
                rank.compute(rank.id * Run.MS)
                    .collective(
                        "MPI_Reduce_scatter_block",
                        Collective.REDUCE_SCATTER_BLOCK,
                        Signature.NONE));
    try (Trace trace = run.record().open(folder)) {
      Account all = Ledger.of(trace, Scope.whole(trace), Progress.NONE).total();
      assertEquals(0.001, all.waitingSeconds(Overhead.COLLECTIVE), 1e-9);
      assertEquals(0, all.seconds(Overhead.SYNCHRONISATION));
    }
  }
}
