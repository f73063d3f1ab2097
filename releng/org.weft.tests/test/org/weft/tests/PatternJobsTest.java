package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.SetMultimap;
import com.google.common.collect.TreeMultimap;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.weft.tests.support.Command;
import org.weft.tests.support.Programs;
import org.weft.tests.support.Run;
import org.weft.tests.support.Shared;
import org.weft.tests.support.Svg;
import tools.jackson.databind.JsonNode;

/** What does this code do, and did someone write a collective by hand? */
class PatternJobsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aHaloIsNamedWithItsGridAndItsLoopsInAnyOrderOfRanks(boolean permuted) throws IOException {
    List<Integer> rankAt = new ArrayList<>(IntStream.range(0, 64).boxed().toList());
    if (permuted) {
      Collections.shuffle(rankAt, new Random(4));
    }
    Path trace =
        steps(rank ->
            IntStream.of(Programs.faces(rankAt.indexOf(rank), false, 4, 4, 4))
                .map(rankAt::get)
                .toArray());
    JsonNode patterns = Command.ask("patterns", trace).get("patterns");
    assertEquals(1, patterns.size());
    assertEquals("halo", patterns.at("/0/kind").asString());
    assertEquals(
        "4×4×4 grid, 7-point, no wrap-around, 288 pairs", patterns.at("/0/details").asString());
    assertEquals(500, patterns.at("/0/instances").asInt());
    JsonNode loops = Command.ask("graph", trace).get("loops");
    assertEquals(List.of("50.0", "10.0"), loops.findValuesAsString("iterations").subList(0, 2));
    assertEquals(loops.at("/0/id"), loops.at("/1/inside/0"));
    assertEquals(288, Command.ask("matrix", trace).get("pairs").size());
  }

  @Test
  void aRandomSixRegularGraphIsIrregular() throws IOException {
    Random random = new Random(6);
    SetMultimap<Integer, Integer> neighbours = TreeMultimap.create();
    while (neighbours.size() < 6 * 64) {
      neighbours.clear();
      for (int cycle = 0; cycle < 3; cycle++) {
        List<Integer> order = new ArrayList<>(IntStream.range(0, 64).boxed().toList());
        Collections.shuffle(order, random);
        for (int i = 0; i < 64; i++) {
          neighbours.put(order.get(i), order.get((i + 1) % 64));
          neighbours.put(order.get((i + 1) % 64), order.get(i));
        }
      }
    }
    JsonNode answer = Command.ask("patterns", steps(rank -> Ints.toArray(neighbours.get(rank))));
    assertEquals(List.of("irregular"), answer.get("patterns").findValuesAsString("kind"));
    assertEquals(0, answer.at("/explained/messages").asDouble());
  }

  @Test
  void aBroadcastByHandHasItsAlgorithmRootMembersCountTimeSiteAndRemedy() throws IOException {
    int[] members = {5, 6, 7, 9, 1, 2, 3};
    Run run = new Run(10).costs(0, Run.MS);
    run.in(
        "main",
        () ->
            IntStream.range(0, 30)
                .forEach(_ ->
                    run.in(
                            "share_step",
                            () ->
                                IntStream.range(1, 7)
                                    .forEach(child -> {
                                      run.rank(members[(child - 1) / 2])
                                          .send(members[child], 3, 4096);
                                      run.rank(members[child])
                                          .receive(members[(child - 1) / 2], 3, 4096);
                                    }))
                        .each(Run.Rank::barrier)));
    Path trace = run.record().save(folder);
    JsonNode answer = Command.ask("patterns", trace);
    assertEquals(
        "broadcast, binary tree, 5, [1,2,3,5,6,7,9], 30, [\"main\",\"share_step\"]",
        Stream.of("kind", "algorithm", "root", "ranks", "instances", "context")
            .map(answer.at("/patterns/0")::get)
            .map(node -> node.isArray() ? node.toString() : node.asString())
            .collect(Collectors.joining(", ")));
    // Six sends of 1 ms; the receives end after 1, 2, 2, 3, 3 and 4 ms.
    assertEquals(30 * 0.021, answer.at("/findings/0/cost_s").asDouble(), 1e-9);
    assertEquals(
        "Call MPI_Bcast instead, on a communicator of the ranks that take part.",
        answer.at("/findings/0/remedy").asString());
    Command.weft("render", trace, "--view", "patterns", "-o", folder.resolve("a.svg")).succeeded();
    assertTrue(
        Svg.texts(folder.resolve("a.svg"))
            .containsAll(List.of("main > share_step", "P1  Broadcast (binary tree, root 5)", "9")));
  }

  @Test
  void phasesSplitWhereThePatternsChangeAndNotInsideALoop() throws IOException {
    Run run = new Run(9);
    run.in(
        "main",
        () ->
            run.each(rank -> {
              repeat(rank, 20, "setup", () -> Programs.block(rank, 3));
              for (int step = 0; step < 40; step++) {
                repeat(
                    rank.barrier(),
                    15,
                    "smooth",
                    () -> Programs.exchange(rank, Programs.faces(rank.id, false, 3, 3), 64));
                repeat(
                    rank.barrier(),
                    15,
                    "rotate",
                    () -> rank.send((rank.id + 1) % 9, 0, 8).receive((rank.id + 8) % 9, 0, 8));
              }
            }));
    JsonNode phases = Command.ask("phases", run.record().save(folder)).get("phases");
    assertEquals(List.of("1220", "20", "1200"), phases.findValuesAsString("instances"));
    assertEquals("  Wavefront", phases.at("/1/tree").asString());
  }

  @Test
  void withoutFunctionsTheLoopsAreTheContext() throws IOException {
    Run run =
        new Run(9)
            .each(rank -> {
              IntStream.range(0, 10)
                  .forEach(_ -> Programs.exchange(rank, Programs.faces(rank.id, false, 3, 3), 64));
              rank.barrier();
              IntStream.range(0, 20)
                  .forEach(
                      _ -> rank.send((rank.id + 1) % 9, 0, 8).receive((rank.id + 8) % 9, 0, 8));
            });
    assertEquals(
        Set.of("outer loop 1 halo 10", "outer loop 2 shift 20"),
        Command.ask("patterns", run.record().save(folder))
            .get("patterns")
            .valueStream()
            .map(row ->
                row.get("function").asString()
                    + " "
                    + row.get("kind").asString()
                    + " "
                    + row.get("instances"))
            .collect(Collectors.toSet()));
  }

  @Test
  void aStretchIsFoundAgainHoweverOftenItPolls() throws IOException {
    Random random = new Random(3);
    Run run =
        new Run(1)
            .each(rank ->
                "ABCABDABCXABC"
                    .chars()
                    .forEach(letter -> {
                      rank.work(Character.toString(letter), Run.MS);
                      IntStream.range(0, random.nextInt(4)).forEach(_ -> rank.work("MPI_Test", 0));
                    }));
    JsonNode matches =
        Command.ask("similar", run.record().save(folder), "--start", "6.5ms", "--end", "8.5ms")
            .get("matches");
    assertEquals(List.of("0.001", "0.007", "0.011"), matches.findValuesAsString("start_s"));
  }

  @Test
  void theMatrixOfManyRanksStaysSmallAndKeepsToOnePattern() throws IOException {
    Run run = new Run(4096);
    run.in(
        "main",
        () ->
            run.in(
                    "halo",
                    () ->
                        run.each(rank ->
                            Programs.exchange(
                                rank, Programs.faces(rank.id, false, 16, 16, 16), 64)))
                .in(
                    "ends",
                    () -> {
                      run.rank(0).send(4095, 0, 9);
                      run.rank(4095).receive(0, 0, 9);
                    }));
    Path trace = run.record().save(folder);
    assertEquals(
        "from,to,count,bytes,time_s,mpi_s",
        Command.weft("matrix", trace, "--pattern", "pairs", "--csv")
            .succeeded()
            .replaceFirst("(?s)\n0,4095,1,9,[^\n]*\n$", ""));
    assertEquals("[16,16,16]", Command.ask("patterns", trace).at("/patterns/0/grid").toString());
    Command.weft("render", trace, "--view", "matrix", "-o", folder.resolve("a.svg")).succeeded();
    assertTrue(Svg.texts(folder.resolve("a.svg")).contains("Bytes per 32×32 ranks, log scale"));
    assertTrue(Files.size(folder.resolve("a.svg")) < 500_000);
  }

  @Test
  void aPublicFourDimensionalStencilIsExplained() throws IOException {
    JsonNode answer = Command.ask("patterns", Shared.path("public/otf2/tracer-stencil4d-64"));
    assertEquals(
        List.of("2×2×4×4 grid, 9-point, wraps around, 384 pairs"),
        answer.get("patterns").findValuesAsString("details"));
    assertEquals(1, answer.at("/explained/messages").asDouble());
  }

  private static void repeat(Run.Rank rank, int times, String function, Runnable body) {
    for (int i = 0; i < times; i++) {
      rank.enter(function);
      body.run();
      rank.leave(function);
    }
  }

  /** 500 steps on 64 ranks, with an allreduce after every tenth. */
  private Path steps(IntFunction<int[]> neighbours) {
    return new Run(64)
        .each(rank -> {
          int[] own = neighbours.apply(rank.id);
          for (int step = 1; step <= 500; step++) {
            Programs.exchange(rank.compute(Run.MS), own, 2048);
            if (step % 10 == 0) {
              rank.allreduce();
            }
          }
        })
        .record()
        .save(folder);
  }
}
