package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.weft.model.Kind;
import org.weft.tests.support.Imported;

/** Which NCCL kernels of Kineto's files are one collective. Step n's kernel ends at n + 1 ms. */
class NcclKernelTest {
  private static final String PAIR = "'Process Group Ranks':'[0, 1]','Seq':STEP";

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    // Seq, the steps of ranks 0 and 1, rank 1's clock offset in microseconds, the paired steps
    "true,  012345, 12345,  0,    12345",
    "true,  01345,  01245,  7300, 0145",
    "false, 012345, 012345, 0,    012345",
    "false, 012345, 012345, 7300, 012345",
    "false, 012345, 12345,  0,    12345",
    "false, 01234,  12345,  0,    1234",
    "false, 01345,  01245,  0,    0145",
    "false, 012345, 12345,  7300, ''",
    "false, 01345,  01245,  7300, ''",
    "false, 012345, '',     0,    ''"
  })
  void onlyKernelsOfOneStepArePaired(
      boolean hasSeq, String first, String second, int offset, String expected) throws IOException {
    String arguments = hasSeq ? PAIR : PAIR.replace("Seq", "Other");
    writeRank(0, 2, first, 0, arguments);
    writeRank(1, 2, second, offset, arguments);
    Imported trace = Imported.open(directory);
    assertEquals(expected, getPairedSteps(trace, 1, 0));
    assertEquals(expected, getPairedSteps(trace, trace.getLocations().size() - 1, offset));
    assertEquals(
        first.length() + second.length() - 2 * expected.length(),
        trace.countAnomalies("Collective kernels with unknown partners"));
  }

  @ParameterizedTest
  @CsvSource({"', ..., 78]'", "', ...]'"})
  void shortenedGroupIsExtrapolatedToItsSize(String end) throws IOException {
    String head =
        IntStream.range(0, 29).mapToObj(i -> "" + 2 * i).collect(Collectors.joining(", ", "[", ""));
    for (int rank : new int[] {0, 70}) {
      writeRank(rank, 80, "0", 0, "'Group size':40,'Process Group Ranks':'" + head + end + "'");
    }
    assertEquals(
        IntStream.range(0, 40).mapToObj(i -> 2 * i).toList(),
        List.copyOf(
            Imported.open(directory).recording().definitions().communicators().get(1).group()));
  }

  @Test
  void kernelWithoutGroupIsNoCollectiveIfTheJobMayHaveSeveralGroups() throws IOException {
    writeRank(0, 2, "0", 0, "'stream':20");
    writeRank(1, 2, "0", 0, "'stream':20");
    Imported trace = Imported.open(directory);
    assertEquals("", getPairedSteps(trace, 1, 0));
    assertEquals(List.of("ncclKernel_AllReduce_RING/COLLECTIVE"), trace.getCalls(1));
  }

  private static String getPairedSteps(Imported trace, int location, int offset) {
    return trace.getTicks(location, Kind.COLLECTIVE_END).stream()
        .map(ticks -> String.valueOf((ticks / 1000 - offset) / 1000 - 1))
        .collect(Collectors.joining());
  }

  private void writeRank(int rank, int worldSize, String steps, int offset, String arguments)
      throws IOException {
    StringBuilder text =
        new StringBuilder(
            "{'distributedInfo':{'rank':%d,'world_size':%d},'traceEvents':["
                .formatted(rank, worldSize));
    for (int step : steps.chars().map(Character::getNumericValue).toArray()) {
      text.append("{'ph':'X','cat':'kernel','name':'ncclKernel_AllReduce_RING','tid':20,")
          .append("'ts':%d,'dur':100,".formatted(1000 * step + 900 + offset))
          .append("'args':{%s}},".formatted(arguments.replace("STEP", "" + step)));
    }
    text.append("{'ph':'X','name':'step','pid':9,'tid':9,'ts':1,'dur':1}]}");
    Files.writeString(
        directory.resolve("rank" + rank + ".json"), text.toString().replace('\'', '"'));
  }
}
