package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.awt.Color;
import java.awt.Rectangle;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.weft.analysis.Trace;
import org.weft.render.Ink;
import org.weft.tests.support.Command;
import org.weft.tests.support.Desktop;
import org.weft.tests.support.Mpi;
import org.weft.tests.support.Programs;
import org.weft.tests.support.Svg;
import org.weft.tests.support.Tab;

/** The main path of each part, in the real product. */
class PartsTest {
  private static final Rectangle AXIS = new Rectangle(0, 186, 1150, 22);
  private static final Rectangle ROWS = new Rectangle(100, 215, 1040, 350);
  private static final Rectangle SIDE = new Rectangle(1175, 90, 415, 800);
  private static final int FIRST_ROW = 811;

  @TempDir Path folder;

  @Test
  void eachTableHasTheFiguresOfTheCommandLineAndLeadsToTheTimeline() throws IOException {
    try (Desktop desktop =
        new Desktop(folder, OverheadTest.imbalanced(false).record().save(folder))) {
      desktop.awaitWindow(Desktop.MAIN);
      table(desktop, Tab.WAITS, "N×N\t.*3\\.5");
      table(desktop, Tab.OVERHEADS, "Collective\t.*4\\.3");
      table(desktop, Tab.CALL_TREE, "8\\.50 s\t800\t.*solve");
      table(desktop, Tab.EVENTS, "MPI_Allreduce");
      table(desktop, Tab.MORE, "Whole run\t1\\.60 s\t66\\.4%");
      desktop.open(Tab.PROFILE);
      leadsToTheTimeline(desktop, 1400, 170);
      desktop.open(Tab.SUMMARY);
      desktop.screenshot("summary");
      desktop.open(Tab.CALL_TREE);
      desktop.click(300, FIRST_ROW, 1);
      desktop.open(Tab.EVENTS);
      desktop.click(1090, 747, 1);
      desktop.xdotool("type", "solve");
      desktop.click(300, FIRST_ROW, 1);
      desktop.awaitRows("\\A.*\n(.*solve.*\n)+\\z");
    }
  }

  @Test
  void aRecordingShowsItsInternalsAndItsFiles() throws IOException {
    Mpi mpi = new Mpi(folder);
    mpi.record(
            "run", "--", "mpirun.openmpi", "-np", 4, mpi.compile("mpicc.openmpi", "checkpoint.c"))
        .succeeded();
    try (Desktop desktop = new Desktop(folder, folder.resolve("run"))) {
      desktop.awaitWindow(Desktop.MAIN);
      table(desktop, Tab.INTERNALS, "MPI_File_write_all");
      table(desktop, Tab.IO, "blocks\\.dat\tMPI_File_write_at");
    }
  }

  @Test
  void twoRunsAreComparedKeptAndLinked() throws IOException {
    Path chart = folder.resolve("comparison.svg");
    try (Desktop desktop =
        new Desktop(
            folder,
            OverheadTest.imbalanced(false).record().save(folder),
            OverheadTest.imbalanced(true).record().save(folder))) {
      desktop.awaitWindow(Desktop.MAIN);
      desktop.press("ctrl+k");
      desktop.await(
          "the charts", () -> desktop.count(Color.WHITE, ROWS) < 0.8 * ROWS.width * ROWS.height);
      desktop.click(231, 107, 1);
      desktop.export(chart);
      assertTrue(Svg.texts(chart).contains("1.38"), Svg.texts(chart).toString());
      desktop.click(32, 103, 1);
      desktop.answer("Keep in the Repository", "Solver, 2, laptop");
      desktop.await(
          "the experiments",
          () ->
              desktop
                      .run(Command.WEFT, "experiments")
                      .succeeded()
                      .lines()
                      .filter(line -> line.contains("laptop"))
                      .count()
                  == 2);
      desktop.click(55, 673, 1);
      desktop.await(
          "two timelines",
          () -> desktop.count(Ink.WAITING, new Rectangle(100, 180, 1040, 120)) > 1000);
      Rectangle lower = new Rectangle(0, 440, 1150, 200);
      int before = desktop.hash(lower);
      desktop.click(600, 230, 1);
      desktop.press("w", "w");
      assertNotEquals(before, desktop.hash(lower));
    }
  }

  @Test
  void aSearchFindsACallAndNotesCanBeEditedAndUndone() throws IOException {
    Path trace = OverheadTest.imbalanced(false).record().save(folder);
    try (Desktop desktop = new Desktop(folder, trace)) {
      desktop.awaitWindow(Desktop.MAIN);
      desktop.press("slash");
      desktop.xdotool("type", "solve duration>12ms");
      desktop.press("Return");
      desktop.press("period", "period");
      desktop.note("Too slow", "alt+a");
      assertNotes(desktop, trace, "Arrow.* 2 of 100.* Too slow");
      desktop.open(Tab.NOTES);
      desktop.click(300, FIRST_ROW - 3, 2);
      desktop.answer("Edit Note", "Far too slow");
      assertNotes(desktop, trace, "Arrow.* Far too slow");
      desktop.screenshot("notes");
      desktop.click(85, 742, 1);
      assertNotes(desktop, trace, "no notes");
      desktop.press("ctrl+z");
      assertNotes(desktop, trace, "Far too slow");
    }
  }

  @Test
  void theNextStartShowsTheSameViewAndClosingFreesTheTrace() throws IOException {
    int axis;
    try (Desktop desktop =
        new Desktop(folder, Programs.wavefront(4, 3, 10).record().save(folder))) {
      desktop.awaitWindow(Desktop.MAIN);
      desktop.click(600, 300, 1);
      desktop.press("Escape", "w", "w");
      axis = desktop.hash(AXIS);
      desktop.quit();
    }
    try (Desktop desktop = new Desktop(folder)) {
      desktop.await("the same view", () -> desktop.hash(AXIS) == axis);
      Stream.of(Tab.values()).forEach(desktop::open);
      desktop.await("the matrix", () -> desktop.count(Ink.heat(1), SIDE) > 300);
      assertTrue(isHeld(desktop));
      desktop.press("ctrl+w");
      desktop.awaitWindow("Weft");
      desktop.await("the trace to be freed", () -> !isHeld(desktop));
    }
  }

  private static boolean isHeld(Desktop desktop) {
    return desktop.liveObjects().containsKey(Trace.class.getName())
        || desktop
            .run("sh", "-c", "cd /proc/$0; cat maps; ls -l fd", desktop.pid())
            .out()
            .matches("(?s).*(\\.weft\n|/weft/traces/).*");
  }

  private static void assertNotes(Desktop desktop, Path trace, String regex) {
    String notes = desktop.run(Command.WEFT, "note", trace).succeeded();
    assertTrue(Pattern.compile(regex).matcher(notes).find(), notes);
  }

  private static void table(Desktop desktop, Tab tab, String regex) {
    desktop.open(tab);
    leadsToTheTimeline(desktop, 300, FIRST_ROW);
    desktop.awaitRows(regex);
  }

  private static void leadsToTheTimeline(Desktop desktop, int x, int y) {
    desktop.click(600, 300, 1);
    desktop.press("Escape", "Home", "w", "w", "w");
    desktop.xdotool("mousemove", x, y);
    desktop.settle();
    int before = desktop.hash(AXIS);
    desktop.await(
        "a click that moves the timeline",
        () -> {
          desktop.click(x, y, 1);
          return desktop.hash(AXIS) != before;
        });
  }
}
