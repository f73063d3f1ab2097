package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.weft.analysis.Trace;
import org.weft.model.Category;
import org.weft.model.Progress;
import org.weft.tests.support.Command;
import org.weft.tests.support.Mpi;

/** Recording harms no job and loses no log, whatever fails. */
@Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RecorderSafetyTest {
  @TempDir Path directory;
  private Mpi mpi;
  private Path program;

  @BeforeEach
  void compileProgram() {
    mpi = new Mpi(directory);
    program = mpi.compile("mpicc.openmpi", "obstructed.c");
  }

  @Test
  void logsOfSeveralJobsAreKeptAndConvertToOneTraceEach() throws IOException {
    String launch = "mpirun.openmpi -np 2 " + program;
    Command recorded = mpi.record("run", "--", "sh", "-c", launch + " & " + launch + "; wait");
    Path logs = findLogDirectory();
    assertEquals(1, recorded.status(), recorded.err());
    assertContains(recorded, "2 MPI jobs");
    assertContains(recorded, "weft convert " + logs.getFileName() + " -o run` converts them");
    Command.weft("convert", logs, "-o", directory.resolve("run")).succeeded();
    for (String job : List.of("run/job-1", "run/job-2")) {
      assertEquals(20, Command.ask("info", directory.resolve(job)).at("/messages/sent").asInt());
    }
    Command.weft("convert", logs, "-o", directory.resolve("run")).refused(1, "exists already");
    Command.weft("convert", directory, "-o", directory.resolve("other")).refused(1, "manifest");
  }

  @Test
  void logsSurviveSigkillAndConvertOnceTheJobHasEnded() throws Exception {
    Process weft = startPausedRecording();
    List<ProcessHandle> launchers = weft.children().toList();
    weft.toHandle().destroyForcibly();
    Path logs = findLogDirectory();
    Command early = Command.weft("convert", logs, "-o", directory.resolve("run"));
    Files.delete(directory.resolve("paused"));
    early.refused(1, "still running");
    assertTrue(
        Files.readString(directory.resolve("errors"))
            .contains("weft convert " + logs.getFileName()));
    launchers.forEach(
        launcher -> launcher.onExit().completeOnTimeout(launcher, 2, TimeUnit.SECONDS).join());
    Command converted = Command.weft("convert", logs, "-o", directory.resolve("run"));
    assertEquals(List.of(0, ""), List.of(converted.status(), converted.err()));
  }

  @Test
  void sigtermStopsTheJobAndWritesTheTrace() throws Exception {
    Process weft = startPausedRecording();
    weft.toHandle().destroy();
    weft.waitFor();
    Files.delete(directory.resolve("paused"));
    assertTrue(
        Files.exists(directory.resolve("run/traces.otf2")),
        Files.readString(directory.resolve("errors")));
  }

  @ParameterizedTest
  @CsvSource({"-uLD_PRELOAD, rank 2: no log", "WEFT_RECORD=111/missing, rank 2 cannot write"})
  void rankWithoutLogIsNamedAndKeepsTheWorldSize(String assignment, String expectedMessage) {
    Command recorded = recordRanks("env", "env", "env " + assignment);
    recorded.succeeded();
    assertContains(recorded, expectedMessage);
    try (Trace trace = Trace.open(directory.resolve("run"), Progress.NONE)) {
      assertEquals(3, trace.ranks());
      assertEquals(Category.UNANALYSED, getCategories(trace).get("Not recorded"));
    }
  }

  @Test
  void fileSizeLimitEndsTheLogAndNotTheJob() {
    Command recorded = mpi.record("run", "--", "mpirun.openmpi", "-np", 2, program, "limit");
    recorded.succeeded();
    assertContains(recorded, "rank 1: the log could not be written to its end");
  }

  /** libotf2 returns success after a failed write, and a recording would then delete its logs. */
  @Test
  void partlyWrittenArchiveIsAnError() throws IOException {
    Files.writeString(
        directory.resolve("calls.json"),
        IntStream.range(0, 20_000)
            .mapToObj(i -> "{'ph':'X','name':'f','pid':0,'tid':0,'dur':5,'ts':" + 10 * i + "}")
            .collect(Collectors.joining(",", "[", "]"))
            .replace('\'', '"'));
    mpi.run(Command.WEFT, "compress", "calls.json", "-o", "calls.weft").succeeded();
    mpi.run("sh", "-c", "ulimit -f 200; $0 export calls.weft --format otf2 -o run", Command.WEFT)
        .refused(1, "libotf2 failed", "too large");
    assertFalse(Files.exists(directory.resolve("run")));
  }

  /** Time namespaces stand in for nodes. Rank 1 has no recorder, and its receives take any tag. */
  @Test
  void clockOffsetIsMeasuredAmongTheRecordedRanks() throws IOException {
    assumeTrue(Command.run("unshare", "-UrTf", "true").status() == 0, "no time namespaces");
    Command recorded = recordRanks("env", "env -uLD_PRELOAD", "unshare -UrTf --monotonic=1000");
    recorded.succeeded();
    assertFalse(recorded.err().contains("wall clock"), recorded.err());
    List<Double> offsetsSeconds =
        Command.run("otf2-print", "-C", directory.resolve("run/traces.otf2"))
            .succeeded()
            .lines()
            .filter(line -> line.startsWith("CLOCK_OFFSET"))
            .map(line -> Double.parseDouble(line.replaceAll(".*Offset: ([^,]+),.*", "$1")) / 1e9)
            .toList();
    assertEquals(2, offsetsSeconds.size());
    offsetsSeconds.forEach(offset -> assertEquals(-1000, offset, 1));
  }

  @Test
  void anotherVersionRunsUnrecorded() {
    Path mock = directory.resolve("mock.so");
    Command.run(
            "gcc", "-shared", "-fPIC", "releng/org.weft.tests/programs/version_mock.c", "-o", mock)
        .succeeded();
    String script = program + " && echo finished";
    Command recorded =
        mpi.record(
            "run",
            "--",
            "mpirun.openmpi",
            "-x",
            "LD_PRELOAD=" + mock,
            "-np",
            2,
            "sh",
            "-c",
            script);
    assertEquals(List.of(1, "finished\nfinished\n"), List.of(recorded.status(), recorded.out()));
    assertContains(
        recorded, "it uses Open MPI v99.0.1, and the recorder was compiled for Open MPI 4");
  }

  /** The ranks print the list, since on one node they would inherit the variables without it. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "OMPI_MCA_mca_base_env_list=NAME=1 $0 record -o run -- mpirun.openmpi",
        "$0 record -o run -- mpirun.openmpi --mca mca_base_env_list NAME=1",
        "echo mca_base_env_list=NAME=1 >file; OMPI_MCA_mca_base_param_files=$PWD/file $0 record -o run -- mpirun.openmpi"
      })
  void environmentListIsExtended(String launch) {
    String rank = " -np 1 sh -c 'echo $NAME $OMPI_MCA_mca_base_env_list; exec " + program + "'";
    Command recorded = mpi.run("sh", "-c", launch + rank + " :" + rank, Command.WEFT);
    assertEquals(
        "1 LD_PRELOAD;LD_LIBRARY_PATH;WEFT_RECORD;NAME=1\n".repeat(2), recorded.succeeded());
    assertTrue(Files.exists(directory.resolve("run/traces.otf2")));
  }

  /** Records a job with one rank for each of {@code wrappers}, the commands that start them. */
  private Command recordRanks(String... wrappers) {
    String programs =
        Stream.of(wrappers)
            .map(wrapper -> "-np 1 " + wrapper + " " + program)
            .collect(Collectors.joining(" : "));
    return mpi.record(
        "run", Splitter.on(' ').splitToList("-- mpirun.openmpi " + programs).toArray());
  }

  /** Returns once the job, which a script starts, is waiting for "paused" to be deleted. */
  private Process startPausedRecording() throws IOException, InterruptedException {
    String script = "mpirun.openmpi -np 2 " + program + " pause; exit";
    ProcessBuilder builder =
        Command.builder(Command.WEFT, "record", "-o", "run", "--", "sh", "-c", script)
            .directory(directory.toFile())
            .redirectError(directory.resolve("errors").toFile());
    builder.environment().putAll(Mpi.ENVIRONMENT);
    Process weft = builder.start();
    while (weft.isAlive() && !Files.exists(directory.resolve("paused"))) {
      Thread.sleep(20);
    }
    return weft;
  }

  private static Map<String, Category> getCategories(Trace trace) {
    return trace.definitions().regions().values().stream()
        .collect(
            Collectors.toMap(
                region -> region.name(), region -> region.category(), (first, _) -> first));
  }

  private static void assertContains(Command command, String expected) {
    assertTrue(command.err().contains(expected), command.err());
  }

  private Path findLogDirectory() throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files.filter(file -> file.toString().contains("run.logs-")).findFirst().orElseThrow();
    }
  }
}
