package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.ObjectArrays;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.weft.render.Ink;
import org.weft.tests.support.Command;
import org.weft.tests.support.Desktop;
import org.weft.tests.support.LibOtf2;
import org.weft.tests.support.Run;
import org.weft.tests.support.Svg;

/**
 * The archive with its own Java: unpacked under a path with spaces, read-only, with a plug-in, and
 * run by an ordinary user.
 */
class ProductTest {

  @TempDir static Path installed;
  private static Path product;

  @TempDir Path home;

  @BeforeAll
  static void unpack() throws IOException {
    Path archives = installed.resolve("archives");
    Command.run("releng/package", archives, "runtime").succeeded();
    Path place = Files.createDirectory(installed.resolve("Program Files é"));
    Command.run("tar", "-xf", archives.resolve("weft-linux-x86_64-java.tar.gz"), "-C", place)
        .succeeded();
    product = place.resolve("weft");
    Files.copy(
        Path.of("releng/org.weft.example/target/org.weft.example.jar"),
        product.resolve("dropins/example.jar"));
  }

  @Test
  void theCommandLineNeedsNoJavaGtkDisplayOrFonts() throws IOException {
    Path trace = tokenRing();
    assertTrue(bare("patterns", trace).succeeded().contains("Token-ring"));
    for (String picture : List.of("a.png", "a.pdf", "a.svg")) {
      bare("render", trace, "--view", "patterns", "--pattern", "P1", "-o", home.resolve(picture))
          .succeeded();
    }
    assertTrue(Svg.texts(home.resolve("a.svg")).contains("Rank 4"));
    assertTrue(Command.run("pdftotext", home.resolve("a.pdf"), "-").succeeded().contains("Rank 4"));
    BufferedImage image = ImageIO.read(home.resolve("a.png").toFile());
    assertTrue(
        IntStream.of(image.getRGB(0, 0, 600, 60, null, 0, 600))
                .filter(pixel -> pixel == Ink.TEXT.getRGB())
                .count()
            > 500,
        "the title is drawn");
    bare("report", trace, "-o", home.resolve("a.html")).succeeded();
    bare("experiments", "add", trace).succeeded();
    bare().refused(1, "GTK", "weft --help");
  }

  @Test
  void theWorkbenchDoesTheMainJobWithThePlugIn() throws IOException {
    Path picture = home.resolve("picture.svg");
    List<Object> command =
        sandbox(
            "--ro-bind",
            "/",
            "/",
            "--tmpfs",
            System.getProperty("java.home"),
            "--tmpfs",
            Path.of("").toAbsolutePath(),
            "--bind",
            "/tmp",
            "/tmp");
    try (Desktop desktop = new Desktop(home, Desktop.USUAL, "", command)) {
      desktop.awaitWindow("Weft");
      desktop.drop(
          Path.of(
              Command.run(
                      "sh", "-c", "tar -czf \"$0.tgz\" -C \"$0\" . && echo \"$0.tgz\"", tokenRing())
                  .succeeded()
                  .strip()),
          600,
          250);
      desktop.awaitWindow(Desktop.MAIN);
      desktop.openFirstPattern();
      desktop.note("One rank works at a time");
      desktop.press("ctrl+e");
      desktop.export(picture);
    }
    String text = String.join(" ", Svg.texts(picture));
    assertTrue(
        text.contains("Token-ring in pass") && text.contains("One rank works at a time"), text);
  }

  @Test
  void aFreshCloneBuildsItselfAndDoesTheMainJob() throws IOException {
    Assumptions.assumeTrue(Files.exists(Path.of(".git")), "this is no checkout");
    Path clone = home.resolve("my clone");
    Command.run(
            "git",
            "clone",
            "--quiet",
            "--depth",
            1,
            "file://" + Path.of("").toAbsolutePath(),
            clone)
        .succeeded();
    Path picture = home.resolve("a.svg");
    Command.run(clone.resolve("weft"), "render", tokenRing(), "-o", picture).succeeded();
    assertTrue(Svg.texts(picture).contains("Rank 4"));
  }

  @Test
  void theJarsAreNamedAfterTheTimeOfTheirBuild() throws IOException {
    String started =
        DateTimeFormatter.ofPattern("'org.weft.analysis_0.1.0.'yyyyMMddHHmm", Locale.ROOT)
            .format(
                Files.getLastModifiedTime(Path.of(".build/stamp"))
                    .toInstant()
                    .atZone(ZoneOffset.UTC));
    try (DirectoryStream<Path> jars =
        Files.newDirectoryStream(product.resolve("lib"), "org.weft.analysis_*")) {
      String name = String.valueOf(jars.iterator().next().getFileName());
      assertTrue(name.compareTo(started) > 0, name);
    }
  }

  @Test
  void theDesktopEntryIsValidAndBashCompletesCommands() {
    Command.run("desktop-file-validate", product.resolve("weft.desktop")).succeeded();
    assertEquals(
        "patterns\n",
        Command.run(
                "bash",
                "-c",
                "source <(\"$0\" completion); COMP_WORDS=(weft patt); COMP_CWORD=1; COMP_LINE='weft patt'; _complete_weft; echo $COMPREPLY",
                product.resolve("weft"))
            .succeeded());
  }

  private Path tokenRing() throws IOException {
    Run run =
        new Run(5)
            .each(rank -> {
              for (int lap = 0; lap < 4; lap++) {
                rank.enter("pass");
                if (rank.id > 0) {
                  rank.receive(rank.id - 1, 0, 8);
                }
                rank.compute(Run.MS).send((rank.id + 1) % 5, 0, 8);
                if (rank.id == 0) {
                  rank.receive(4, 0, 8);
                }
                rank.leave("pass");
              }
            });
    return LibOtf2.write(run.record(), home.resolve("ring"));
  }

  /** Runs the product where there is only a shell, two of its tools, and the C library. */
  private Command bare(Object... arguments) {
    List<Object> mounts =
        new ArrayList<>(List.of("--clearenv", "--setenv", "PATH", "/bin", "--tmpfs", "/tmp"));
    Stream.concat(
            Stream.of(
                "/bin/sh",
                "/bin/dirname",
                "/bin/readlink",
                "/lib64/ld-linux-x86-64.so.2",
                "/usr/lib/locale/C.utf8"),
            Stream.of("c.so.6", "m.so.6", "dl.so.2", "pthread.so.0", "rt.so.1")
                .map(name -> "/lib/x86_64-linux-gnu/lib" + name))
        .forEach(file -> mounts.addAll(List.of("--ro-bind", file, file)));
    return Command.run(
        ObjectArrays.concat(sandbox(mounts.toArray()).toArray(), arguments, Object.class));
  }

  private List<Object> sandbox(Object... mounts) {
    Command probe =
        Command.run(
            "bwrap",
            "--unshare-user",
            "--ro-bind",
            "/",
            "/",
            "--proc",
            "/proc",
            "--dev",
            "/dev",
            "true");
    Assumptions.assumeTrue(
        probe.status() == 0, "this machine allows no user namespace: " + probe.err());
    return Stream.of(
            List.of("bwrap", "--unshare-user", "--uid", 1234, "--gid", 1234, "--die-with-parent"),
            List.of(mounts),
            List.of(
                "--proc",
                "/proc",
                "--dev",
                "/dev",
                "--bind",
                home,
                home,
                "--ro-bind",
                product,
                product,
                "--chdir",
                home,
                "--setenv",
                "HOME",
                home,
                product.resolve("weft")))
        .<Object>flatMap(List::stream)
        .toList();
  }
}
