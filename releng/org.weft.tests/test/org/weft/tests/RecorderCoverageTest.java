package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.weft.tests.support.Command;
import org.weft.tests.support.Mpi;
import tools.jackson.databind.JsonNode;

/** Every MPI call that can block is recorded, and none disturbs the matching of others. */
class RecorderCoverageTest {
  /** A function that takes one of these handles may block, unless it is an accessor. */
  private static final Pattern WITH_HANDLE =
      Pattern.compile(
          "int (MPIX?_\\w+) \\(.*\\bMPI_(Comm|Win|File|Request|Message|Session)\\b.*\\)");

  private static final Pattern ACCESSOR =
      Pattern.compile(
          "MPI_(.*(errhandler|_attr|_name|_c2f)|(Attr|Errhandler)_.*|(Pack|Unpack|Pack_size)(_c)?"
              + "|Comm_(rank|size|group|compare|remote_.*|test_inter|get_info|get_parent)|Topo_test"
              + "|Cart(dim)?_(coords|get|map|rank|shift)|Graph(dims)?_(get|map)|.*neighbors(_count)?"
              + "|Win_(get_group|get_info|shared_query(_c)?)"
              + "|File_get_(amode|atomicity|byte_offset|group|info|position|type_extent(_c)?|view))");

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"openmpi", "mpich"})
  void everyDeclaredFunctionThatCanBlockIsInterposed(String library) throws IOException {
    Set<String> expected = findFunctionsWithHandles(library);
    expected.removeIf(ACCESSOR.asMatchPredicate());
    assertTrue(expected.size() > 190, expected.toString());
    String listSymbols = "nm -D --defined-only ${LD_LIBRARY_PATH##*:}/libweft-record.so";
    Set<String> exported =
        new Mpi(directory)
            .record("run", "--mpicc", "mpicc." + library, "--", "sh", "-c", listSymbols)
            .out()
            .lines()
            .map(line -> line.substring(line.lastIndexOf(' ') + 1))
            .collect(Collectors.toSet());
    expected.removeIf(name -> exported.containsAll(List.of(name, "P" + name)));
    assertEquals(Set.of(), expected);
  }

  @Test
  void everyRowNamesAFunctionOfMpi4() throws IOException {
    Set<String> rowNames =
        Files.readAllLines(Path.of("bundles/org.weft.recorder/src/org/weft/recorder/c/calls.txt"))
            .stream()
            .filter(line -> !line.matches("#.*|local .*"))
            .flatMap(line ->
                Splitter.on(' ')
                    .omitEmptyStrings()
                    .splitToStream(line.replaceAll("^\\*|\\|.*", "")))
            .collect(Collectors.toSet());
    Set<String> declared =
        findFunctionsWithHandles("mpich").stream()
            .map(name -> name.replaceFirst("MPIX?_", ""))
            .collect(Collectors.toSet());
    assertEquals(Set.of("Init", "Init_thread", "Finalize"), Sets.difference(rowNames, declared));
  }

  @ParameterizedTest
  @CsvSource({"openmpi, 10", "mpich, 15"})
  void eachMessageIsPairedWithItsReceive(String library, int messageCount) throws IOException {
    Mpi mpi = new Mpi(directory);
    Path program = mpi.compile("mpicc." + library, "matching.c");
    mpi.record("run", "--no-internals", "--", "mpirun." + library, "-np", 2, program).succeeded();
    Path table = directory.resolve("events.csv");
    Command.weft("export", directory.resolve("run"), "--format", "csv", "-o", table).succeeded();
    List<List<String>> rows =
        Files.readAllLines(table).stream().map(Splitter.on(',')::splitToList).toList();
    List<String> header = rows.getFirst();
    Map<String, List<Integer>> bytesByMessage =
        rows.stream()
            .filter(row -> row.get(header.indexOf("event")).matches("i?(send|receive)"))
            .collect(
                Collectors.groupingBy(
                    row -> row.get(header.indexOf("message")),
                    Collectors.mapping(
                        row -> Integer.valueOf(row.get(header.indexOf("bytes"))),
                        Collectors.toList())));
    assertEquals(
        IntStream.rangeClosed(1, messageCount)
            .mapToObj(bytes -> List.of(bytes, bytes))
            .collect(Collectors.toSet()),
        Set.copyOf(bytesByMessage.values()));
    assertEquals(0, Command.ask("info", directory.resolve("run")).get("anomalies").size());
  }

  @Test
  void sessionsRecordWithoutMpiInit() throws IOException {
    Mpi mpi = new Mpi(directory);
    mpi.record("run", "--", "mpirun.mpich", "-np", 2, mpi.compile("mpicc.mpich", "sessions.c"))
        .succeeded();
    JsonNode messages = Command.ask("info", directory.resolve("run")).get("messages");
    assertEquals(
        List.of(1, 0),
        List.of(messages.get("sent").asInt(), messages.get("unmatched_sends").asInt()));
  }

  /** The compiler lists the declarations, so this does not share the recorder's parser. */
  private Set<String> findFunctionsWithHandles(String library) throws IOException {
    Files.writeString(
        directory.resolve("headers.c"),
        "#include <mpi.h>\n" + (library.equals("openmpi") ? "#include <mpi-ext.h>\n" : ""));
    new Mpi(directory)
        .run("mpicc." + library, "-c", "-aux-info", "functions", "headers.c")
        .succeeded();
    return WITH_HANDLE
        .matcher(Files.readString(directory.resolve("functions")))
        .results()
        .map(match -> match.group(1))
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
