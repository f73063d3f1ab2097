package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.weft.analysis.Trace;
import org.weft.model.Progress;
import org.weft.patterns.Pattern;
import org.weft.patterns.Patterns;
import org.weft.patterns.Shape;
import org.weft.tests.support.Programs;
import org.weft.tests.support.Run;

/** Traffic that resembles a collective is not named as one, at any length of the run. */
class FalseCollectiveTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(ints = {4, 5})
  void shiftWithTagPerStepKeepsItsName(int rankCount) {
    for (int stepCount : new int[] {rankCount, 2 * rankCount - 1, 20, 300}) {
      Run run = createRun(rankCount, rank -> shift(rank, rankCount, stepCount, step -> step));
      assertEquals(List.of("shift " + stepCount), listPatterns(run));
    }
  }

  @Test
  void shiftWithArbitraryOrCyclicTagsKeepsItsName() {
    for (IntUnaryOperator tag :
        List.<IntUnaryOperator>of(step -> step * step, step -> step % 2, step -> step % 3)) {
      assertEquals(
          List.of("shift 20"), listPatterns(createRun(4, rank -> shift(rank, 4, 20, tag))));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 6})
  void computationBeforeForwardingMakesRingAShift(int stepCount) {
    for (Consumer<Run.Rank> work :
        List.<Consumer<Run.Rank>>of(
            rank -> rank.work("solve", 200), rank -> rank.compute(Run.MS))) {
      Run run =
          createRun(
              4,
              rank ->
                  repeat(
                      stepCount,
                      _ -> {
                        work.accept(rank);
                        shift(rank, 4, 1, _ -> 0);
                      }));
      assertEquals(List.of("shift " + stepCount), listPatterns(run));
    }
  }

  @Test
  void ringAllreduceMayReduceInItsFirstLap() {
    Run run =
        createRun(
            4,
            rank -> {
              repeat(
                  3,
                  _ -> {
                    shift(rank, 4, 1, _ -> 0);
                    rank.work("add", Run.MS);
                  });
              shift(rank, 4, 3, _ -> 0);
            });
    assertEquals(List.of("allreduce 1"), listPatterns(run));
  }

  @Test
  void onePreemptedRankDoesNotRenameRingAllgather() {
    Run run =
        createRun(
            4,
            rank -> repeat(3, _ -> shift(rank.compute(rank.id == 1 ? Run.MS : 500), 4, 1, _ -> 0)));
    assertEquals(List.of("allgather 1"), listPatterns(run));
  }

  @Test
  void loopOfVaryingLengthBetweenBarriersIsAShift() {
    Run run =
        createRun(
            4,
            rank ->
                IntStream.of(3, 8, 6, 1).forEach(count -> shift(rank.barrier(), 4, count, _ -> 0)));
    assertEquals(List.of("shift 18"), listPatterns(run));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 5, 8, 10})
  void ringBenchmarkInBothDirectionsIsAHalo(int iterationCount) {
    Run run =
        createRun(
            6,
            rank -> {
              int right = (rank.id + 1) % 6;
              int left = (rank.id + 5) % 6;
              repeat(
                  iterationCount,
                  _ ->
                      rank.send(right, 1, 8)
                          .receive(left, 1, 8)
                          .send(left, 2, 8)
                          .receive(right, 2, 8));
            });
    assertEquals(List.of("halo " + iterationCount), listPatterns(run));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 4, 6})
  void tokenRingIsAPipeline(int lapCount) {
    Run run = new Run(4);
    run.in("main", () -> repeat(4 * lapCount, hop -> transfer(run, hop % 4, (hop + 1) % 4, 0, 64)));
    assertEquals(List.of("pipeline " + lapCount), listPatterns(run));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void masterWithTwoWorkersIsNoShift(int master) {
    Run run = new Run(3);
    repeat(8, i -> transfer(run, master, (master + 1 + i / 4) % 3, 1, 4L * (i % 4 + 1)));
    repeat(6, i -> transfer(run, (master + 1 + i / 3) % 3, master, 2, 4L * (i % 3 + 1)));
    assertEquals(List.of("master_worker 1"), listPatterns(run));
  }

  @Test
  void repeatedHaloOnThreeRanksHasNoMaster() {
    Run run =
        createRun(
            3,
            rank -> repeat(5, _ -> Programs.exchange(rank, Programs.faces(rank.id, false, 3), 64)));
    assertEquals(List.of("halo 5"), listPatterns(run));
  }

  /** With 2,048 ranks in the episode, a window holds 512 steps of each. */
  @ParameterizedTest
  @ValueSource(ints = {150, 230})
  void wavefrontStaysWholeAcrossWindows(int sweepCount) {
    Run run = new Run(2048);
    repeat(16, id -> repeat(sweepCount, _ -> Programs.block(run.rank(id), 4)));
    IntStream.range(15, 2047).forEach(id -> transfer(run, id, id + 1, 9, 8));
    assertEquals(
        List.of("wavefront " + sweepCount),
        listPatterns(run).stream()
            .filter(pattern -> pattern.matches("(wavefront|broadcast|reduce|allreduce) .*"))
            .toList());
  }

  @Test
  void sweepThatTheTraceCutsOffIsNoBroadcast() {
    Run run = new Run(4 * 4);
    run.in(
        "main",
        () -> {
          repeat(6, _ -> run.in("sweep", () -> sweep(run)));
          run.in(
              "sweep",
              () -> {
                transfer(run, 0, 1, 0, 64);
                transfer(run, 0, 4, 0, 64);
                transfer(run, 1, 2, 0, 64);
              });
        });
    assertEquals(List.of("wavefront 6", "irregular 1"), listPatterns(run));
  }

  @Test
  void randomTrafficHoldsNoTrees() {
    Random random = new Random(1);
    Run run = new Run(4);
    repeat(
        200,
        _ -> {
          repeat(
              3,
              _ -> {
                int sender = random.nextInt(4);
                int receiver = (sender + 1 + random.nextInt(3)) % 4;
                transfer(run, sender, receiver, 0, 8 + random.nextInt(4000));
              });
          run.each(Run.Rank::barrier);
        });
    assertNoCollective(run);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void loopThatSendsAlongATreeBeforeReceivingIsNoCollective(boolean isDownward) {
    Run run = new Run(15);
    for (int iteration = 0; iteration < 20; iteration++) {
      for (int index = 1; index < 15; index++) {
        int child = isDownward ? 15 - index : index;
        int parent = (child - 1) / 2;
        transfer(run, isDownward ? parent : child, isDownward ? child : parent, 0, 64);
      }
    }
    // With this message the run is not periodic, and is read round by round.
    transfer(run, 7, 14, 0, 8);
    assertNoCollective(run);
  }

  @Test
  void multigridLevelWhoseFacesDoubleIsAHalo() {
    Run run =
        createRun(
            8,
            rank -> {
              for (int extent : new int[] {8, 4, 2}) {
                int[] faces = {extent * extent, extent * (extent + 2), (extent + 2) * (extent + 2)};
                rank.enter("exchange_faces");
                repeat(
                    3,
                    axis ->
                        Programs.exchange(rank, new int[] {rank.id ^ 1 << axis}, 8L * faces[axis]));
                rank.leave("exchange_faces");
              }
            });
    assertEquals(List.of("halo 3"), listPatterns(run));
  }

  private void assertNoCollective(Run run) {
    assertEquals(
        List.of(),
        listPatterns(run).stream()
            .filter(pattern -> Shape.mpiCall(pattern.split(" ")[0]).isPresent())
            .toList());
  }

  private static void sweep(Run run) {
    for (int cell = 0; cell < 16; cell++) {
      for (int next : Programs.faces(cell, false, 4, 4)) {
        if (next > cell) {
          transfer(run, cell, next, 0, 64);
        }
      }
    }
  }

  private static Run createRun(int rankCount, Consumer<Run.Rank> program) {
    Run run = new Run(rankCount);
    return run.in("main", () -> run.each(program));
  }

  private static void shift(Run.Rank rank, int rankCount, int stepCount, IntUnaryOperator tag) {
    repeat(
        stepCount,
        step ->
            rank.send((rank.id + 1) % rankCount, tag.applyAsInt(step), 64)
                .receive((rank.id + rankCount - 1) % rankCount, tag.applyAsInt(step), 64));
  }

  private static void transfer(Run run, int sender, int receiver, int tag, long bytes) {
    run.rank(sender).send(receiver, tag, bytes);
    run.rank(receiver).receive(sender, tag, bytes);
  }

  private static void repeat(int count, IntConsumer body) {
    IntStream.range(0, count).forEach(body);
  }

  /** Returns each pattern's kind and instance count. */
  private List<String> listPatterns(Run run) {
    try (Trace trace = run.record().open(directory)) {
      List<Pattern> patterns = Patterns.of(trace, Progress.NONE).all();
      return patterns.stream()
          .map(pattern -> pattern.shape().kind() + " " + pattern.instances().size())
          .toList();
    }
  }
}
