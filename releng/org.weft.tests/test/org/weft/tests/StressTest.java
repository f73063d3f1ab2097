package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Maps;
import java.awt.Point;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.weft.analysis.Trace;
import org.weft.tests.benchmark.Generated;
import org.weft.tests.support.Command;
import org.weft.tests.support.Desktop;
import org.weft.tests.support.Programs;
import org.weft.tests.support.Tab;

/** An impatient user. */
class StressTest {
  private static final int ACTIONS = 1000;
  private static final int BATCH = 20;
  private static final int LARGE_TRACES = 4;
  private static final List<String> KEYS =
      List.of(
          "w", "w", "w", "s", "a", "d", "shift+w", "shift+s", "Home", "f", "period", "u", "p", "l",
          "Escape", "ctrl+z");
  private static final List<String> FILTERS =
      List.of("MPI_Send", "rank:1-3", "duration>1ms", "bytes>100", "pattern:wavefront", "nothing");
  private static final List<String> RESOURCES =
      List.of(
          "Image", "GC", "Font", "Cursor", "Path", "Pattern", "Region", "TextLayout", "Transform");

  @TempDir Path folder;
  private final Random random = new Random(9);

  @Test
  void aThousandRandomActionsDuringImportsLogNoErrorAndLeakNothing() throws IOException {
    Path small = Programs.wavefront(4, 20, 10).record().save(folder);
    Path first = Generated.of(Generated.Style.HALO, 16, 4e6).archive(folder.resolve("large0"));
    List<Path> traces = new ArrayList<>(List.of(first));
    for (int i = 1; i < LARGE_TRACES; i++) {
      traces.add(folder.resolve("large" + i));
      Command.run("cp", "-r", first, traces.getLast()).succeeded();
    }
    traces.add(small);
    try (Desktop desktop = new Desktop(folder, traces.toArray())) {
      desktop.await("the window", () -> desktop.title().endsWith("Weft"));
      String window = desktop.run("xdotool", "getactivewindow").succeeded().strip();
      for (int done = 0; done < ACTIONS; done += BATCH) {
        desktop.xdotool(
            Stream.generate(() -> action(window)).limit(BATCH).flatMap(List::stream).toArray());
      }

      desktop.await(
          "an empty window",
          () -> {
            desktop.xdotool("key", "Escape", "ctrl+w");
            return desktop.title().equals("Weft")
                && !desktop.liveObjects().containsKey(Trace.class.getName());
          });
      Map<String, Long> live = desktop.liveObjects();
      // The toolkit and the icons keep a few dozen; a leak would keep one per frame.
      assertTrue(
          RESOURCES.stream()
                  .mapToLong(name -> live.getOrDefault("org.eclipse.swt.graphics." + name, 0L))
                  .sum()
              < 100,
          Maps.filterKeys(live, name -> name.startsWith("org.eclipse.swt.graphics.")).toString());
      desktop.settle();
    }
  }

  /** One action, in xdotool's words. */
  private List<Object> action(String window) {
    Point tab = any(List.of(Tab.values())).in(Desktop.USUAL);
    return switch (random.nextInt(10)) {
      case 0 ->
          List.of(
              "windowsize",
              window,
              1100 + random.nextInt(500),
              600 + random.nextInt(350),
              "sleep",
              0.05,
              "windowsize",
              window,
              1598,
              955,
              "sleep",
              0.05);
      case 1, 2 -> List.of("mousemove", tab.x, tab.y, "mousedown", 1, "mouseup", 1);
      case 3 ->
          List.of(
              "mousemove",
              20 + 72 * random.nextInt(LARGE_TRACES + 1),
              68,
              "mousedown",
              1,
              "mouseup",
              1);
      case 4 -> filter();
      case 5 -> List.of("mousemove", x(), y(), "mousedown", 3, "mousemove", x(), y(), "mouseup", 3);
      default -> List.of("mousemove", x(), y(), "mousedown", 1, "mouseup", 1, "key", any(KEYS));
    };
  }

  private List<Object> filter() {
    return Stream.of(
            Stream.of("mousemove", 900, 107, "mousedown", 1, "mouseup", 1, "key", "ctrl+a"),
            any(FILTERS).chars().mapToObj(letter -> "0x" + Integer.toHexString(letter)),
            Stream.of("Return"))
        .<Object>flatMap(words -> words)
        .toList();
  }

  private int x() {
    return 120 + random.nextInt(900);
  }

  private int y() {
    return 220 + random.nextInt(150);
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
