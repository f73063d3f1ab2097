package org.weft.experiments;

import com.google.common.io.Resources;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import org.weft.model.WeftException;

/** Identifies, creates and migrates the repository's schema. */
final class Schema {
  static final int VERSION = 2;

  /** The version of a database that has no tables yet. */
  static final int EMPTY = 0;

  private static final int APPLICATION_ID = 0x57454654;

  private Schema() {}

  /** Returns the schema version, and refuses other applications' databases and newer versions. */
  static int readVersion(Database database) throws SQLException, IOException {
    if (database.queryLong("SELECT count(*) FROM sqlite_schema") == 0) {
      return EMPTY;
    }
    if (database.queryLong("PRAGMA application_id") != APPLICATION_ID) {
      throw new WeftException(database.getFile(), "not a repository of Weft's");
    }
    long version = database.queryLong("PRAGMA user_version");
    if (version < 1 || version > VERSION) {
      throw new WeftException(
          database.getFile(),
          "its schema version is %d, and this Weft reads versions 1 to %d; use a newer Weft"
              .formatted(version, VERSION));
    }
    return (int) version;
  }

  /** Brings the database to {@link #VERSION}, within the caller's transaction. */
  static void upgrade(Database database) throws SQLException, IOException {
    int version = readVersion(database);
    if (version == VERSION) {
      return;
    }
    runScript(database, "schema.sql");
    if (version == 1) {
      for (long id : database.query(row -> row.getLong(1), "SELECT id FROM experiment")) {
        new ProfileWriter(database, id).write(Profile.read(database, id, version));
      }
      runScript(database, "migrate-from-1.sql");
    }
    runScript(database, "views.sql");
  }

  private static void runScript(Database database, String name) throws SQLException, IOException {
    database.executeScript(
        Resources.toString(Resources.getResource(Schema.class, name), StandardCharsets.UTF_8));
  }
}
