package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.weft.model.Kind;
import org.weft.model.Location;
import org.weft.tests.support.Command;
import org.weft.tests.support.Imported;
import org.weft.tests.support.Reports;

/** Trace Event JSON as its producers write it. Events here have {@code '} for {@code "}. */
class TraceEventTest {
  private static final String STEP = "{'ph':'X','name':'step','pid':1,'tid':1,'ts':%d,'dur':5}";

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"{\"kind\": \"cpu\"}(4): run", "say \"hi", "C:\\Users\\x.py", "end\\"})
  void nameWithoutEscapesIsKeptLiterally(String name) throws IOException {
    for (int index : new int[] {0, 1, 2}) {
      List<String> events = createSteps(3);
      events.set(index, events.get(index).replace("step", name));
      Imported trace = Imported.open(write("a.json", createDocument("", events)));
      assertEquals(name + "/APPLICATION", trace.getCalls(0).get(index));
      assertEquals(List.of(0L, 10_000L, 20_000L), trace.getTicks(0, Kind.ENTER));
      assertEquals("", trace.getDamage());
    }
  }

  @Test
  void invalidUtf8IsReplacedAndHexadecimalIsRead() throws IOException {
    List<String> events = createSteps(3);
    events.set(1, events.get(1).replace("step'", "caf\u00e9','args':{'stream':0x1f}"));
    Imported trace = Imported.open(write("a.json", createDocument("", events)));
    assertEquals("caf\uFFFD/APPLICATION", trace.getCalls(0).get(1));
    assertEquals(1, trace.countAnomalies("Records repaired"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'ph':'X','name':'x','ts':1,'args':{'a':oops}}",
        "{'ph':'X','name':'x','ts':'soon'}",
        "{'ph':'X','na",
        "{'ph':'X','args':{'a':oops,'list':[{'b':1},{'name':2}]}}",
        "\0\0\0\0 junk",
        "null"
      })
  void badRecordCostsOnlyItself(String record) throws IOException {
    List<String> events = createSteps(5000);
    List.of(4000, 2500, 7).forEach(index -> events.set(index, record));
    String document =
        createDocument("", events).replaceFirst("}$", ",'baseTimeNanoseconds':1000000}");
    Imported trace = Imported.open(write("a.json", document));
    assertEquals(4997, trace.getCalls(0).size());
    assertEquals(1_000_000, trace.getTicks(0, Kind.ENTER).getFirst());
    assertTrue(
        trace.getDamage().matches("a.json: line [89], .*dropped 3 records.*"), trace.getDamage());
  }

  @Test
  void syntaxErrorInMetadataCostsNoEvent() throws IOException {
    String document =
        createDocument("'note':None,'deviceProperties':[{'id':0},{'id':1}],", createSteps(2))
            .replaceFirst("}$", ",'traceName':'C:\\\\x','baseTimeNanoseconds':7}");
    Imported trace = Imported.open(write("a.json", document));
    assertEquals(List.of(7L, 10_007L), trace.getTicks(0, Kind.ENTER));
    assertEquals(List.of(), trace.anomalies());
  }

  @Test
  void everyTruncationIsReportedButThatOfABareArray() throws IOException {
    String document = createDocument("", createSteps(2));
    for (int length = document.indexOf('}') + 1; length < document.length(); length += 3) {
      String damage = Imported.open(write("a.json", document.substring(0, length))).getDamage();
      assertTrue(damage.contains("cut short"), length + ": " + damage);
    }
    Path bare = write("b.json", "[" + String.join(",\n", createSteps(2)) + ",\n");
    assertEquals(List.of(), Imported.open(bare).anomalies());
    assertTrue(Imported.open(write("c.json", document + document)).getDamage().contains("second"));
  }

  @Test
  void endWithoutBeginIsCountedAndClosesNoOtherCall() throws IOException {
    String events =
        "[{'ph':'E','ts':1},{'ph':'B','name':'main','ts':2},{'ph':'E','name':'lost','ts':3},"
            + "{'ph':'X','name':'x','ts':4,'dur':9},{'ph':'E','ts':20},{'ph':'E','ts':30}]";
    Imported trace = Imported.open(write("a.json", events));
    assertEquals(3, trace.countAnomalies("End events with no begin"));
    assertEquals(List.of(13_000L, 20_000L), trace.getTicks(0, Kind.LEAVE));
  }

  @Test
  void kinetoTracksHaveTheirTypesAndKeepThemInAnExport() throws IOException {
    Path file =
        write(
            "a.json",
            createDocument(
                "",
                List.of(
                    createSlice("kernel", "gemm", 7, 7),
                    createSlice("kernel", "ncclDevKernel_SendRecv(x)", 7, 20),
                    createSlice("gpu_user_annotation", "forward", 7, 7),
                    createSlice("Trace", "PyTorch Profiler (0)", "'Spans'", "'PyTorch Profiler'"),
                    createSlice("cuda_runtime", "cudaStreamSynchronize", 40, -5),
                    createSlice("cpu_op", "aten::mm", 40, 41))));
    Path export = directory.resolve("export.json");
    Command.weft("export", file, "--format", "trace-event", "-o", export).succeeded();
    assertFalse(Files.readString(export).contains("\"X\""));
    for (Path path : List.of(file, export)) {
      assertEquals(
          List.of(
              "0.0 THREAD [aten::mm/APPLICATION]",
              "0.1 THREAD [cudaStreamSynchronize/RUNTIME]",
              "0.2 DEVICE [gemm/APPLICATION]",
              "0.3 DEVICE [ncclDevKernel_SendRecv(x)/COLLECTIVE]",
              "0.4 AUXILIARY [forward/IDLE]",
              "0.5 AUXILIARY [PyTorch Profiler (0)/IDLE]"),
          describeLocations(Imported.open(path)));
    }
  }

  @Test
  void streamIsNotThreadZeroWhenNoHostIsRecorded() throws IOException {
    assertEquals(
        List.of("0.0 THREAD [Host not recorded/UNANALYSED]", "0.1 DEVICE [gemm/APPLICATION]"),
        describeLocations(
            Imported.open(write("a.json", "[" + createSlice("Kernel", "gemm", 0, 7) + "]"))));
  }

  @Test
  void kernelAtTimeZeroIsDroppedOnlyIfTheRunStartsMuchLater() throws IOException {
    String events =
        "[{'ph':'X','cat':'kernel','name':'k','pid':0,'ts':0,'dur':3},"
            + "{'ph':'X','name':'f','pid':1,'ts':%d,'dur':9}]";
    Imported late = Imported.open(write("a.json", events.formatted(1_700_000_000_000_000L)));
    assertEquals(1, late.getLocations().size());
    assertTrue(late.getDamage().contains("1 GPU event with ts 0"), late.getDamage());
    Imported early = Imported.open(write("b.json", events.formatted(4)));
    assertEquals(List.of(0L), early.getTicks(1, Kind.ENTER));
  }

  @Test
  void filesWithoutRankMetadataAreRanksWithTheirOwnBaseTimes() throws IOException {
    for (int process : new int[] {998, 999, 1000}) {
      String metadata = "'viztracer_metadata':{'baseTimeNanoseconds':" + process + "},";
      write("result_" + process + ".out", createDocument(metadata, createSteps(1)));
    }
    Imported trace = Imported.open(directory);
    assertEquals(List.of(0, 1, 2), trace.getLocations().stream().map(Location::rank).toList());
    assertEquals(List.of(1000L), trace.getTicks(2, Kind.ENTER));
  }

  @Test
  void rankThatFollowsTheEventsCounts() throws IOException {
    for (int rank = 0; rank < 2; rank++) {
      write(
          "activities_" + (9 - rank) + ".json",
          createDocument("", createSteps(1 + rank))
              .replaceFirst("}$", ",'distributedInfo':{'rank':" + rank + ",'world_size':2}}"));
    }
    assertEquals(2, Imported.open(directory).getCalls(1).size());

    write("activities_7.json", createDocument("", createSteps(3)).replace("]}", ","));
    Imported trace = Imported.open(directory);
    assertEquals(2, trace.getLocations().size());
    assertTrue(trace.getDamage().contains("activities_7.json: its events are dropped"));
  }

  @Test
  void emptyRankFileIsDamageAndMissingOneIsNotJudged() throws IOException {
    String metadata = "'distributedInfo':{'rank':0,'world_size':3},";
    Path first = write("rank-0.json", createDocument(metadata, createSteps(1)));
    assertEquals("", Imported.open(first).getDamage());
    assertEquals(
        List.of("2 of 3 ranks are not judged"),
        Reports.runJson("trust", first).get("findings").findValuesAsString("summary"));
    write("rank-1.json", "");
    for (Path path : List.of(first, directory)) {
      assertEquals("rank-1.json: the file is empty", Imported.open(path).getDamage());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"run1.json run2.json 0", "a.json b.json 0", "t1.json t2.json 9000000"})
  void filesOfDifferentRunsAreNotMerged(String namesAndStart) throws IOException {
    String[] words = namesAndStart.split(" ");
    write(words[0], createDocument("", createSteps(1)));
    write(words[1], createDocument("", List.of(STEP.formatted(Integer.parseInt(words[2])))));
    assertTrue(Imported.getRefusal(directory).endsWith(words[0] + ", " + words[1]));
  }

  @Test
  void tauMessagesPairInOrderUnlessTheirSenderIsAmbiguous() throws IOException {
    String flow =
        "{'cat':'Message','ph':'%s','pid':'%d','ts':'%d','id':'0','scope':'9',"
            + "'args':{'message-size':8,'message-tag':9}},";
    String events =
        "[{'name':'MPI_Recv()  ','ph':'B','pid':'0','ts':'0'},"
            + flow.formatted("s", 1, 1)
            + flow.formatted("s", 1, 2)
            + flow.formatted("f", 0, 3)
            + flow.formatted("f", 0, 4)
            + flow.formatted("s", 1, 5)
            + flow.formatted("s", 2, 6)
            + flow.formatted("f", 0, 7)
            + flow.formatted("f", 0, 8);
    Imported trace = Imported.open(write("events.json", events));
    assertEquals(List.of("MPI_Recv/RECEIVE"), trace.getCalls(0));
    assertEquals(
        List.of(1, 1, -1, -1),
        trace.recording().events().getFirst().stream()
            .filter(event -> event.signature().kind() == Kind.RECEIVE)
            .map(event -> event.signature().peer())
            .toList());
  }

  private static List<String> describeLocations(Imported trace) {
    return trace.getLocations().stream()
        .map(l -> l.rank() + "." + l.thread() + " " + l.type() + " " + trace.getCalls((int) l.id()))
        .toList();
  }

  private static String createSlice(String category, String name, Object process, Object thread) {
    return "{'ph':'X','cat':'%s','name':'%s','pid':%s,'tid':%s,'ts':10,'dur':5}"
        .formatted(category, name, process, thread);
  }

  private static List<String> createSteps(int count) {
    return IntStream.range(0, count)
        .mapToObj(index -> STEP.formatted(10 * index))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private static String createDocument(String metadata, List<String> events) {
    return "{" + metadata + "'traceEvents':[\n" + String.join(",\n", events) + "]}";
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(
        directory.resolve(name), text.replace('\'', '"'), StandardCharsets.ISO_8859_1);
  }
}
