package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.weft.model.AtomicFile;
import org.weft.model.TemporaryPath;
import org.weft.tests.support.Command;
import org.weft.tests.support.Programs;

/** What killed commands leave is deleted later, and what live ones use is not. */
class SweepTest {
  /** Creates a draft of 9 GiB, all holes, in each directory given, and waits to be killed. */
  private static final String WRITER_SOURCE =
      """
      void main(String[] directories) throws Exception {
        var drafts = new ArrayList<org.weft.model.TemporaryPath>();
        for (String directory : directories) {
          drafts.add(org.weft.model.TemporaryPath.reserve(Path.of(directory)));
          try (var file = new RandomAccessFile(drafts.getLast().getPath().toFile(), "rw")) {
            file.setLength(9L << 30);
          }
        }
        IO.println("ready");
        System.in.read();
        java.lang.ref.Reference.reachabilityFence(drafts);
      }
      """;

  @TempDir Path directory;

  @Test
  void draftsCountTowardTheBoundAndAreSweptOnlyAfterTheirProcessEnds() throws IOException {
    Path traces = directory.resolve("cache/weft/traces");
    Path busyEntry = Files.createDirectories(traces.resolve("busy"));
    Path idleEntry = Files.createDirectories(traces.resolve("idle"));
    Path output = Files.createDirectory(directory.resolve("output"));
    List<Path> parents = List.of(traces, busyEntry, output);
    Path trace = Programs.wavefront(2, 1, 1).record().save(directory);
    Object[] command = {
      "env",
      "XDG_CACHE_HOME=" + directory.resolve("cache"),
      Command.WEFT,
      "graph",
      trace,
      "--dot",
      output.resolve("a.dot")
    };
    Process writer =
        Command.builder(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "-cp",
                ".build/weft/lib/weft.jar",
                Files.writeString(directory.resolve("Writer.java"), WRITER_SOURCE),
                traces,
                busyEntry,
                output)
            .start();
    try {
      assertEquals("ready", writer.inputReader().readLine());
      setAge(directory, "30 days");
      Command.run(command).succeeded();
      assertEquals(3, countDrafts(parents));
      assertFalse(Files.exists(idleEntry));
    } finally {
      writer.destroyForcibly().onExit().join();
    }
    setAge(directory, "1 second");
    Command.run(command).succeeded();
    assertEquals(0, countDrafts(parents));
  }

  @Test
  void draftOfAnotherNodeMustBeIdleForADayAndOtherFilesStay() throws IOException {
    Path old = createForeignDraft("0a");
    Path active = createForeignDraft("0b");
    List<Path> userFiles =
        List.of(
            Files.createDirectory(directory.resolve("run.logs-123")),
            Files.createDirectory(directory.resolve("work-123")),
            Files.createFile(directory.resolve("download.part")));
    try (TemporaryPath live = TemporaryPath.reserve(directory)) {
      Files.createFile(live.getPath());
      setAge(directory, "2 days");
      setAge(active.resolve("content.part"), "1 hour");
      AtomicFile.write(directory.resolve("output"), Files::createFile);
      assertTrue(Files.exists(live.getPath()));
    }
    assertFalse(Files.exists(old));
    assertTrue(Files.exists(active));
    assertTrue(userFiles.stream().allMatch(Files::exists));
  }

  private Path createForeignDraft(String id) throws IOException {
    Path draft = Files.createDirectory(directory.resolve(".weft-" + id + ".part"));
    Files.createFile(draft.resolve("lock"));
    Files.createFile(draft.resolve("content.part"));
    return draft;
  }

  private static void setAge(Path tree, String age) {
    Command.run("find", tree, "-exec", "touch", "-d", age + " ago", "{}", "+").succeeded();
  }

  private static long countDrafts(List<Path> parents) {
    return parents.stream()
        .flatMap(parent -> Command.run("ls", "-A", parent).succeeded().lines())
        .filter(name -> name.endsWith(".part"))
        .count();
  }
}
