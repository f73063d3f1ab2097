package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.ObjectArrays;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.weft.analysis.Occurrences;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.analysis.structure.Structure;
import org.weft.flowgraph.loops.Block;
import org.weft.model.Progress;
import org.weft.model.Units;
import org.weft.render.graph.Folding;
import org.weft.render.graph.Layout;
import org.weft.tests.support.Command;
import org.weft.tests.support.Programs;
import org.weft.tests.support.Run;
import org.weft.tests.support.Shared;
import org.weft.tests.support.Svg;

/** Loop nests, branch sequences and classes of ranks. */
class LoopTest {
  @TempDir Path folder;

  @Test
  void thePapersExampleHasItsBranchSequences() throws IOException {
    Path dot = folder.resolve("graph.dot");
    assertEquals(List.of("3 A", "  4 A"), nest("I" + "ABABABAC".repeat(3) + "F", "--dot", dot));
    for (String label : List.of("9 (1,5,2,3)", "3 (2,6,2,1)", "2 (1,1,0,2)", "1 (2,2,0,1)")) {
      assertTrue(Files.readString(dot).contains('"' + label + '"'), label);
    }
  }

  @Test
  void aHelperThatIsCalledFromSeveralPlacesMakesNoLoop() throws IOException {
    assertEquals(List.of("12 S"), nest("T" + "STWTG".repeat(12) + "TF"));
    assertEquals(List.of(), nest("STABCSTDEFSTGHI"));
  }

  @Test
  void aWarmUpIsNoOuterLoopAndABranchIsNoInnerOne() throws IOException {
    assertEquals(List.of("16 A"), nest("ABXY" + "AB".repeat(15)));
    assertEquals(List.of("10 A"), nest("ABABACABACACACABABAC"));
  }

  @Test
  void iterationsHaveTheirTimesAlsoInARange() throws IOException {
    Run run =
        new Run(2)
            .costs(0, 0)
            .each(rank ->
                IntStream.range(0, 10)
                    .forEach(i -> rank.compute((i == 4 ? 7 : 2) * Run.MS).allreduce()));
    Path file = run.record().save(folder);
    try (Trace trace = Trace.open(file, Progress.NONE)) {
      Structure structure = new Structure(trace, Scope.whole(trace), Progress.NONE);
      Occurrences iterations = structure.occurrences(structure.nest().loops().getFirst());
      assertEquals(10, iterations.size());
      assertEquals(List.of(6 * Run.MS, 13 * Run.MS), iterations.bounds().subList(8, 10));
    }
    assertEquals(
        0.007, Command.ask("graph", file).at("/loops/0/longest_iteration_s").asDouble(), 1e-12);
    assertEquals(
        3,
        Command.ask("graph", file, "--start", "14ms", "--end", "20ms")
            .at("/loops/0/iterations")
            .asDouble());
  }

  @Test
  void ranksFallIntoClassesByTheirCountOfNeighbours() throws IOException {
    Run run =
        new Run(25).each(rank -> Programs.exchange(rank, Programs.faces(rank.id, false, 5, 5), 8));
    assertEquals(
        List.of("9", "12", "4"),
        Command.ask("graph", run.record().save(folder)).get("classes").findValuesAsString("size"));
  }

  @Test
  void graphvizReadsTheDotOfAnyNamesAndDeepRecursionIsCut() throws IOException {
    Run run = new Run(1).each(rank -> rank.work("a \"quoted\" \\N &lt; name\\", 5));
    IntStream.range(0, 5000).forEach(_ -> run.rank(0).enter("recurse").compute(1));
    Path trace = run.record().save(folder);
    Command.weft("graph", trace, "--dot", folder.resolve("a.dot")).succeeded();
    Command.run("dot", "-Tsvg", "-o", folder.resolve("dot.svg"), folder.resolve("a.dot"))
        .succeeded();
    assertTrue(Svg.texts(folder.resolve("dot.svg")).contains("a \"quoted\" \\N &lt; name\\"));
    Command.weft("render", trace, "--view", "graph", "--boxes", 1000, "-o", folder.resolve("a.svg"))
        .succeeded();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void theLoopsOfRandomCallsAddUpAndCanBeDrawn(int seed) {
    Random random = new Random(seed);
    Run run =
        new Run(3)
            .each(rank ->
                IntStream.range(0, 40 * seed)
                    .forEach(_ -> {
                      String function = "f" + random.nextInt(2 * seed);
                      rank.enter(function)
                          .work("g" + random.nextInt(3), 9)
                          .work("g" + random.nextInt(3), 9)
                          .leave(function);
                    }));
    try (Trace trace = run.record().open(folder)) {
      Structure structure = new Structure(trace, Scope.whole(trace), Progress.NONE);
      Map<Block, Long> ticks = new HashMap<>();
      Multiset<Block> counts = HashMultiset.create();
      IntStream.range(0, 3)
          .forEach(thread ->
              structure
                  .nest()
                  .visit(
                      thread,
                      (block, start, end) -> {
                        ticks.merge(block, end - start, Long::sum);
                        counts.add(block);
                      }));
      assertTrue(ticks.keySet().containsAll(structure.nest().loops()));
      ticks.forEach((block, sum) ->
          assertEquals(
              List.of(block.ticks(), block.count()), List.of(sum, (long) counts.count(block))));
      assertTrue(new Layout(Folding.upTo(structure, 200), Progress.NONE).height() > 100);
    }
  }

  @Test
  void sweep3dHasTwelveIterationsOfEightOctantsOfTenBlocks() throws IOException {
    Path small = folder.resolve("order.weft");
    Command.weft("compress", Shared.unpack("sweep3d-16", folder), "--order-only", "-o", small)
        .succeeded();
    assertEquals(
        List.of("12.0", "8.0", "10.0", "2.0", "2.0"),
        Command.ask("graph", small).get("loops").findValuesAsString("iterations"));
    Command.weft("render", small, "--view", "graph", "-o", folder.resolve("a.svg")).succeeded();
    assertEquals(
        3,
        Svg.texts(folder.resolve("a.svg")).stream()
            .filter(text -> text.matches("Loop L\\d+ ×(12|8|10)"))
            .count());
  }

  /** The loops of a run that calls one function per letter: their iterations and first calls. */
  private List<String> nest(String calls, Object... options) throws IOException {
    Run run =
        new Run(1)
            .each(rank ->
                calls.chars().forEach(letter -> rank.work(Character.toString(letter), Run.MS)));
    return Command.ask(
            ObjectArrays.concat(
                new Object[] {"graph", run.record().save(folder)}, options, Object.class))
        .get("loops")
        .valueStream()
        .map(loop ->
            "  ".repeat(loop.get("inside").size())
                + Units.number(loop.get("iterations").asDouble())
                + " "
                + loop.get("header").asString())
        .toList();
  }
}
