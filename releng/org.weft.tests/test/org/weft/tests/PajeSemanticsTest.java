package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.weft.model.Category;
import org.weft.model.Kind;
import org.weft.model.Location;
import org.weft.tests.support.Imported;
import org.weft.tests.support.Recording;
import org.weft.tests.support.Texts;
import org.weft.tests.support.Times;

/** What SimGrid and StarPU mean by their containers, states and links. */
class PajeSemanticsTest {
  private static final String TWO_RANKS = Texts.PAJE_HEAD + "3 0 a 1 0 rank-0\n3 0 b 1 0 rank-1\n";

  @TempDir Path directory;

  @Test
  void aLinkThatEndsJustAfterAWaitEndsInsideIt() throws IOException {
    Path file =
        writeTrace(
            TWO_RANKS
                + """
                4 1 2 b PMPI_Waitall
                4 5 2 a PMPI_Isend
                6 5 3 0 PTP a k1 8
                5 5 2 a
                4 6 2 a PMPI_Isend
                6 6 3 0 PTP a k2 8
                5 6 2 a
                5 7 2 b
                7 7 3 0 PTP b k1
                7 7 3 0 PTP b k2
                4 7 2 b PMPI_Comm_rank
                5 7 2 b
                """);
    assertEquals(5_000_000_000L, Times.sumWaiting(file));
  }

  @Test
  void topologyLinksAreNeitherRanksNorMessages() throws IOException {
    Imported trace =
        Imported.open(
            writeTrace(
                TWO_RANKS
                    + """
                    3 0 h 1 0 Jupiter
                    3 0 l 1 0 link1
                    6 0 3 0 topology h 0 -1
                    7 0 3 0 topology l 0
                    4 0 2 a PMPI_Bcast
                    4 1 2 b PMPI_Bcast
                    5 2 2 a
                    5 2 2 b
                    """));
    assertEquals(
        List.of("rank-0", "rank-1"), trace.getLocations().stream().map(Location::name).toList());
    assertEquals(List.of(), trace.getTicks(0, Kind.SEND));
    assertEquals(List.of(2_000_000_000L), trace.getTicks(1, Kind.COLLECTIVE_END));
  }

  @Test
  void starPuHasARankPerProcessAndOnlyExecutionIsUseful() throws IOException {
    String process =
        """
        3 0 #_p P root #_program
        3 0 #_mm Mm #_p #_MEMMANAGER0
        3 0 #_mpict MPICt #_p #_mpict
        3 0 #_t T #_p #_T1
        3 0 #_w W #_t #_CPU0
        4 0 MS #_mm Allocating
        4 1 S #_t Sleeping
        5 4 S #_t
        4 4 S #_t Scheduling
        5 5 S #_t
        4 5 S #_t Executing
        4 5 WS #_w gemm
        5 9 S #_t
        """;
    Imported trace =
        Imported.open(
            writeTrace(
                Texts.PAJE_HEAD.substring(0, Texts.PAJE_HEAD.indexOf("0 1 0 MPI\n"))
                    + """
                    0 MPIP 0 "MPI Program"
                    0 P MPIP Program
                    0 Mm P "Memory Manager"
                    0 MPICt P "MPI Communication Thread"
                    0 T P Thread
                    0 W T Worker
                    1 S T "Thread State"
                    1 WS W "Worker State"
                    1 MS Mm "Memory Node State"
                    2 MPIL MPIP MPICt MPICt "MPI communication"
                    2 F P Mm Mm Fetch
                    3 0 root MPIP 0 root
                    """
                    + process.replace('#', '0')
                    + process.replace('#', '1')
                    + """
                    6 2 MPIL root 4096 0_mpict mpicom_0
                    7 3 MPIL root 4096 1_mpict mpicom_0
                    6 2 F 0_p 512 0_mm com_1
                    7 3 F 0_p 512 0_mm com_1
                    """));
    assertEquals(2, trace.recording().definitions().ranks());
    assertEquals(
        List.of("0_T1", "1_T1"),
        trace.getLocations().stream()
            .filter(location -> location.type() == Location.Type.THREAD)
            .map(Location::name)
            .toList());
    assertEquals(
        Map.of(
            Category.IDLE,
            4_000_000_000L,
            Category.RUNTIME,
            1_000_000_000L,
            Category.APPLICATION,
            4_000_000_000L),
        Times.sumByCategory(trace, 0));
    assertEquals(
        List.of(List.of(0L, 4096L)),
        trace.recording().events().stream()
            .flatMap(List::stream)
            .filter(event -> event.signature().kind().sends())
            .map(Recording.Event::values)
            .toList());
  }

  private Path writeTrace(String text) throws IOException {
    return Files.writeString(directory.resolve("run.trace"), text);
  }
}
