package org.weft.tests.benchmark;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.weft.model.Definitions;
import org.weft.tests.support.Texts;

/** Writes a generated run as the tracers of the text formats would. */
final class TextFiles {
  private static final int[] COUNTERS = {
    42_000_050, 42_000_059, 42_000_000, 42_000_002, 42_000_008, 42_000_055, 42_000_046, 42_001_047
  };

  private final Generated run;
  private final Definitions definitions;

  /** One MPI call of one rank; a collective has no peer. */
  private record Call(
      int rank,
      long previous,
      long enter,
      long leave,
      int region,
      int peer,
      int tag,
      long bytes,
      String key) {}

  TextFiles(Generated run) {
    this.run = run;
    definitions = run.definitions();
  }

  /** As Extrae: a state and eight counters at both ends of each call, and three callers. */
  void paraver(Path file) throws IOException {
    Files.writeString(
        file.resolveSibling(MoreFiles.getNameWithoutExtension(file) + ".pcf"),
        "EVENT_TYPE\n9 50000001 MPI\nVALUES\n0 Outside MPI\n2 MPI_Send\n3 MPI_Recv\n4 MPI_Allreduce\n");
    write(
        file,
        "#Paraver (01/01/2027 at 00:00):"
            + (run.start(run.iterations()) - 300)
            + "_ns:1("
            + run.ranks()
            + "):1:"
            + run.ranks()
            + "("
            + String.join(",", Collections.nCopies(run.ranks(), "1:1"))
            + ")\n",
        call -> {
          String at = thread(call.rank);
          return "1:"
              + at
              + call.previous
              + ":"
              + call.enter
              + ":1\n1:"
              + at
              + call.enter
              + ":"
              + call.leave
              + ":3\n2:"
              + at
              + call.enter
              + ":50000001:"
              + call.region
              + readings(call.enter, call.enter - call.previous)
              + ":70000001:10:80000001:73:70000002:11:80000002:61:70000003:42:80000003:125\n"
              + (call.region == Generated.SEND
                  ? "3:"
                      + at
                      + call.enter
                      + ":"
                      + call.enter
                      + ":"
                      + thread(call.peer)
                      + (call.enter + 90_000 + ":").repeat(2)
                      + call.bytes
                      + ":"
                      + call.tag
                      + "\n"
                  : "")
              + "2:"
              + at
              + call.leave
              + ":50000001:0"
              + readings(call.leave, call.leave - call.enter)
              + "\n";
        },
        "");
  }

  /** As SimGrid. */
  void paje(Path file) throws IOException {
    write(
        file,
        Texts.PAJE_HEAD
            + IntStream.range(0, run.ranks())
                .mapToObj(rank -> "3 0 " + (rank + 1) + " 1 0 \"rank-" + rank + "\"\n")
                .collect(Collectors.joining()),
        call -> {
          String enter = seconds(call.enter);
          String leave = seconds(call.leave);
          int container = call.rank + 1;
          return "4 "
              + enter
              + " 2 "
              + container
              + " "
              + name(call)
              + "\n"
              + (call.region == Generated.SEND
                  ? "6 "
                      + enter
                      + " 3 0 PTP "
                      + container
                      + " "
                      + call.key
                      + " "
                      + call.bytes
                      + "\n"
                  : call.region == Generated.RECEIVE
                      ? "7 " + leave + " 3 0 PTP " + container + " " + call.key + "\n"
                      : "")
              + "5 "
              + leave
              + " 2 "
              + container
              + "\n";
        },
        "");
  }

  /** As PyTorch's profiler. */
  void json(Path file) throws IOException {
    write(
        file,
        "{\"traceEvents\": [\n",
        call ->
            "  {\"ph\": \"X\", \"cat\": \"cpu_op\", \"name\": \""
                + name(call)
                + "\", \"pid\": "
                + call.rank
                + ", \"tid\": 1, \"ts\": "
                + BigDecimal.valueOf(call.enter, 3)
                + ", \"dur\": "
                + BigDecimal.valueOf(call.leave - call.enter, 3)
                + ", \"args\": {\"External id\": "
                + call.enter
                + "}},\n",
        "{\"ph\": \"M\"}]}");
  }

  void hdtrace(Path project) throws IOException {
    Files.writeString(
        project,
        "<Application><Node name='n'>"
            + IntStream.range(0, run.ranks())
                .mapToObj(rank -> "<Node name='" + rank + "'><Node name='0'/></Node>")
                .collect(Collectors.joining())
            + "</Node><Communicator>"
            + IntStream.range(0, run.ranks())
                .mapToObj(rank -> "<Rank global='" + rank + "' local='" + rank + "' cid='0'/>")
                .collect(Collectors.joining())
            + "</Communicator></Application>");
    for (int rank = 0; rank < run.ranks(); rank++) {
      try (Writer out =
          Files.newBufferedWriter(
              project.resolveSibling(
                  MoreFiles.getNameWithoutExtension(project) + "_n_" + rank + "_0.trc"))) {
        out.write("<Program>\n");
        for (int iteration = 0; iteration < run.iterations(); iteration++) {
          for (Call call : calls(rank, iteration)) {
            String side = call.region == Generated.SEND ? "to" : "from";
            out.write(
                "<"
                    + name(call).substring(4)
                    + " size='"
                    + call.bytes
                    + "' "
                    + (call.peer < 0
                        ? ""
                        : side + "Rank='" + call.peer + "' " + side + "Tag='" + call.tag + "' ")
                    + "cid='0' time='"
                    + seconds(call.enter)
                    + "' end='"
                    + seconds(call.leave)
                    + "' />\n");
          }
        }
        out.write("</Program>\n");
      }
    }
  }

  private void write(Path file, String head, Function<Call, String> lines, String tail)
      throws IOException {
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write(head);
      for (int iteration = 0; iteration < run.iterations(); iteration++) {
        List<Call> calls = new ArrayList<>();
        for (int rank = 0; rank < run.ranks(); rank++) {
          calls.addAll(calls(rank, iteration));
        }
        calls.sort(
            Comparator.comparingLong(
                call -> call.region == Generated.RECEIVE ? call.leave : call.enter));
        for (Call call : calls) {
          out.write(lines.apply(call));
        }
      }
      out.write(tail);
    }
  }

  private List<Call> calls(int rank, int iteration) {
    List<Call> calls = new ArrayList<>();
    long now = run.start(iteration) - 300;
    for (int step = 0; step < 2 * Generated.MESSAGES; step++) {
      int index = step % Generated.MESSAGES;
      boolean sends = step < Generated.MESSAGES;
      int peer = run.peer(rank, iteration, index, sends);
      int sender = sends ? rank : peer;
      long enter = sends ? run.sent(rank, iteration, index) : now + 150;
      long leave =
          Math.max(enter, sends ? 0 : run.sent(peer, iteration, index) + 1500)
              + 200
              + Generated.noise(rank, iteration, step, 200);
      calls.add(
          new Call(
              rank,
              now,
              enter,
              leave,
              sends ? Generated.SEND : Generated.RECEIVE,
              peer,
              index,
              run.bytes(sender, iteration, index),
              sender + "_" + index + "_" + iteration));
      now = leave;
    }
    calls.add(
        new Call(
            rank,
            now,
            now + 900,
            run.start(iteration + 1) - 300,
            Generated.ALLREDUCE,
            -1,
            0,
            8,
            ""));
    return calls;
  }

  private String name(Call call) {
    return definitions.region(call.region).name();
  }

  private static String seconds(long ticks) {
    return BigDecimal.valueOf(ticks, 9).toPlainString();
  }

  private static String thread(int rank) {
    return rank + 1 + ":1:" + (rank + 1) + ":1:";
  }

  private static String readings(long ticks, long span) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < COUNTERS.length; i++) {
      long scale = 1 + (4 * span >> i * i / 4);
      text.append(':')
          .append(COUNTERS[i])
          .append(':')
          .append(scale + Generated.noise(i, (int) ticks, 0, scale));
    }
    return text.toString();
  }
}
