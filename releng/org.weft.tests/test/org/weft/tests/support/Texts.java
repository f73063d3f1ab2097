package org.weft.tests.support;

import com.google.common.collect.ImmutableMap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Small traces of our own in each text format. In all, rank 0 sends 100 bytes to rank 1. */
public final class Texts {
  public static final String PRV =
      """
      #Paraver (01/02/2027 at 10:30):1000_ns:1(2):1:2(1:1,1:1),1
      c:1:1:2:1:2
      1:70000:1:1:1:0:100:1
      1:2:1:2:1:0:50:1
      2:2:1:2:1:50:50000001:2
      2:70000:1:1:1:100:50000001:1:7:18446744073709551614
      3:70000:1:1:1:100:110:2:1:2:1:50:300:100:9
      2:70000:1:1:1:200:50000001:0
      1:70000:1:1:1:200:1000:1
      2:2:1:2:1:300:50000001:0
      1:2:1:2:1:300:1000:1
      """;
  public static final String PCF =
      """
      STATES
      1    Running

      EVENT_TYPE
      9   50000001    MPI Point-to-point
      VALUES
      0   Outside MPI
      1   MPI_Send
      2   MPI_Recv

      EVENT_TYPE
      0   7    Température lue
      """;
  public static final String ROW =
      """
      LEVEL NODE SIZE 1
      nœud 1

      LEVEL THREAD SIZE 2
      THREAD 1.1.1
      THREAD 1.2.1
      """;
  public static final String PAJE_HEAD =
      event("DefineContainerType 0", "Alias", "Type", "Name")
          + event("DefineStateType 1", "Alias", "Type", "Name")
          + event(
              "DefineLinkType 2", "Alias", "Type", "StartContainerType", "EndContainerType", "Name")
          + event("CreateContainer 3", "Time", "Alias", "Type", "Container", "Name")
          + event("PushState 4", "Time", "Type", "Container", "Value")
          + event("PopState 5", "Time", "Type", "Container")
          + event(
              "StartLink 6", "Time", "Type", "Container", "Value", "StartContainer", "Key", "Size")
          + event("EndLink 7", "Time", "Type", "Container", "Value", "EndContainer", "Key")
          + "0 1 0 MPI\n1 2 1 MPI_STATE\n2 3 0 1 1 MPI_LINK\n";
  public static final String PAJE =
      PAJE_HEAD
          + """
          3 0 b 1 0 "rank-10"
          3 0 a 1 0 "rank-2"
          4 0.5 2 b MPI_Recv
          4 1e0 2 a MPI_Send
          6 1 3 0 PTP a k1 100
          6 1.5 3 0 PTP a never 7
          5 2 2 a
          7 3 3 0 PTP b k1
          5 3 2 b
          4 3 2 a "dernière étape"
          """;
  public static final String JSON =
      """
      {"traceEvents": [
      {"ph": "X", "name": "MPI_Recv", "pid": 10, "tid": 1, "ts": "1700000000000000.001", "dur": 30},
      {"ph": "X", "name": "première", "pid": 9, "tid": 1, "ts": "1700000000000000.002", "dur": 20},
      {"ph": "X", "name": "MPI_Send", "pid": 9, "tid": 1, "ts": "1700000000000010.002", "dur": 19.999},
      {"ph": "s", "cat": "message", "id": 1, "pid": 9, "tid": 1, "ts": "1700000000000011", "args": {"bytes": 100}},
      {"ph": "f", "cat": "message", "id": 1, "pid": 10, "tid": 1, "ts": "1700000000000029"}
      ]}
      """;
  public static final String PROJ =
      """
      <?xml version="1.0" encoding="UTF-8"?>
      <Application name="run">
      <Topology><Node name="hôte"><Node name="1"><Node name="0"/></Node><Node name="0"><Node name="0"/></Node></Node></Topology>
      <CommunicatorList><Communicator name="WORLD">
      <Rank global="0" local="0" cid="0"/><Rank global="1" local="1" cid="0"/>
      </Communicator></CommunicatorList>
      </Application>
      """;
  public static final String SENDER =
      """
      <Program timeAdjustment="100">
      <Nested><Send size="100" toRank="1" toTag="2" cid="0" time="0.2" end="0.3"/></Nested>
      <Bcast size="100" rootRank="0" cid="0" time="0.1" end="0.4"/>
      </Program>
      """;
  public static final String RECEIVER =
      """
      <Program timeAdjustment="99">
      <Nested><Recv fromRank="0" fromTag="2" cid="0" time="1.1" end="1.5"/></Nested>
      <Bcast size="100" rootRank="0" cid="0" time="1.0" end="1.6"/>
      </Program>
      """;

  private Texts() {}

  /** The files of each format by their names, the main one first. */
  public static List<Map<String, String>> all() {
    return List.of(
        ImmutableMap.of("run.filter3.prv", PRV, "run.filter3.pcf", PCF, "run.filter3.row", ROW),
        Map.of("run.trace", PAJE),
        Map.of("run.json", JSON),
        ImmutableMap.of(
            "run.proj", PROJ, "run_hôte_0_0.trc", SENDER, "run_hôte_1_0.trc", RECEIVER));
  }

  /** Writes files into a new folder, and returns the first. */
  public static Path write(Map<String, String> files, Path folder) throws IOException {
    Files.createDirectories(folder);
    for (Map.Entry<String, String> file : files.entrySet()) {
      Files.writeString(folder.resolve(file.getKey()), file.getValue());
    }
    return folder.resolve(files.keySet().iterator().next());
  }

  private static String event(String name, String... fields) {
    return "%EventDef Paje"
        + name
        + "\n"
        + Stream.of(fields)
            .map(field -> "% " + field + (field.equals("Time") ? " date\n" : " string\n"))
            .collect(Collectors.joining())
        + "%EndEventDef\n";
  }
}
