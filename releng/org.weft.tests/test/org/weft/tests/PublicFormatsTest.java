package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.weft.analysis.Messages;
import org.weft.analysis.Trace;
import org.weft.model.Progress;
import org.weft.tests.support.Command;
import org.weft.tests.support.Shared;
import tools.jackson.databind.JsonNode;

/** Other people's traces, against readings that share no code with ours. */
class PublicFormatsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "bt-sampled",
        "epoch-1",
        "epoch-2",
        "epoch-4",
        "epoch-8",
        "epoch-16",
        "imagemagick-omp4",
        "lulesh-4p4-chop",
        "lulesh-7p1-chop",
        "qsort-2004"
      })
  void paraverAgreesWithAwk(String name) throws IOException {
    Path trace = Shared.path("public/paraver/" + name);
    JsonNode info = Command.ask("info", trace);
    assertEquals(
        shell(
            "zcat -f \"$0\"/*.prv* | awk -F: '/^[1-4]:/ {n++} /^3:/ {m++; b += $14} END {printf \"%d %d %.0f\", n, m, b}'",
            trace),
        info.get("events")
            + " "
            + info.at("/messages/sent")
            + " "
            + info.at("/messages/bytes_sent"));
  }

  @Test
  void epochHasAHalo() throws IOException {
    assertEquals(
        "halo",
        Command.ask("patterns", Shared.path("public/paraver/epoch-16"))
            .at("/patterns/0/kind")
            .asString());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "80",
        "mpi-4",
        "mpi-io-5",
        "noncoll-4-100",
        "noncoll-4-500",
        "noncoll-8-100",
        "noncoll-8-500"
      })
  void hdtraceAgreesWithGrepAndIsRepaired(String name) throws IOException {
    Path path = Shared.path("public/hdtrace/partdiff-" + name);
    JsonNode info = Command.ask("info", path);
    assertEquals(
        shell(
            "cat \"$0\"/*.trc | grep -c ' time='; cat \"$0\"/*.trc | grep -c \"toRank='[0-9]\"",
            path),
        info.get("events") + "\n" + info.at("/messages/sent"));
    try (Trace trace = Trace.open(path, Progress.NONE).repaired(Progress.NONE)) {
      Messages messages = trace.messages(Progress.NONE);
      assertEquals(0, messages.unmatched().count());
      assertTrue(
          IntStream.range(0, messages.endpoints())
              .filter(messages::isSend)
              .allMatch(send -> messages.ticks(send) <= messages.ticks(messages.partner(send))));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pajeng-starpu/native_sample.trace",
        "pajeng-smpi-replay-extract/replay_output_shurakai_extract.trace",
        "simgrid-12"
      })
  void pajeAgreesWithPjDump(String name) throws IOException {
    Path trace =
        name.contains("/")
            ? Shared.path("public/paje/" + name)
            : Shared.unpack(name, folder).resolve("handmade.trace");
    JsonNode messages = Command.ask("info", trace).get("messages");
    assertEquals(
        shell(
            "pj_dump -n -z \"$0\" | awk '/^State/ {s++} /^Link/ {l++} END {print s + 0, l + 0}'",
            trace),
        calls(trace)
            + " "
            + (messages.get("sent").asInt() - messages.get("unmatched_sends").asInt()));
  }

  /** pj_dump refuses these two. */
  @ParameterizedTest
  @ValueSource(strings = {"eztrace-test-all/paje.trace", "pajeng-starpu/native_paje.trace"})
  void pajeAgreesWithAwk(String name) throws IOException {
    Path trace = Shared.path("public/paje/" + name);
    assertEquals(
        shell(
            "awk '/EventDef.*Paje(Set|Push)State/ {id[$NF]} $1 in id {n++} END {print n}' \"$0\"",
            trace),
        "" + calls(trace));
  }

  @ParameterizedTest
  @ValueSource(strings = {"nccl", "ns-resolution", "sampled-2ranks"})
  void jsonAgreesWithGrep(String name) throws IOException {
    Path trace = Shared.path("public/chrome/kineto-" + name);
    assertEquals(
        shell("zcat \"$0\"/*.gz | grep -o '\"ph\": *\"X\"' | wc -l", trace), "" + calls(trace));
  }

  private static long calls(Path trace) throws IOException {
    // The time before and after a StarPU thread's states is a region that the file does not have.
    return Command.ask("profile", trace)
        .get("regions")
        .valueStream()
        .filter(region -> !region.get("name").asString().equals("Not running"))
        .mapToLong(region -> region.get("calls").asLong())
        .sum();
  }

  private static String shell(String script, Path trace) {
    return Command.run("sh", "-c", script, trace).succeeded().strip();
  }
}
