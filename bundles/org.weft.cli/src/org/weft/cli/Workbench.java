package org.weft.cli;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.hash.Hashing;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.weft.analysis.Preferences;
import org.weft.analysis.Product;
import org.weft.analysis.UserFolder;
import org.weft.model.AtomicFile;
import org.weft.model.WeftException;

/** Starts the workbench, which needs OSGi and other JVM options, as a process of its own. */
final class Workbench {
  private static final String ALTERNATIVE = "; the commands in 'weft --help' work without";

  /** Equinox's exit status when it wants to start again. */
  private static final int RESTART = 23;

  private Workbench() {}

  /** Runs the workbench until its window closes. */
  static void open(List<Path> traces) {
    for (Path trace : traces) {
      if (!Files.exists(trace)) {
        throw new WeftException(
            trace,
            "no such file or folder"
                + (trace.toString().matches("[a-z]+")
                    ? ", and no such command; see 'weft --help'"
                    : ""));
      }
    }

    Path log = UserFolder.CACHE.path().resolve("workbench.log");
    try {
      Files.deleteIfExists(log);
      int status = run(log, traces);
      while (status == RESTART) {
        status = run(log, List.of());
      }
      if (status != 0) {
        throw new WeftException(cause(log));
      }
    } catch (IOException failure) {
      throw new WeftException(Product.home(), failure);
    }
  }

  private static int run(Path log, List<Path> traces) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command(log, traces)).redirectOutput(ProcessBuilder.Redirect.DISCARD);
    String theme = new Preferences().get(Preferences.THEME);
    if (!theme.isEmpty()) {
      builder.environment().put("GTK_THEME", "Adwaita:" + theme);
    }
    Process workbench = builder.start();
    Runtime.getRuntime().addShutdownHook(new Thread(workbench::destroy));
    try (BufferedReader errors = workbench.errorReader()) {
      // Without GTK, SWT adds a line of its own, which would only confuse.
      errors.lines().filter(line -> !line.startsWith("SWT OS.java")).forEach(System.err::println);
    }
    return workbench.onExit().join().exitValue();
  }

  /**
   * OSGi writes to its configuration, and the product may be read-only. A new build replaces it.
   */
  private static Path configuration() {
    String installation =
        "workbench/" + Hashing.murmur3_128().hashUnencodedChars(Product.home().toString());
    Path builds = UserFolder.CACHE.create(installation);
    if (!Files.exists(builds.resolve(Product.build()))) {
      AtomicFile.discard(builds);
    }
    return UserFolder.CACHE.create(installation + "/" + Product.build());
  }

  private static List<String> command(Path log, List<Path> traces) throws IOException {
    Path home = Product.home();
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@" + home.resolve("java.options"),
                "-XX:-UseSerialGC",
                "-Dweft.home=" + home,
                "-Duser.home=" + System.getProperty("user.home"),
                "-Dosgi.logfile=" + log,
                "-Dosgi.sharedConfiguration.area=" + home.resolve("configuration").toUri(),
                "-Dosgi.configuration.cascaded=true",
                "-Dorg.eclipse.swt.internal.SessionManagerDBus.disable=true"));
    if (System.getProperty("os.name").startsWith("Mac")) {
      command.add("-XstartOnFirstThread");
    }
    command.addAll(
        Splitter.on(' ')
            .omitEmptyStrings()
            .splitToList(System.getenv().getOrDefault("WEFT_OPTS", "")));
    try (DirectoryStream<Path> launchers =
        Files.newDirectoryStream(home.resolve("plugins"), "org.eclipse.equinox.launcher_*.jar")) {
      command.addAll(
          List.of(
              "-jar",
              launchers.iterator().next().toString(),
              "-configuration",
              configuration().toString(),
              "-data",
              "@none",
              "-persistState",
              "false"));
    }
    traces.forEach(trace -> command.addAll(List.of("-open", trace.toAbsolutePath().toString())));
    return command;
  }

  private static String cause(Path log) throws IOException {
    String logged = Files.exists(log) ? Files.readString(log) : "";
    if (logged.contains("gtk_init_check")) {
      return "the workbench needs a display, and "
          + (Strings.isNullOrEmpty(System.getenv("DISPLAY"))
              ? "DISPLAY is not set"
              : System.getenv("DISPLAY") + " cannot be opened")
          + ALTERNATIVE;
    }
    if (logged.contains("UnsatisfiedLinkError")) {
      return "the workbench needs GTK 3, such as Debian's libgtk-3-0" + ALTERNATIVE;
    }
    return "the workbench has failed" + (logged.isEmpty() ? "" : "; " + log + " says why");
  }
}
