package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.awt.Color;
import java.awt.Rectangle;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.weft.analysis.Finding;
import org.weft.analysis.Findings;
import org.weft.analysis.RankSet;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.flowgraph.Compressor;
import org.weft.model.Progress;
import org.weft.render.Ink;
import org.weft.render.Pictures;
import org.weft.render.notes.Notes;
import org.weft.render.timeline.Geometry;
import org.weft.render.timeline.Look;
import org.weft.render.timeline.Marks;
import org.weft.render.timeline.Timeline;
import org.weft.render.timeline.View;
import org.weft.tests.benchmark.Generated;
import org.weft.tests.support.Command;
import org.weft.tests.support.LibOtf2;
import org.weft.tests.support.Programs;
import org.weft.tests.support.Run;
import org.weft.tests.support.Svg;
import tools.jackson.databind.JsonNode;

/** What the timeline and the profile show, and what a picture carries. */
class TimelineTest {
  private static final String HOSTILE = "=<b>&\"é\u001B[2J";

  @TempDir Path folder;

  @Test
  void aRangeThatCutsThroughACallClipsIt() throws IOException {
    Run run = new Run(1);
    run.in("main", () -> run.rank(0).work("first", 10 * Run.MS).work("second", 10 * Run.MS));
    JsonNode regions =
        Command.ask("profile", run.record().save(folder), "--start", "7ms", "--end", "12ms")
            .get("regions");
    assertEquals(List.of("first", "second", "main"), regions.findValuesAsString("name"));
    assertEquals(List.of("0.003", "0.002", "0.0"), regions.findValuesAsString("exclusive_s"));
    assertEquals(0.005, regions.at("/2/inclusive_s").asDouble(), 1e-12);
  }

  @ParameterizedTest
  @ValueSource(ints = {400, 777, 1920})
  void aShortCallBetweenLongGapsShowsAtAnyWidth(int width) {
    Run run = new Run(1);
    run.in(
        "main",
        () -> {
          for (int i = 0; i < 200_000; i++) {
            run.rank(0).work("step", Run.MS).work(i == 123_456 ? "MPI_Recv" : "tiny", 50);
          }
        });
    try (Trace trace = run.record().open(folder)) {
      Timeline timeline = new Timeline(trace, Scope.whole(trace), Marks.NONE);
      Geometry geometry = timeline.geometry(width, 400);
      BufferedImage image = Pictures.image(timeline, width, 400, 1, Progress.NONE);
      Rectangle plot = geometry.plot();
      int[] marked =
          IntStream.range(plot.x, plot.x + plot.width)
              .filter(x ->
                  IntStream.range(plot.y, plot.y + plot.height)
                      .mapToObj(y -> new Color(image.getRGB(x, y)))
                      .anyMatch(c -> c.getRed() > c.getGreen() + 20))
              .toArray();
      assertTrue(marked.length >= 1 && marked.length <= 3, Arrays.toString(marked));
      assertEquals(geometry.x(123_457 * (Run.MS + 50)), marked[0], 2);
    }
  }

  @Test
  void aProgramWithoutMpiHasAProfileAndSaysThatThereAreNoMessages() {
    Path trace = new Run(1).each(rank -> rank.work("main", Run.MS)).record().save(folder);
    assertTrue(Command.weft("profile", trace).succeeded().contains("1.00 ms"));
    assertTrue(Command.weft("patterns", trace).succeeded().contains("no point-to-point messages"));
  }

  @Test
  void namesAndNotesStayText() throws IOException {
    Path trace =
        new Run(1).each(rank -> rank.work(HOSTILE, System.nanoTime())).record().save(folder);
    assertFalse(Command.weft("profile", trace).succeeded().contains("\u001B"));
    assertTrue(Command.weft("profile", trace, "--csv").succeeded().contains("\n\"'=<b>&\"\"é"));
    assertEquals(HOSTILE, Command.ask("profile", trace).at("/regions/0/name").asString());
    assertEquals(
        HOSTILE,
        Command.ask("events", trace, "--filter", "<b> rank:0").at("/events/0/name").asString());
    Command.weft("events", trace, "--filter", "region>b").refused(2, "region:b");
    Command.weft("note", trace, "</text><script>").succeeded();
    Command.weft("render", trace, "-o", folder.resolve("a.svg")).succeeded();
    assertTrue(
        Svg.texts(folder.resolve("a.svg")).containsAll(List.of("</text><script>", "=<b>&\"é [2J")));
  }

  @Test
  void notesFollowTheRunAndAnUnreadableFileIsNeverOverwritten() throws IOException {
    Path archive =
        LibOtf2.write(
            Programs.wavefront(2, 1, 3).each(rank -> rank.work("end", System.nanoTime())).record(),
            folder.resolve("run"));
    Command.weft("note", archive, "Slow start", "--pattern", "wavefront", "--instance", 2)
        .succeeded();
    Path small = folder.resolve("sent on.weft");
    Command.weft("compress", archive, "-o", small).succeeded();
    assertTrue(
        Command.weft("note", small).succeeded().matches("(?s).*instance 2 of 3 +Slow start.*"));
    try (Trace trace = Trace.open(small, Progress.NONE)) {
      Path file = Files.writeString(Notes.of(trace).file(), "{\"weft_notes\": 99}");
      Command.weft("note", small, "Another").refused(1, file, "version is 99");
      assertEquals("{\"weft_notes\": 99}", Files.readString(file));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {300, 1400, 4000})
  void oneStallOf20MillisecondsIn100SecondsIsRingedAtAnyWidthAndAFindingNamesItsIteration(int width)
      throws IOException {
    Generated run = Generated.of(Generated.Style.HALO, 64, 1.5e6).lasting(100);
    Path file = folder.resolve("run.weft");
    Compressor.compress(run, file, Compressor.Mode.LOSSLESS, _ -> {}, Progress.NONE);
    try (Trace trace = Trace.open(file, Progress.NONE)) {
      Timeline timeline =
          Timeline.of(
              trace,
              View.of(Scope.whole(trace), Look.usual(trace), Optional.empty()),
              List.of(),
              Progress.NONE);
      Geometry geometry = timeline.geometry(width, 400);
      int x = (int) geometry.x((long) ((run.stalledIteration() + 1.05) * run.period()));
      int y = (int) geometry.y(run.stalledRank() + 0.5);
      assertTrue(
          IntStream.of(
                      Pictures.image(timeline, width, 400, 1, Progress.NONE)
                          .getRGB(x - 12, y - 12, 24, 24, null, 0, 24))
                  .filter(pixel -> pixel == Ink.ALERT.getRGB())
                  .count()
              > 60);
      Finding finding =
          new Findings().run(trace, Scope.whole(trace), Progress.NONE).findings().getFirst();
      assertEquals(
          "Iteration " + (run.stalledIteration() + 1) + " of the loop in main is slow",
          finding.summary());
      assertEquals(RankSet.of(run.stalledRank()), finding.evidence().ranks());
    }
  }
}
