package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.awt.Rectangle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.weft.analysis.Trace;
import org.weft.tests.support.Command;
import org.weft.tests.support.Desktop;
import org.weft.tests.support.LibOtf2;
import org.weft.tests.support.Programs;
import org.weft.tests.support.Run;
import org.weft.tests.support.Svg;

/** What a user sends on, and what the colleague gets. */
class SendTest {
  private static final Rectangle TIMELINE = new Rectangle(0, 130, 1150, 530);
  private static final String HOSTILE = "</title><script>alert(\"&\")</script>";

  @TempDir Path folder;

  @Test
  void aColleagueWithTheFileAndTheNotesOpensTheSameView() throws IOException {
    Path home = Files.createDirectory(folder.resolve("home"));
    Path away = Files.createDirectory(folder.resolve("away"));
    Path picture = folder.resolve("picture.svg");
    int seen;
    try (Desktop desktop =
        new Desktop(
            home, LibOtf2.write(Programs.wavefront(4, 3, 10).record(), home.resolve("sweep")))) {
      desktop.awaitWindow(Desktop.MAIN);
      desktop.openFirstPattern();
      desktop.note("The pipeline fills");
      desktop.press("ctrl+period");
      desktop.note("The second block", "alt+a");
      desktop.press("ctrl+e");
      desktop.export(picture);
      desktop.press("ctrl+s");
      desktop.save("Save Trace.*", away.resolve("sweep.weft"));
      seen = desktop.hash(TIMELINE);
    }
    String text = String.join(" ", Svg.texts(picture));
    for (String part :
        List.of(
            "The pipeline fills",
            "The second block",
            "Wavefront in sweep, instance 2 of 30",
            "Rank 15",
            " ms",
            "Waiting")) {
      assertTrue(text.contains(part), part + " is not in: " + text);
    }
    try (Desktop desktop = new Desktop(away, away.resolve("sweep.weft"))) {
      desktop.await("the same view", () -> desktop.hash(TIMELINE) == seen);
      Path again = away.resolve("picture.svg");
      desktop
          .run(
              Command.WEFT,
              "render",
              away.resolve("sweep.weft"),
              "--saved",
              "As it was sent",
              "-o",
              again)
          .succeeded();
      assertEquals(Files.readString(picture), Files.readString(again));
    }
  }

  @Test
  void theReportIsOneOfflinePageInWhichNamesStayText() throws IOException {
    Run run =
        new Run(4)
            .each(rank -> {
              for (int i = 0; i < 5; i++) {
                rank.enter(HOSTILE).compute((1 + rank.id) * Run.MS + System.nanoTime() % 1000);
                Programs.exchange(rank, Programs.faces(rank.id, false, 4), 64);
                rank.leave(HOSTILE);
              }
            });
    Path trace = run.record().save(folder);
    Path page = folder.resolve("report.html");
    Command.weft("note", trace, "<img src=x>").succeeded();
    Command.weft("report", trace, "-o", page).succeeded();
    String html = Files.readString(page);
    for (String part :
        List.of(
            "<h2>Findings",
            "<h2>Timeline",
            "Load balance",
            "Halo",
            "Late sender",
            "&lt;script&gt;",
            "&lt;img src=x&gt;")) {
      assertTrue(html.contains(part), part);
    }
    assertFalse(
        Pattern.compile("<script|href=|<img(?! alt=\"[^\"]*\" src=\"data:)").matcher(html).find());
  }

  @ParameterizedTest
  @ValueSource(strings = {"timeline", "logical", "profile", "patterns", "graph", "matrix"})
  void aViewIsAPdfWithTheNameAndTheNotesAsText(String view) {
    Path trace = Programs.unnoted().save(folder);
    Path pdf = folder.resolve("view.pdf");
    Command.weft("note", trace, "Slow start", "--end", "2ms").succeeded();
    Command.weft("render", trace, "--view", view, "-o", pdf).succeeded();
    String text = Command.run("pdftotext", pdf, "-").succeeded();
    assertTrue(text.contains(Trace.name(trace)) && text.contains("Slow start"), text);
  }
}
