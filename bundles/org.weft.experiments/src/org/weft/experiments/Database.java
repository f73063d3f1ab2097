package org.weft.experiments;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConfig.TransactionMode;
import org.weft.model.Permissions;
import org.weft.model.WeftException;

/** One transaction on the repository's SQLite file. */
final class Database {
  private static final int BUSY_TIMEOUT_MILLIS = 60_000;

  /** A function of a row, or of the database. */
  interface Job<I, T> {
    T apply(I input) throws SQLException, IOException;
  }

  private final Path file;
  private final Connection connection;

  private Database(Path file, Connection connection) {
    this.file = file;
    this.connection = connection;
  }

  /** Runs {@code job} on a consistent snapshot. The file keeps its schema version. */
  static <T> T read(Path file, Job<Database, T> job) {
    return runTransaction(file, TransactionMode.DEFERRED, job);
  }

  /**
   * Creates or migrates the schema and runs {@code job}, all in one transaction. Writers wait for
   * each other.
   */
  static <T> T write(Path file, Job<Database, T> job) {
    if (Permissions.isWriteProtected(file)) {
      throw new WeftException(file, "it is write-protected");
    }
    return runTransaction(
        file,
        TransactionMode.IMMEDIATE,
        database -> {
          Schema.upgrade(database);
          return job.apply(database);
        });
  }

  Path getFile() {
    return file;
  }

  <T> List<T> query(Job<ResultSet, T> rowMapper, String sql, Object... parameters)
      throws SQLException, IOException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setObject(i + 1, parameters[i]);
      }
      List<T> rows = new ArrayList<>();
      if (statement.execute()) {
        try (ResultSet result = statement.getResultSet()) {
          while (result.next()) {
            rows.add(rowMapper.apply(result));
          }
        }
      }
      return rows;
    }
  }

  /** Returns the first column of the first row. */
  long queryLong(String sql, Object... parameters) throws SQLException, IOException {
    return query(row -> row.getLong(1), sql, parameters).getFirst();
  }

  /** Runs one statement, and returns the count of its result rows. */
  int execute(String sql, Object... parameters) throws SQLException, IOException {
    return query(_ -> true, sql, parameters).size();
  }

  /** Inserts a row given by column name. {@code table} and the names must be constants. */
  void insert(String table, Map<String, ?> row) throws SQLException, IOException {
    execute(
        "INSERT INTO %s (%s) VALUES (%s)"
            .formatted(
                table,
                String.join(", ", row.keySet()),
                String.join(", ", Collections.nCopies(row.size(), "?"))),
        row.values().toArray());
  }

  void executeScript(String statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.executeUpdate(statements);
    }
  }

  private static <T> T runTransaction(Path file, TransactionMode mode, Job<Database, T> job) {
    SQLiteConfig config = new SQLiteConfig();
    config.setBusyTimeout(BUSY_TIMEOUT_MILLIS);
    config.enforceForeignKeys(true);
    config.setGetGeneratedKeys(false);
    config.setTransactionMode(mode);
    try (Connection connection =
        config.createConnection("jdbc:sqlite:" + file.toAbsolutePath().toUri().toASCIIString())) {
      connection.setAutoCommit(false);
      Database database = new Database(file, connection);
      T result = job.apply(database);
      connection.setAutoCommit(true);
      if (mode == TransactionMode.IMMEDIATE) {
        database.enableAutoVacuum();
      }
      return result;
    } catch (SQLException failure) {
      throw new WeftException(
          file, String.valueOf(failure.getMessage()).replaceFirst("^\\[\\w+] *", ""));
    } catch (IOException failure) {
      throw new WeftException(file, failure);
    }
  }

  /**
   * Makes every commit truncate the file's free pages. The setting takes effect through a VACUUM,
   * which SQLite does not allow inside a transaction.
   */
  private void enableAutoVacuum() throws IOException {
    try {
      if (queryLong("PRAGMA auto_vacuum") == 0) {
        executeScript("PRAGMA auto_vacuum = FULL; VACUUM");
      }
    } catch (SQLException _) {
      // The transaction is committed, so it must not be reported as failed. The next write retries.
    }
  }
}
