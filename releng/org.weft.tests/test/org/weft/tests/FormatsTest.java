package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.weft.analysis.Messages;
import org.weft.analysis.Trace;
import org.weft.model.Location;
import org.weft.model.Progress;
import org.weft.model.WeftException;
import org.weft.tests.support.Command;
import org.weft.tests.support.Recording;
import org.weft.tests.support.Svg;
import org.weft.tests.support.Texts;
import tools.jackson.databind.JsonNode;

/** The text formats, on small files of our own. */
class FormatsTest {
  @TempDir Path folder;

  static List<Map<String, String>> formats() {
    return Texts.all();
  }

  @ParameterizedTest
  @MethodSource("formats")
  void anyFileItsFolderOrAnArchiveOpensAndWindowsLineEndsChangeNothing(Map<String, String> files)
      throws IOException {
    Path main = Texts.write(files, folder.resolve("clean"));
    Recording clean = read(main);
    Path saved =
        Texts.write(
                Maps.transformValues(files, text -> "\uFEFF" + text.replace("\n", "\r\n")),
                folder.resolve("mes données"))
            .getParent();
    Command.run("tar", "-czf", folder.resolve("a.tar.gz"), "-C", folder, "mes données").succeeded();
    try (ZipOutputStream zip =
        new ZipOutputStream(Files.newOutputStream(folder.resolve("a.zip")))) {
      for (String name : files.keySet()) {
        zip.putNextEntry(new ZipEntry("deep/er/" + name));
        zip.write(files.get(name).getBytes(StandardCharsets.UTF_8));
      }
    }
    for (Path way :
        Stream.concat(
                files.keySet().stream().map(saved::resolve),
                Stream.of(saved, folder.resolve("a.tar.gz"), folder.resolve("a.zip")))
            .toList()) {
      assertEquals(clean.named(), read(way).named(), way.toString());
    }
    assertEquals(clean.named(), read(clean.save(folder)).named());
  }

  @ParameterizedTest
  @MethodSource("formats")
  void theMessageSurvivesEachExport(Map<String, String> files) throws IOException {
    Path main = Texts.write(files, folder.resolve("run"));
    Command.weft("export", main, "--format", "otf2", "-o", folder.resolve("archive")).succeeded();
    Command printed = Command.run("otf2-print", folder.resolve("archive/traces.otf2"));
    assertTrue(printed.succeeded().matches("(?s).*MPI_SEND .*Length: 100.*"), printed.out());
    Command.weft("export", main, "--format", "trace-event", "-o", folder.resolve("out.json"))
        .succeeded();
    for (Path copy : List.of(main, folder.resolve("archive"), folder.resolve("out.json"))) {
      try (Trace trace = Trace.open(copy, Progress.NONE)) {
        Messages messages = trace.messages(Progress.NONE);
        assertEquals(
            List.of(100L),
            IntStream.range(0, messages.endpoints())
                .filter(end -> messages.isSend(end) && messages.partner(end) >= 0)
                .mapToObj(messages::bytes)
                .toList());
      }
    }
  }

  @Test
  void paraverKeepsAllBitsOfAValueAndFindsCompanionsOfANameWithDots() throws IOException {
    Path main = Texts.write(Texts.all().getFirst(), folder);
    Command.weft("export", main, "--format", "csv", "-o", folder.resolve("a.csv")).succeeded();
    List<String> rows = Files.readAllLines(folder.resolve("a.csv"));
    assertTrue(
        rows.contains("100,0,0,counters,\"Température lue\",,,,,18446744073709551614,,,,"),
        rows.toString());
    assertTrue(rows.contains("100,0,0,send,,1,9,100,0,,,0,MPI_COMM_WORLD,false"), rows.toString());
    assertEquals("nœud 1", read(main).definitions().locations().getFirst().node());
    assertEquals(
        200e-9 - 150e-9, Command.ask("waits", main).at("/totals/late_sender_s").asDouble(), 1e-12);
    Command.weft("render", main, "--counter", "Température lue", "-o", folder.resolve("a.svg"))
        .succeeded();
    assertTrue(
        Svg.texts(folder.resolve("a.svg")).containsAll(List.of("Température lue", "18.4 E")));
  }

  @Test
  void pajeKeepsALastStateInventsNoArrowAndSortsRanksByNumber() throws IOException {
    Path file = Files.writeString(folder.resolve("run.trace"), Texts.PAJE);
    assertEquals(
        List.of("rank-2", "rank-10"),
        read(file).definitions().locations().stream().map(Location::name).toList());
    assertTrue(Command.ask("profile", file).findValuesAsString("name").contains("dernière étape"));
    JsonNode info = Command.ask("info", file);
    assertEquals(2, info.at("/messages/sent").asInt());
    assertEquals(1, info.at("/messages/unmatched_sends").asInt());
  }

  @Test
  void jsonSlicesThatOverlapNeverExceedWallTimeAndEpochTimesKeepTheirNanoseconds()
      throws IOException {
    Path file = Files.writeString(folder.resolve("run.json"), Texts.JSON);
    assertEquals(1_700_000_000_000_000_002L, read(file).events().getFirst().getFirst().ticks());
    JsonNode regions = Command.ask("profile", file, "--ranks", 0).get("regions");
    assertEquals(
        29.999e-6,
        regions.findValues("exclusive_s").stream().mapToDouble(JsonNode::asDouble).sum(),
        1e-12);
  }

  @Test
  void hdtraceNestsInnerMessagesInTheCallThatFollowsThem() throws IOException {
    JsonNode info = Command.ask("info", Texts.write(Texts.all().getLast(), folder));
    assertEquals(1, info.at("/messages/internal").asInt());
    assertEquals(0.6, info.get("duration_s").asDouble(), 1e-9);
  }

  @Test
  void aBadLineIsNamedAndTheRestStaysUsable() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("bad.prv"), Texts.PRV.replace("1:2:1:2:1:0:50:1", "1:2:1:9:1:0:50:1"));
    Command info = Command.weft("info", file, "--json");
    assertTrue(
        info.succeeded().contains("\"damaged\" : true") && info.out().contains("\"sent\" : 1"),
        info.out());
    assertTrue(info.err().contains("bad.prv: line 4: the header has no such"), info.err());
    Command cut =
        Command.weft(
            "info", Files.writeString(folder.resolve("cut.json"), Texts.JSON.substring(0, 250)));
    assertTrue(
        cut.succeeded().contains("Trace Event")
            && cut.err().matches("(?s).*cut.json: line 4.*cut short.*"),
        cut.err());
  }

  @Test
  void inputPastALimitIsRefused() throws IOException {
    refused(
        Files.writeString(
            folder.resolve("wide.prv"), "#Paraver (1/1/27 at 1:1):9_ns:0:1:1(999999999:1)\n"),
        "more locations than the limit");
    refused(
        Files.writeString(folder.resolve("long.trace"), Texts.PAJE_HEAD + "x".repeat(5 << 20)),
        "longer than the limit");
    refused(
        Files.writeString(
            folder.resolve("deep.json"),
            "[" + "{\"ph\":\"B\",\"name\":\"f\",\"ts\":1},".repeat(20_000) + "]"),
        "deeper than the limit");
  }

  @Test
  void xmlReadsNoOutsideEntityAndAnArchiveStaysInItsFolder() throws IOException {
    Path secret = Files.writeString(folder.resolve("secret"), "<Node name='leak'/>");
    refused(
        Files.writeString(
            folder.resolve("a.proj"),
            "<!DOCTYPE a [<!ENTITY e SYSTEM '"
                + secret.toUri()
                + "'>]><Application>&e;</Application>"),
        "not declared");
    try (ZipOutputStream zip =
        new ZipOutputStream(Files.newOutputStream(folder.resolve("a.zip")))) {
      zip.putNextEntry(new ZipEntry("../".repeat(30) + folder.resolve("escaped")));
    }
    refused(folder.resolve("a.zip"), "leads outside");
    assertFalse(Files.exists(folder.resolve("escaped")));
  }

  private static void refused(Path file, String cause) {
    String message = assertThrows(WeftException.class, () -> read(file)).getMessage();
    assertTrue(message.contains(cause) && message.contains(file.getFileName().toString()), message);
  }

  private static Recording read(Path path) {
    try (Trace trace = Trace.open(path, Progress.NONE)) {
      return Recording.of(trace.store().source());
    }
  }
}
