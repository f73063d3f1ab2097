package org.weft.tests.support;

import com.google.common.collect.Lists;
import com.google.common.collect.ObjectArrays;
import com.google.common.util.concurrent.Uninterruptibles;
import java.awt.Color;
import java.awt.Dimension;
import java.awt.Rectangle;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.weft.render.Ink;

/** The real workbench on a display of its own, driven by real mouse and keyboard events. */
public final class Desktop implements AutoCloseable {
  /** The size for which the tests' coordinates are given. */
  public static final Dimension USUAL = new Dimension(1600, 1000);

  /** The title of the window while a trace is open. */
  public static final String MAIN = ".* - Weft";

  private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 60));
  private static final Path SCREENSHOTS = Path.of("releng/org.weft.tests/target/screenshots");

  private final Path folder;
  private final Dimension size;
  private final Process workbench;
  private final Deque<Process> processes = new ArrayDeque<>();
  private final Map<String, String> environment = new HashMap<>();

  /** Starts the display and the workbench; the user's cache and data go into the folder. */
  public Desktop(Path folder, Object... arguments) throws IOException {
    this(folder, USUAL, "-Xmx1g", Lists.asList(Command.WEFT, arguments));
  }

  /** With a screen of another size, other options for the JVM, and the whole command. */
  public Desktop(Path folder, Dimension size, String options, List<?> command) throws IOException {
    this.folder = folder;
    this.size = size;
    Process server =
        Command.builder(
                "Xvfb",
                "-displayfd",
                1,
                "-nolisten",
                "tcp",
                "-noreset",
                "-nocursor",
                "-screen",
                0,
                size.width + "x" + size.height + "x24",
                "-fbdir",
                folder)
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    processes.push(server);
    environment.putAll(
        Map.of(
            "DISPLAY",
            ":" + server.inputReader().readLine(),
            "GDK_BACKEND",
            "x11",
            "GSETTINGS_BACKEND",
            "memory",
            "NO_AT_BRIDGE",
            "1",
            "XDG_CACHE_HOME",
            folder.resolve("cache").toString(),
            "XDG_DATA_HOME",
            folder.resolve("data").toString(),
            "XDG_CONFIG_HOME",
            folder.toString(),
            "WEFT_OPTS",
            options + " -Dorg.eclipse.swt.graphics.Resource.reportNonDisposed=true"));
    start("openbox");
    workbench = start(command.toArray());
  }

  /** Runs a command as the same user. */
  public Command run(Object... words) {
    ProcessBuilder builder = Command.builder(words);
    builder.environment().putAll(environment);
    return Command.run(builder);
  }

  public void xdotool(Object... words) {
    run(ObjectArrays.concat("xdotool", words)).succeeded();
  }

  /** Waits until the window that has the focus has a title that matches. */
  public void awaitWindow(String title) {
    await("a window called " + title, () -> title().matches(title));
    settle();
  }

  /** That of the window that has the focus. */
  public String title() {
    return run("xdotool", "getactivewindow", "getwindowname").out().strip();
  }

  /** Drags a file from another program's window onto a point. */
  public void drop(Path file, int x, int y) throws IOException {
    Process source =
        start(
            Path.of(System.getProperty("java.home"), "bin", "java"),
            "-cp",
            System.getProperty("java.class.path"),
            DragSource.class.getName(),
            file);
    awaitWindow("Files");
    xdotool("mousemove", 1400, 240, "mousedown", 1);
    for (int step = 1; step <= 10; step++) {
      xdotool(
          "sleep", 0.1, "mousemove", 1400 + (x - 1400) * step / 10, 240 + (y - 240) * step / 10);
    }
    xdotool("sleep", 0.5, "mouseup", 1, "sleep", 1);
    source.destroy();
  }

  public void click(int x, int y, int times) {
    xdotool("mousemove", x, y, "click", "--repeat", times, 1);
    settle();
  }

  public void press(String... keys) {
    xdotool(ObjectArrays.concat(new Object[] {"key"}, keys, Object.class));
    settle();
  }

  /** Replaces the text of the dialog that has the title, and confirms it. */
  public void answer(String title, Object text) {
    awaitWindow(title);
    xdotool("key", "ctrl+a", "type", text);
    settle();
    press("Return");
  }

  public void open(Tab tab) {
    click(tab.in(size).x, tab.in(size).y, 1);
  }

  /** Ends the workbench as a user does. */
  public void quit() {
    xdotool("key", "ctrl+q");
    await("the end", () -> !workbench.isAlive());
  }

  /** Equal for equal pictures in an area. */
  public int hash(Rectangle area) {
    return Arrays.hashCode(pixels(area));
  }

  /** Adds a note on what is selected; other keys choose its style. */
  public void note(String text, String... keys) {
    press("ctrl+m");
    awaitWindow("Add Note");
    xdotool("type", text);
    Stream.of(keys).forEach(this::press);
    press("Return");
    awaitWindow(MAIN);
  }

  /** Zooms to an instance of the first pattern, once that is listed. */
  public void openFirstPattern() {
    await(
        "the pattern",
        () -> {
          click(300, 773, 2);
          return count(Ink.ACCENT, new Rectangle(0, 190, 1150, 480)) > 500;
        });
  }

  /** Confirms the preview that is opening, and waits for the file. */
  public void export(Path file) {
    awaitWindow("Preview");
    press("Return");
    save("Export.*", file);
  }

  /** Answers a dialog that asks for a new file, and waits for that. */
  public void save(String title, Path file) {
    answer(title, file);
    await(file.toString(), () -> Files.exists(file));
    awaitWindow(MAIN);
  }

  /** Waits until the table that has the focus copies rows that match. */
  public void awaitRows(String regex) {
    await(
        "rows like " + regex,
        () -> {
          press("ctrl+c");
          return Pattern.compile(regex)
              .matcher(run("xclip", "-o", "-selection", "clipboard").out())
              .find();
        });
  }

  /** The process that has the window. */
  public long pid() {
    return workbench.children().findFirst().orElseThrow().pid();
  }

  /** Asks the window's JVM. */
  public String jcmd(Object... words) {
    return run(ObjectArrays.concat(
            new Object[] {Path.of(System.getProperty("java.home"), "bin", "jcmd"), pid()},
            words,
            Object.class))
        .succeeded();
  }

  /** Waits until the workbench has next to nothing left to compute. */
  public void awaitIdle() {
    ProcessHandle process = ProcessHandle.of(pid()).orElseThrow();
    await(
        "the end of all work",
        () -> {
          Duration before = process.info().totalCpuDuration().orElseThrow();
          pause();
          return process.info().totalCpuDuration().orElseThrow().minus(before).toMillis() <= 10;
        });
  }

  /** Opens a trace through the File menu's dialog. */
  public void openFile(Path file) {
    press("ctrl+o");
    awaitWindow("Open Trace");
    press("ctrl+l");
    answer("Open Trace", file.toAbsolutePath());
    awaitWindow(MAIN);
  }

  /** How many objects of each class are alive after a full collection. */
  public Map<String, Long> liveObjects() {
    return jcmd("GC.class_histogram")
        .lines()
        .map(line -> line.strip().split(" +"))
        .filter(words -> words[0].endsWith(":") && words.length > 3)
        .collect(Collectors.toMap(words -> words[3], words -> Long.valueOf(words[1]), Long::sum));
  }

  /** How many pixels of an area have a colour. */
  public long count(Color colour, Rectangle area) {
    return IntStream.of(pixels(area)).filter(pixel -> pixel == colour.getRGB()).count();
  }

  public void screenshot(String name) {
    try {
      ImageIO.write(
          screen(), "png", Files.createDirectories(SCREENSHOTS).resolve(name + ".png").toFile());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  public void await(String what, BooleanSupplier condition) {
    for (Instant end = Instant.now().plus(PATIENCE); !condition.getAsBoolean(); pause()) {
      if (Instant.now().isAfter(end)) {
        screenshot("timed out waiting for " + what.replaceAll("\\W+", " ").strip());
        throw new AssertionError("waited in vain for " + what);
      }
    }
  }

  /** Waits until the screen has stood still for a moment. */
  public void settle() {
    int[] seen = {0, 0};
    await(
        "a still screen",
        () -> {
          int hash = Arrays.hashCode(pixels());
          seen[1] = hash == seen[0] ? seen[1] + 1 : 0;
          seen[0] = hash;
          return seen[1] == 3;
        });
  }

  /** Stops everything, and fails if the workbench has logged an error. */
  @Override
  public void close() throws IOException {
    for (Process process : processes) {
      List<ProcessHandle> family =
          Stream.concat(process.descendants(), Stream.of(process.toHandle())).toList();
      family.forEach(ProcessHandle::destroy);
      process.onExit().join();
    }
    Path log = folder.resolve("cache/weft/workbench.log");
    String errors = Files.readString(folder.resolve("errors"));
    String logged =
        (Files.exists(log) ? Files.readString(log) : "")
            + (errors.contains("\tat org.") ? errors : "");
    if (!logged.isEmpty()) {
      throw new AssertionError(logged);
    }
  }

  private Process start(Object... words) throws IOException {
    ProcessBuilder builder =
        Command.builder(words)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.appendTo(folder.resolve("errors").toFile()));
    builder.environment().putAll(environment);
    processes.push(builder.start());
    return processes.peek();
  }

  public BufferedImage screen() {
    BufferedImage image = new BufferedImage(size.width, size.height, BufferedImage.TYPE_INT_RGB);
    image.setRGB(0, 0, size.width, size.height, pixels(), 0, size.width);
    return image;
  }

  private int[] pixels(Rectangle area) {
    return screen().getRGB(area.x, area.y, area.width, area.height, null, 0, area.width);
  }

  /** The server's frame buffer is a file that ends with the pixels. */
  private int[] pixels() {
    try {
      byte[] dump = Files.readAllBytes(folder.resolve("Xvfb_screen0"));
      int[] pixels = new int[size.width * size.height];
      ByteBuffer.wrap(dump)
          .position(dump.length - 4 * pixels.length)
          .order(ByteOrder.nativeOrder())
          .asIntBuffer()
          .get(pixels);
      return pixels;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static void pause() {
    Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(120));
  }
}
