package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.experiments.Repository;
import org.weft.experiments.Summary;
import org.weft.model.Progress;
import org.weft.model.WeftException;
import org.weft.tests.support.Command;
import org.weft.tests.support.Run;

/** The repository's size, its views, and the migration of schema version 1. */
class RepositoryTest {
  private static final Path VERSION_1 =
      Path.of("releng/org.weft.tests/released/experiments.sqlite");
  private static final String VERSION_1_ROWS =
      """
      SELECT id, version, machine, name, trace, added, ranks, threads, duration_s, mean_useful_s,
        most_useful_s, ideal_s, busiest_rank FROM experiment WHERE id < 3;
      SELECT experiment, path, name, calls, own_s, useful_s, waiting_s, instructions, cycles,
        point_to_point_s, collective_s, io_s, synchronisation_s, control_s, loss_s, unidentified_s
        FROM region_summary WHERE experiment < 3 ORDER BY 1, 2;
      SELECT * FROM pattern_summary WHERE experiment < 3 ORDER BY 1, 2, 3;\
      """;

  @TempDir Path directory;

  @Test
  void sizeIsLinearInCallPathsAndShrinksOnRemoval() throws IOException {
    int depth = 3000;
    Summary deep = summarizeRecursion("recursive_function_with_a_long_name", depth);
    Repository repository = new Repository(directory.resolve("deep.sqlite"));
    long id = addRun(repository, deep);
    long fullBytes = Files.size(repository.file());
    assertTrue(fullBytes < 200L * depth, fullBytes + " bytes");
    assertEquals(deep, repository.summary(id));
    assertEquals(depth + 2, deep.regions().size());
    assertEquals(2, deep.byName().get("recursive_function_with_a_long_name").calls());
    repository.remove(id);
    assertTrue(Files.size(repository.file()) < fullBytes / 3);
  }

  @Test
  void viewsGiveCallPathsAsJson() {
    Repository repository = new Repository(directory.resolve("views.sqlite"));
    addRun(repository, summarizeRecursion("[\"é\"]", 2));
    assertEquals(
        """
        []|
        ["[\\"é\\"]"]|["é"]
        ["[\\"é\\"]","[\\"é\\"]"]|["é"]
        ["[\\"é\\"]","[\\"é\\"]","MPI_Barrier"]|MPI_Barrier
        """,
        runSql(repository, "SELECT path, name FROM region_summary ORDER BY length(path)"));
  }

  @Test
  void migrationKeepsEveryRowAndTheDocumentedQueries() throws IOException {
    Repository repository = copyVersion1();
    runSql(repository, "CREATE VIEW user_view AS SELECT * FROM pattern_summary");
    List<String> queries =
        Pattern.compile("(?s)```sql\n(.*?)```")
            .matcher(Files.readString(Path.of("docs/stored-data.md")))
            .results()
            .map(match -> match.group(1))
            .toList();
    String sql = VERSION_1_ROWS + String.join("", queries) + "SELECT * FROM user_view LIMIT 1";
    String expectedRows = runSql(repository, sql);
    List<Summary> expected = List.of(repository.summary(1), repository.summary(2));

    assertEquals(3, addRun(repository, summarizeRecursion("solve", 2)));
    assertEquals("2\n", runSql(repository, "PRAGMA user_version"));
    assertEquals(expectedRows, runSql(repository, sql));
    assertEquals(expected, List.of(repository.summary(1), repository.summary(2)));
    assertEquals(
        "||||\n",
        runSql(
            repository,
            """
            SELECT DISTINCT worker_count, worker_useful_s, e.unanalysed_s, pessimistic_ideal_s, r.unanalysed_s
            FROM experiment e JOIN region_summary r ON r.experiment = e.id WHERE e.id < 3\
            """));
  }

  @Test
  void failedMigrationLeavesVersion1Unchanged() throws IOException {
    Repository repository = copyVersion1();
    runSql(repository, "UPDATE region_summary SET path = '[' WHERE experiment = 2 AND name = ''");
    byte[] expected = Files.readAllBytes(repository.file());
    assertTrue(
        assertThrows(WeftException.class, () -> repository.remove(1))
            .getMessage()
            .contains("not a JSON list"));
    assertArrayEquals(expected, Files.readAllBytes(repository.file()));
  }

  @Test
  void readOnlyVersion1ListsAndCompares() throws IOException {
    Repository repository = copyVersion1();
    Files.setPosixFilePermissions(repository.file(), PosixFilePermissions.fromString("r--r--r--"));
    assertEquals(2, repository.list().size());
    assertEquals(
        2,
        Command.ask("compare", "@1", "@2", "--repository", repository.file()).get("runs").size());
    assertEquals(-1, Files.mismatch(VERSION_1, repository.file()));
  }

  private Repository copyVersion1() throws IOException {
    return new Repository(Files.copy(VERSION_1, directory.resolve("old.sqlite")));
  }

  private Summary summarizeRecursion(String region, int depth) {
    Run run =
        new Run(2)
            .each(rank -> {
              IntStream.range(0, depth).forEach(_ -> rank.enter(region).compute(Run.MS));
              rank.barrier();
              IntStream.range(0, depth).forEach(_ -> rank.leave(region));
            });
    try (Trace trace = run.record().open(directory)) {
      return Summary.of(trace, Scope.whole(trace), Progress.NONE);
    }
  }

  private long addRun(Repository repository, Summary run) {
    return repository.add(run, directory, "application", "1", "machine");
  }

  private static String runSql(Repository repository, String sql) {
    return Command.run("sqlite3", repository.file(), sql).succeeded();
  }
}
