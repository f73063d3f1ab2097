package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.weft.tests.support.Command;
import org.weft.tests.support.Mpi;
import tools.jackson.databind.JsonNode;

/** Real MPI runs, recorded. */
class RecorderTest {
  @TempDir Path folder;

  /**
   * Open MPI's number for each algorithm and our name for it; a second name is that of its fallback
   * on 12 ranks.
   */
  private static final Map<String, List<String>> ALGORITHMS =
      Map.of(
          "bcast",
              List.of(
                  "1 linear",
                  "3 pipeline, in 8 segments",
                  "5 binary tree, in 8 segments",
                  "6 binomial tree, in 8 segments",
                  "8 scatter then allgather",
                  "4 unnamed schedule"),
          "reduce", List.of("1 linear", "4 binary tree", "5 binomial tree"),
          "allreduce", List.of("3 recursive doubling", "4 ring", "6 Rabenseifner"),
          "allgather",
              List.of("2 Bruck", "3 recursive doubling|Bruck", "4 ring", "5 unnamed schedule"),
          "alltoall", List.of("1 linear", "2 pairwise", "3 Bruck"),
          "barrier", List.of("1 linear", "3 recursive doubling", "4 Bruck", "2 unnamed schedule"));

  @ParameterizedTest
  @ValueSource(ints = {8, 12})
  void eachForcedAlgorithmIsNamed(int ranks) throws IOException {
    Mpi mpi = new Mpi(folder);
    Path program = mpi.compile("mpicc.openmpi", "collectives.c");
    for (int turn = 0; turn < 6; turn++) {
      List<Object> words =
          new ArrayList<>(
              List.of(
                  "--",
                  "mpirun.openmpi",
                  "-np",
                  ranks,
                  "--mca",
                  "coll_tuned_use_dynamic_rules",
                  1,
                  "--mca",
                  "coll_tuned_bcast_algorithm_segmentsize",
                  960));
      Map<String, String> wanted = new TreeMap<>();
      for (String operation : ALGORITHMS.keySet()) {
        List<String> forced =
            Splitter.on(' ')
                .limit(2)
                .splitToList(
                    ALGORITHMS.get(operation).get(turn % ALGORITHMS.get(operation).size()));
        words.addAll(List.of("--mca", "coll_tuned_" + operation + "_algorithm", forced.getFirst()));
        wanted.put(
            "mpi_" + operation, forced.getLast().replaceFirst(ranks == 8 ? "\\|.*" : ".*\\|", ""));
      }
      words.add(program);
      mpi.record("run" + turn, words.toArray()).succeeded();
      JsonNode rows = Command.ask("internals", folder.resolve("run" + turn)).get("internals");
      assertEquals(
          wanted,
          new TreeMap<>(
              rows.valueStream()
                  .collect(
                      Collectors.toMap(
                          row -> row.get("call").asString().toLowerCase(Locale.ROOT),
                          row -> row.get("algorithm").asString()))));
      if (turn == 0 && ranks == 8) {
        JsonNode doubling =
            rows.valueStream()
                .filter(row -> row.get("call").asString().equals("MPI_Allreduce"))
                .findFirst()
                .orElseThrow();
        assertEquals(3, doubling.get("rounds").asInt());
        assertEquals(24 / 14.0, doubling.get("moved_over_needed").asDouble(), 1e-9);
        assertEquals(0, Command.ask("patterns", folder.resolve("run0")).get("patterns").size());
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"ompio", "romio321"})
  void whyTheCheckpointIsSlow(String component) throws IOException {
    Mpi mpi = new Mpi(folder);
    mpi.record(
            "run",
            "--",
            "mpirun.openmpi",
            "-np",
            8,
            "--mca",
            "io",
            component,
            mpi.compile("mpicc.openmpi", "checkpoint.c"))
        .succeeded();
    JsonNode io = Command.ask("io", folder.resolve("run"));
    assertTrue(
        io.get("findings")
            .findValuesAsString("summary")
            .contains("Small, strided, misaligned, independent writes to blocks.dat"),
        io.get("findings").toString());
    assertEquals(
        component.equals("romio321"),
        io.get("findings").toString().contains("ead-modify-write, independent writes to view.dat"));
    for (String file : List.of("blocks.dat", "view.dat", "collective.dat")) {
      RangeSet<Long> written = TreeRangeSet.create();
      io.get("operations")
          .valueStream()
          .filter(own ->
              own.get("file").asString().equals(file)
                  && own.get("call").asString().contains("write"))
          .forEach(own ->
              written.add(
                  com.google.common.collect.Range.closedOpen(
                      own.get("offset").asLong(),
                      own.get("offset").asLong() + own.get("bytes").asLong())));
      assertEquals("[[0.." + Files.size(folder.resolve(file)) + ")]", written.toString());
    }
    JsonNode joint = io.at("/collectives/0");
    assertEquals(1 << 20, joint.get("bytes").asInt());
    assertTrue(
        joint.get("aggregators").size() >= 1
            && joint.get("aggregators").size() < 8
            && joint.get("rounds").asInt() >= 1
            && joint.get("access_s").asDouble() > 0,
        joint.toString());
    assertEquals(
        joint.get("duration_s").asDouble(),
        Stream.of("arrival_s", "exchange_s", "access_s")
            .mapToDouble(part -> joint.get(part).asDouble())
            .sum(),
        1e-9);
    assertAllMatched("run");
  }

  @ParameterizedTest
  @ValueSource(strings = {"openmpi", "mpich"})
  void theCornersOfMpiLeaveTheProgramAsItIs(String library) throws IOException {
    Mpi mpi = new Mpi(folder);
    Path program = mpi.compile("mpicc." + library, "corners.c");
    Command plain = mpi.run("mpirun." + library, "-np", 4, program);
    Command recorded =
        mpi.record("my run é", "--payloads", "--", "mpirun." + library, "-np", 4, program);
    assertEquals(
        List.of(7, plain.out().lines().findFirst()),
        List.of(recorded.status(), recorded.out().lines().findFirst()),
        recorded.err());
    assertEquals(
        library.equals("mpich"),
        recorded.err().contains("inside collectives and MPI-IO are not recorded"),
        recorded.err());
    assertEquals(20 + 4 + 4 + 3 + 3, assertAllMatched("my run é"));
    Map<String, String> kinds = new HashMap<>();
    Command.ask("patterns", folder.resolve("my run é"))
        .get("patterns")
        .forEach(own ->
            kinds.put(
                own.get("context").toString().replace("\"", ""),
                own.get("kind").asString() + own.get("could_be")));
    assertEquals(
        List.of("shift[]", "broadcast[]", "scatter[]"),
        Stream.of(
                "[warm-up,main,persistent_ring]",
                "[main,the_same_to_all]",
                "[main,its_own_to_each]")
            .map(kinds::get)
            .toList(),
        kinds.toString());
    int line =
        1
            + Iterables.indexOf(
                Files.readAllLines(Path.of("releng/org.weft.tests/programs/corners.c")),
                text -> text.contains("MPI_Barrier"));
    assertTrue(
        Command.ask("overheads", folder.resolve("my run é"))
            .findValuesAsString("source")
            .contains("corners.c:" + line));
  }

  @Test
  void aKilledRunOpensAsFarAsItGot() throws IOException {
    Mpi mpi = new Mpi(folder);
    Command killed =
        mpi.record(
            "run",
            "--",
            "mpirun.openmpi",
            "-np",
            4,
            mpi.compile("mpicc.openmpi", "corners.c"),
            "kill");
    assertEquals(137, killed.status(), killed.err());
    assertTrue(killed.err().contains("4 of 4 ranks did not reach MPI_Finalize"), killed.err());
    assertEquals(
        4 * 5, Command.ask("patterns", folder.resolve("run")).at("/patterns/0/messages").asInt());
    assertTrue(
        Command.weft("trust", folder.resolve("run"))
            .succeeded()
            .contains("The trace ends before the run does"));
  }

  @Test
  void whatCannotBeRecordedIsSaid() {
    Mpi mpi = new Mpi(folder);
    Command withoutMpi = mpi.record("run", "--", "true");
    assertTrue(
        withoutMpi.status() == 1 && withoutMpi.err().matches("(?s).*there is no trace.*MPI_Init.*"),
        withoutMpi.err());
    mpi.record("run", "--mpicc", "nowhere", "--", "true").refused(1, "libopenmpi-dev");
    mpi.record(".", "--", "true").refused(1, "exists already");
    Command other =
        mpi.record(
            "run",
            "--mpicc",
            "mpicc.openmpi",
            "--",
            "mpirun.mpich",
            "-np",
            4,
            mpi.compile("mpicc.mpich", "corners.c"));
    assertTrue(other.status() == 7 && other.err().contains("another MPI library"), other.err());
    assertEquals(List.of("corners.c.mpicc.mpich"), List.of(folder.toFile().list()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"openmpi", "mpich"})
  void fortranRecordsUnchanged(String library) throws IOException {
    Mpi mpi = new Mpi(folder);
    mpi.record(
            "run",
            "--",
            "mpirun." + library,
            "-np",
            3,
            mpi.compile("mpifort." + library, "ring.f90"))
        .succeeded();
    assertEquals(18, assertAllMatched("run"));
    assertTrue(
        Command.ask("patterns", folder.resolve("run"))
            .findValuesAsString("function")
            .contains("shift_old_"));
  }

  @Test
  void lammpsHasAHalo() throws IOException {
    new Mpi(folder)
        .record(
            "run",
            "--",
            "mpirun.openmpi",
            "-np",
            8,
            "lmp",
            "-in",
            "/usr/share/lammps/examples/melt/in.melt",
            "-log",
            "none")
        .succeeded();
    assertAllMatched("run");
    assertTrue(
        Command.ask("patterns", folder.resolve("run"))
            .get("patterns")
            .valueStream()
            .anyMatch(own ->
                own.get("kind").asString().equals("halo")
                    && own.get("grid").toString().equals("[2,2,2]")
                    && own.get("function").asString().contains("CommBrick::forward_comm")));
  }

  @Test
  void hpccRecordsUnchanged() throws IOException {
    Files.writeString(
        folder.resolve("hpccinf.txt"),
        Files.readString(Path.of("/usr/share/doc/hpcc/examples/_hpccinf.txt"))
            .replaceFirst("1000 +Ns", "200 Ns"));
    new Mpi(folder).record("run", "--", "mpirun.openmpi", "-np", 4, "hpcc").succeeded();
    assertTrue(Files.readString(folder.resolve("hpccoutf.txt")).contains("Success=1"));
    assertAllMatched("run");
  }

  /** Returns how many messages the application has sent. */
  private int assertAllMatched(String name) throws IOException {
    Command printed =
        Command.run(
            "otf2-print",
            "--silent",
            "--warnings-as-errors",
            folder.resolve(name).resolve("traces.otf2"));
    printed.succeeded();
    JsonNode info = Command.ask("info", folder.resolve(name));
    assertEquals(List.of(), info.get("anomalies").findValuesAsString("name"));
    return info.at("/messages/sent").asInt() - info.at("/messages/internal").asInt();
  }
}
