package org.weft.tests.benchmark;

import com.google.common.math.Quantiles;
import java.awt.Dimension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordingFile;
import org.weft.model.AtomicFile;
import org.weft.tests.support.Command;
import org.weft.tests.support.Desktop;

/**
 * The real window at 1920x1080, as the JDK's flight recorder sees the calls of five of its methods.
 */
record WindowTimes(Bench bench) {
  private static final int KEYS = 60;
  private static final String METHODS =
      "org.weft.ui.Tabs::open;org.weft.ui.timeline.Keys::pressed;org.weft.ui.SceneCanvas::pixels;"
          + "org.weft.ui.timeline.Overlay::paint;org.eclipse.swt.widgets.Display::readAndDispatch";

  void run() throws IOException {
    Bench.head(
        "Trace",
        "First timeline",
        "Seen before",
        "Median frame",
        "95% of frames",
        "Longest UI block while exploring",
        "while opening");
    row("The main trace", bench.mainTrace());
    row("10^6 events, 64 ranks", bench.archive(Generated.Style.HALO, 64, 1e6));
    row("10^8 events, 4,096 ranks", bench.archive(Generated.Style.HALO, 4096, 1e8));
  }

  private void row(String name, Path trace) throws IOException {
    Path home = bench.output("home");
    AtomicFile.discard(home);
    Files.createDirectories(home);
    Path recording = home.resolve("calls.jfr");
    try (Desktop desktop =
        new Desktop(
            home,
            new Dimension(1920, 1080),
            "-Xmx2g -Dorg.osgi.framework.bootdelegation=jdk.jfr.*",
            List.of(Command.WEFT))) {
      desktop.awaitWindow("Weft");
      desktop.xdotool("getactivewindow", "windowmove", 0, 0, "windowsize", 1918, 1055);
      desktop.jcmd(
          "JFR.start",
          "name=calls",
          "settings=none",
          "+jdk.MethodTrace#enabled=true",
          "+jdk.MethodTrace#filter=" + METHODS);
      open(desktop, trace);
      desktop.click(700, 400, 1);
      desktop.press("Escape");
      Random random = new Random(1);
      for (int i = 0; i < KEYS; i++) {
        desktop.press(
            i % 30 < 20 && i % 3 > 0 ? "w" : i % 30 >= 20 ? "s" : random.nextBoolean() ? "a" : "d");
        desktop.awaitIdle();
      }
      desktop.press("ctrl+0", "ctrl+w");
      open(desktop, trace);
      desktop.jcmd("JFR.dump", "name=calls", "filename=" + recording);
    }
    print(
        name,
        RecordingFile.readAllEvents(recording).stream()
            .filter(event -> event.hasField("method"))
            .sorted(Comparator.comparing(RecordedEvent::getStartTime))
            .collect(
                Collectors.groupingBy(
                    event -> event.<RecordedMethod>getValue("method").getName())));
  }

  private static void open(Desktop desktop, Path trace) {
    desktop.openFile(trace.resolve("traces.otf2"));
    desktop.awaitIdle();
  }

  private static void print(String name, Map<String, List<RecordedEvent>> calls) {
    List<RecordedEvent> opens = calls.get("open");
    List<RecordedEvent> keys = calls.get("pressed").subList(1, 1 + KEYS);
    double[] frames = keys.stream().mapToDouble(key -> untilShown(key, calls)).toArray();
    Bench.row(
        name,
        "%.1f s | %.1f s | %.0f ms | %.0f ms | %.0f ms | %.0f ms",
        untilShown(opens.getFirst(), calls) / 1e3,
        untilShown(opens.getLast(), calls) / 1e3,
        Quantiles.median().compute(frames),
        Quantiles.percentiles().index(95).compute(frames),
        longestBlock(keys.getFirst().getStartTime(), keys.getLast().getEndTime(), calls),
        longestBlock(opens.getFirst().getEndTime(), keys.getFirst().getStartTime(), calls));
  }

  /** The milliseconds from a call until the next new frame is on the screen. */
  private static double untilShown(RecordedEvent cause, Map<String, List<RecordedEvent>> calls) {
    Instant painted =
        after(cause.getStartTime(), calls.get("pixels")).findFirst().orElseThrow().getEndTime();
    return millis(
        Duration.between(
            cause.getStartTime(),
            after(painted, calls.get("paint")).findFirst().orElseThrow().getEndTime()));
  }

  private static double longestBlock(
      Instant from, Instant to, Map<String, List<RecordedEvent>> calls) {
    return after(from, calls.get("readAndDispatch"))
        .filter(call -> call.getStartTime().isBefore(to))
        .mapToDouble(call -> millis(call.getDuration()))
        .max()
        .orElseThrow();
  }

  private static Stream<RecordedEvent> after(Instant time, List<RecordedEvent> calls) {
    return calls.stream().filter(call -> call.getStartTime().isAfter(time));
  }

  private static double millis(Duration time) {
    return time.toNanos() / 1e6;
  }
}
