package org.weft.experiments;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.weft.analysis.UserFolder;
import org.weft.diagnosis.overheads.Efficiency;
import org.weft.model.WeftException;

/** Summaries of runs that outlive their traces, in one SQLite file. */
public record Repository(Path file) {
  /** The columns that schema version 2 added to {@code experiment}. */
  private static final String NULL_VERSION_2_COLUMNS =
      ", NULL AS worker_count, NULL AS worker_useful_s, NULL AS unanalysed_s, NULL AS pessimistic_ideal_s";

  /** The user's own. */
  public static Repository usual() {
    return new Repository(UserFolder.DATA.create("").resolve("experiments.sqlite"));
  }

  public List<Experiment> list() {
    return query((database, _) ->
        database.query(
            row ->
                new Experiment(
                    row.getLong(1),
                    row.getString(2),
                    row.getString(3),
                    row.getString(4),
                    row.getString(5),
                    row.getInt(6),
                    row.getDouble(7),
                    row.getString(8),
                    row.getString(9)),
            """
            SELECT e.id, a.name, v.name, m.name, e.name, ranks, duration_s, added, trace FROM experiment e
            JOIN version v ON v.id = version JOIN application a ON a.id = application JOIN machine m ON m.id = machine
            ORDER BY a.name, v.name, m.name, ranks, e.id\
            """));
  }

  /** Adds a run, and returns its id. */
  public long add(Summary run, Path trace, String application, String version, String machine) {
    return Database.write(
        file,
        database -> {
          String upsert = " ON CONFLICT DO UPDATE SET name = name RETURNING id";
          long applicationId =
              database.queryLong("INSERT INTO application (name) VALUES (?)" + upsert, application);
          Map<String, Object> row = new LinkedHashMap<>();
          row.put(
              "version",
              database.queryLong(
                  "INSERT INTO version (application, name) VALUES (?, ?)" + upsert,
                  applicationId,
                  version));
          row.put(
              "machine",
              database.queryLong("INSERT INTO machine (name) VALUES (?)" + upsert, machine));
          row.put("trace", trace.toAbsolutePath().normalize().toString());
          row.put("added", Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
          putSummary(row, run);
          database.insert("experiment", row);
          long id = database.queryLong("SELECT last_insert_rowid()");
          new ProfileWriter(database, id).write(new Profile(run.regions(), run.patterns()));
          return id;
        });
  }

  public void remove(long id) {
    if (!Files.exists(file)) {
      throw createMissingError(id);
    }
    Database.write(
        file,
        database -> {
          if (database.execute("DELETE FROM experiment WHERE id = ? RETURNING id", id) == 0) {
            throw createMissingError(id);
          }
          return id;
        });
  }

  public Summary summary(long id) {
    return query((database, schemaVersion) ->
            database.query(
                row -> readSummary(row, Profile.read(database, id, schemaVersion)),
                "SELECT *%s FROM experiment WHERE id = ?"
                    .formatted(schemaVersion == 1 ? NULL_VERSION_2_COLUMNS : ""),
                id))
        .stream()
        .findFirst()
        .orElseThrow(() -> createMissingError(id));
  }

  private static void putSummary(Map<String, Object> row, Summary run) {
    Efficiency efficiency = run.efficiency();
    row.put("name", run.name());
    row.put("ranks", run.ranks());
    row.put("threads", run.threads());
    row.put("duration_s", efficiency.seconds());
    row.put("mean_useful_s", efficiency.meanUsefulSeconds());
    row.put("most_useful_s", efficiency.mostUsefulSeconds());
    row.put("ideal_s", efficiency.idealSeconds());
    row.put("busiest_rank", efficiency.busiestRank());
    row.put("worker_count", efficiency.workerCount());
    row.put("worker_useful_s", efficiency.workerUsefulSeconds());
    row.put("unanalysed_s", efficiency.unanalysedSeconds());
    row.put("pessimistic_ideal_s", efficiency.pessimisticIdealSeconds());
  }

  private static Summary readSummary(ResultSet row, Profile profile) throws SQLException {
    // Version 1 stored no workers, so all threads count, and nothing is known to be unanalysed.
    boolean hasWorkers = row.getObject("worker_count") != null;
    int workerCount = row.getInt(hasWorkers ? "worker_count" : "threads");
    return new Summary(
        row.getString("name"),
        row.getInt("ranks"),
        row.getInt("threads"),
        new Efficiency(
            row.getDouble("duration_s"),
            row.getDouble("mean_useful_s"),
            row.getDouble("most_useful_s"),
            row.getDouble("ideal_s"),
            row.getDouble(hasWorkers ? "pessimistic_ideal_s" : "ideal_s"),
            row.getInt("busiest_rank"),
            workerCount,
            hasWorkers
                ? row.getDouble("worker_useful_s")
                : profile.regions().getFirst().usefulSeconds() / workerCount,
            hasWorkers ? row.getDouble("unanalysed_s") : Double.NaN),
        profile.regions(),
        profile.patterns());
  }

  private interface Query<T> {
    List<T> run(Database database, int schemaVersion) throws SQLException, IOException;
  }

  /** Runs {@code query} in a read transaction. A missing or empty repository has no rows. */
  private <T> List<T> query(Query<T> query) {
    if (!Files.exists(file)) {
      return List.of();
    }
    return Database.read(
        file,
        database -> {
          int schemaVersion = Schema.readVersion(database);
          return schemaVersion == Schema.EMPTY ? List.of() : query.run(database, schemaVersion);
        });
  }

  private WeftException createMissingError(long id) {
    return new WeftException(file, "it has no experiment " + id);
  }
}
