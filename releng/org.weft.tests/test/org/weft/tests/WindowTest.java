package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.awt.Color;
import java.awt.Rectangle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.weft.flowgraph.Compressor;
import org.weft.render.Ink;
import org.weft.tests.support.Command;
import org.weft.tests.support.Desktop;
import org.weft.tests.support.LibOtf2;
import org.weft.tests.support.Programs;
import org.weft.tests.support.Shared;
import org.weft.tests.support.Svg;

/** The main job, in the real product. */
class WindowTest {
  private static final Rectangle TIMELINE = new Rectangle(0, 190, 1150, 480);
  private static final Rectangle FIRST_ROW = new Rectangle(0, 763, 600, 20);
  private static final Rectangle SIDE = new Rectangle(1175, 130, 415, 800);
  private static final String NOTE =
      "The sweep starts in one corner; the far ranks wait for it to arrive.";

  @TempDir Path folder;

  @Test
  void dropsChoosesAnnotatesAndExportsASimulatedSweep() throws IOException {
    mainJob(
        LibOtf2.write(Programs.wavefront(4, 3, 10).record(), folder.resolve("my run é")),
        "sweep, instance 3 of 30");
  }

  @Test
  void dropsChoosesAnnotatesAndExportsSweep3d() throws IOException {
    mainJob(Shared.unpack("sweep3d-16", folder), "sweep_, instance 3 of 960");
  }

  @Test
  void theFlowGraphLeadsToIterationsAndASelectionToItsOtherOccurrences() throws IOException {
    Path trace = Programs.wavefront(4, 5, 10).record().save(folder);
    try (Desktop desktop = new Desktop(folder, trace)) {
      desktop.awaitWindow(Desktop.MAIN);
      desktop.click(1320, 72, 1);
      desktop.await("a loop's frame", () -> desktop.count(Ink.ACCENT, SIDE) > 300);
      desktop.click(1380, 178, 1);
      desktop.press("ctrl+period");
      desktop.note("An iteration");
      desktop.screenshot("flow-graph");
      desktop.xdotool(
          "mousemove",
          300,
          300,
          "mousedown",
          1,
          "mousemove",
          600,
          300,
          "mousemove",
          1100,
          300,
          "mouseup",
          1);
      desktop.press("ctrl+f");
      desktop.press("ctrl+period");
      desktop.note("A match");
      desktop.click(1390, 72, 1);
      desktop.await("the matrix", () -> desktop.count(Ink.heat(1), SIDE) > 300);
      String notes = desktop.run(Command.WEFT, "note", trace).succeeded();
      assertTrue(
          notes.matches("(?s).*iteration 2 of 5 +An iteration.*match 3 of 4 +A match.*"), notes);
    }
  }

  @Test
  void aClickOnAFindingShowsTheWorstWaitAndOneKeyItsCause() throws IOException {
    Path trace = WaitTest.chain().record().save(folder);
    try (Desktop desktop = new Desktop(folder, trace)) {
      desktop.awaitWindow(Desktop.MAIN);
      desktop.await("the findings", () -> desktop.count(Color.WHITE, SIDE) > 200_000);
      desktop.click(1300, 108, 1);
      desktop.press("c");
      desktop.note("The cause");
      desktop.click(600, 600, 1);
      desktop.press("Escape", "p");
      desktop.xdotool("mousemove", 300, 420);
      desktop.press("bracketleft");
      desktop.note("The send");
      desktop.screenshot("cause");
      String notes = desktop.run(Command.WEFT, "note", trace).succeeded();
      assertTrue(
          notes.matches(
              "(?s).*Cause, on rank 0 .* The cause.*Send on rank 2 of 8 B to rank 3 +The send.*"),
          notes);
    }
  }

  @Test
  void aForeignFileGetsAMessageAndTheWindowStaysUsable() throws IOException {
    try (Desktop desktop = new Desktop(folder)) {
      desktop.awaitWindow("Weft");
      desktop.drop(Files.writeString(folder.resolve("letter.txt"), "Dear reader"), 600, 250);
      desktop.awaitWindow("The trace cannot be opened");
      desktop.screenshot("foreign-file");
      desktop.press("Return");
      desktop.awaitWindow("Weft");
      desktop.openFile(
          Programs.wavefront(2, 1, 4)
              .record()
              .compress(folder.resolve("small.weft"), Compressor.Mode.LOSSLESS));
      desktop.awaitWindow("small - Weft");
      desktop.press("ctrl+w");
      desktop.awaitWindow("Weft");
    }
  }

  private void mainJob(Path trace, String instance) throws IOException {
    Path svg = folder.resolve("picture.svg");
    Path png = folder.resolve("picture.png");
    try (Desktop desktop = new Desktop(folder)) {
      desktop.awaitWindow("Weft");
      desktop.drop(trace, 600, 250);
      desktop.await("the timeline", () -> desktop.count(Ink.WAITING, TIMELINE) > 10_000);
      desktop.await("the patterns", () -> desktop.count(Color.WHITE, FIRST_ROW) > 5_000);
      assertEquals(0, desktop.count(Ink.ACCENT, TIMELINE));
      desktop.click(300, 773, 2);
      desktop.await("an outline", () -> desktop.count(Ink.ACCENT, TIMELINE) > 500);
      desktop.press("ctrl+period", "ctrl+period");
      desktop.note(NOTE);
      for (Path picture : List.of(svg, png)) {
        desktop.press("ctrl+e");
        desktop.export(picture);
      }
      desktop.screenshot(instance.startsWith("sweep_") ? "sweep3d" : "simulated");
      assertTrue(desktop.run(Command.WEFT, "note", trace).succeeded().contains(NOTE));
    }
    String text = String.join(" ", Svg.texts(svg));
    for (String part :
        List.of(
            "Wavefront in " + instance,
            trace.getFileName().toString(),
            NOTE,
            "Rank 15",
            " ms",
            "Receive")) {
      assertTrue(text.contains(part), part + " is not in: " + text);
    }
    assertEquals(2800, ImageIO.read(png.toFile()).getWidth());
  }
}
