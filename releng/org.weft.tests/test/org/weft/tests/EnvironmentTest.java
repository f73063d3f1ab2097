package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.weft.tests.support.Command;
import org.weft.tests.support.Mpi;

/** Starting under unusual home directories, locales, limits and installations. */
class EnvironmentTest {
  @TempDir Path directory;
  private Path trace;

  @BeforeEach
  void writeTrace() throws IOException {
    trace =
        Files.writeString(
            directory.resolve("größe.json"), "[{\"ph\":\"X\",\"name\":\"f\",\"ts\":5,\"dur\":9}]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"LANG=en_ZZ.UTF-8", "LC_CTYPE=UTF-8", "LC_TIME=de_ZZ"})
  void missingLocaleStillOpensANonAsciiName(String setting) {
    runScript("unset LC_ALL; LANG=C.UTF-8; export LANG " + setting + "; weft info \"$trace\"")
        .succeeded();
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 4, 8})
  void addressSpaceLimitLeavesRoomToDraw(int limitGib) {
    runScript("ulimit -v " + (limitGib << 20) + "; weft render \"$trace\" -o a.png").succeeded();
  }

  @Test
  void recordedJobGetsTheCallersEnvironment() {
    Command result =
        new Mpi(directory)
            .run(
                "sh",
                "-c",
                "ulimit -v 8000000; unset MALLOC_ARENA_MAX; LC_ALL=C \"$0\" record -o run -- env",
                Command.WEFT);
    assertEquals(
        List.of("LC_ALL=C"),
        result.out().lines().filter(line -> line.matches("(LC_ALL|MALLOC_ARENA_MAX)=.*")).toList(),
        result.err());
  }

  @Test
  void tooSmallALimitIsNamed() {
    runScript("ulimit -v 500000; weft --version").refused(1, "ulimit -v", "500000");
  }

  @Test
  void withoutAHomeNothingIsWrittenToTheWorkingDirectory() throws IOException {
    // This is Java's user.home for a user without a passwd entry.
    String prefix =
        "mkdir -p work; cd work; export HOME= WEFT_OPTS=-Duser.home=?; unset XDG_DATA_HOME; ";
    runScript(prefix + "weft render \"$trace\" -o ../a.png").succeeded();
    runScript(prefix + "unset XDG_CACHE_HOME; weft info \"$trace\"").refused(1, "XDG_CACHE_HOME");
    runScript(prefix + "weft note \"$trace\" text").refused(1, "XDG_DATA_HOME");
    assertEquals("", Command.run("ls", "-A", directory.resolve("work")).succeeded());
  }

  @Test
  void existingDirectoriesBecomePrivate() throws IOException {
    runScript("mkdir -p -m 775 cache/weft data/weft; weft info \"$trace\"").succeeded();
    for (String name : List.of("cache/weft", "data/weft")) {
      assertEquals(
          "rwx------",
          PosixFilePermissions.toString(Files.getPosixFilePermissions(directory.resolve(name))));
    }
  }

  @Test
  void changedDropInOrBundleIsNotServedAnEarlierImport() throws IOException {
    // The product is told of another home directory, whose jars only enter the cache key.
    String script = "WEFT_OPTS=-Dweft.home=. weft info \"$trace\" >&2 && ls cache/weft/traces";
    int expectedCount = 0;
    for (String name : List.of("dropins/a.jar", "dropins/a.jar", "plugins/b.jar")) {
      Path jar = directory.resolve(name);
      Files.createDirectories(jar.resolveSibling(""));
      Files.writeString(jar, "version " + expectedCount);
      assertEquals(++expectedCount, runScript(script).succeeded().lines().count());
    }
    assertEquals(expectedCount, runScript(script).succeeded().lines().count());
  }

  private Command runScript(String script) {
    return Command.run(
        Command.builder(
                "sh",
                "-c",
                "weft() { \"$0\" \"$@\"; }; trace=$1; "
                    + "export XDG_CACHE_HOME=\"$PWD/cache\" XDG_DATA_HOME=\"$PWD/data\"; "
                    + script,
                Command.WEFT,
                trace)
            .directory(directory.toFile()));
  }
}
