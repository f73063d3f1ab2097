package org.weft.tests.guide;

import java.awt.Dimension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import javax.imageio.ImageIO;
import org.weft.model.AtomicFile;
import org.weft.tests.support.Command;
import org.weft.tests.support.Desktop;
import org.weft.tests.support.Tab;

/** Walks through the guide in the real window, in both themes and at two sizes. */
public final class Screenshots {
  private static final Path ALL = Path.of(".build/screenshots");
  private static final Path GUIDE = Path.of("docs/images");
  private static final int ROW = 23;
  private static final Dimension SMALL = new Dimension(1366, 768);

  private final Desktop desktop;
  private final Dimension size;
  private final String theme;

  private Screenshots(Desktop desktop, Dimension size, String theme) {
    this.desktop = desktop;
    this.size = size;
    this.theme = theme;
  }

  public static void main(String[] arguments) throws IOException {
    for (Dimension size : List.of(SMALL, new Dimension(1920, 1080))) {
      for (String theme : List.of("light", "dark")) {
        Path home = Files.createTempDirectory("weft");
        try (Desktop desktop = new Desktop(home, size, "", List.of(Command.WEFT))) {
          new Screenshots(desktop, size, theme).walk();
        } finally {
          AtomicFile.discard(home);
        }
      }
    }
  }

  private void walk() throws IOException {
    desktop.awaitWindow("Weft");
    if (theme.equals("dark")) {
      long before = desktop.pid();
      desktop.press("ctrl+shift+d");
      desktop.await("a new window", () -> !ProcessHandle.of(before).isPresent());
      desktop.awaitWindow("Weft");
    }
    desktop.xdotool(
        "getactivewindow",
        "windowmove",
        0,
        0,
        "windowsize",
        size.width - 2,
        size.height - 25,
        "sleep",
        1);
    take("empty");
    desktop.openFile(Path.of("features/org.weft.feature/root/samples/handmade-12.weft"));
    desktop.awaitIdle();
    take("findings");
    int below = Tab.PATTERNS.in(size).y;
    desktop.click(200, below + 61 + 2 * ROW, 2);
    desktop.press("ctrl+period");
    desktop.note("Rank 0 sends to each of the others in turn.");
    desktop.open(Tab.MATRIX);
    take("pattern");
    desktop.press("ctrl+e");
    desktop.awaitWindow("Preview");
    take("export");
    desktop.press("Escape");
    desktop.open(Tab.WAITS);
    desktop.click(size.width / 2, 68, 1);
    desktop.click(size.width / 2, size.height / 3, 1);
    desktop.press("Escape");
    desktop.click(200, below + 99 + 3 * ROW, 1);
    desktop.open(Tab.FLOW_GRAPH);
    desktop.click(size.width / 2, 68, 1);
    desktop.press("c", "p");
    take("cause");
  }

  private void take(String name) throws IOException {
    desktop.xdotool("mousemove", size.width - 1, size.height - 1, "sleep", 1);
    desktop.settle();
    Path file =
        Files.createDirectories(ALL).resolve(name + "-" + theme + "-" + size.width + ".png");
    ImageIO.write(desktop.screen(), "png", file.toFile());
    if (size.equals(SMALL) && theme.equals("light")) {
      Files.copy(
          file,
          Files.createDirectories(GUIDE).resolve(name + ".png"),
          StandardCopyOption.REPLACE_EXISTING);
    }
  }
}
