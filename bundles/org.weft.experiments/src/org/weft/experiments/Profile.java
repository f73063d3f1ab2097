package org.weft.experiments;

import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.weft.analysis.RegionPath;
import org.weft.diagnosis.overheads.Overhead;
import org.weft.model.WeftException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.ObjectMapper;

/** The rows of one experiment that are stored per call path. */
record Profile(List<Summary.Part> regions, List<Summary.Traffic> patterns) {
  /** The classes that have a column {@code ID_s}. A NULL there is a class absent from the map. */
  static final List<Overhead> STORED_OVERHEADS =
      Stream.of(Overhead.values()).filter(overhead -> overhead != Overhead.ADDITIONAL).toList();

  private static final ObjectMapper JSON = new ObjectMapper();

  /** Reads an experiment's rows from a database of the given schema version. */
  static Profile read(Database database, long experimentId, int schemaVersion)
      throws SQLException, IOException {
    Database.Job<ResultSet, RegionPath> pathReader;
    String regionQuery;
    String patternQuery;
    if (schemaVersion == 1) {
      pathReader = row -> parsePath(database, row.getString("path"));
      regionQuery =
          "SELECT *, NULL AS unanalysed_s FROM region_summary WHERE experiment = ? ORDER BY rowid";
      patternQuery = "SELECT * FROM pattern_summary WHERE experiment = ? ORDER BY rowid";
    } else {
      Map<Long, RegionPath> paths = readPaths(database, experimentId);
      pathReader = row -> getPath(database, paths, row.getLong("call_path"));
      regionQuery = "SELECT * FROM region_total WHERE experiment = ? ORDER BY call_path";
      patternQuery = "SELECT * FROM pattern_total WHERE experiment = ? ORDER BY id";
    }
    return new Profile(
        database.query(row -> readRegion(row, pathReader.apply(row)), regionQuery, experimentId),
        database.query(row -> readPattern(row, pathReader.apply(row)), patternQuery, experimentId));
  }

  private static Map<Long, RegionPath> readPaths(Database database, long experimentId)
      throws SQLException, IOException {
    Map<Long, RegionPath> paths = new HashMap<>(Map.of(0L, RegionPath.ROOT));
    database.query(
        row ->
            paths.put(
                row.getLong("id"),
                getPath(database, paths, row.getLong("parent"))
                    .append(row.getString("name").intern())),
        """
        SELECT p.id, parent, name FROM call_path p
        JOIN region r ON r.experiment = p.experiment AND r.id = p.region
        WHERE p.experiment = ? AND parent IS NOT NULL ORDER BY p.id\
        """,
        experimentId);
    return paths;
  }

  private static RegionPath getPath(Database database, Map<Long, RegionPath> paths, long id) {
    RegionPath path = paths.get(id);
    if (path == null) {
      throw new WeftException(database.getFile(), "it is damaged: call path " + id + " is missing");
    }
    return path;
  }

  private static RegionPath parsePath(Database database, String json) {
    try {
      return RegionPath.of(List.of(JSON.readValue(json, String[].class)));
    } catch (JacksonException _) {
      throw new WeftException(
          database.getFile(), "it is damaged: a call path is not a JSON list of region names");
    }
  }

  private static Summary.Part readRegion(ResultSet row, RegionPath path) throws SQLException {
    Map<Overhead, Double> overheads = new EnumMap<>(Map.of(Overhead.ADDITIONAL, 0.0));
    for (Overhead overhead : STORED_OVERHEADS) {
      double seconds = row.getDouble(overhead.id() + "_s");
      if (!row.wasNull()) {
        overheads.put(overhead, seconds);
      }
    }
    return new Summary.Part(
        path,
        row.getLong("calls"),
        row.getDouble("own_s"),
        row.getDouble("useful_s"),
        row.getDouble("waiting_s"),
        overheads,
        row.getDouble("instructions"),
        row.getDouble("cycles"));
  }

  private static Summary.Traffic readPattern(ResultSet row, RegionPath path) throws SQLException {
    return new Summary.Traffic(
        path,
        row.getString("pattern"),
        row.getLong("messages"),
        row.getLong("bytes"),
        row.getDouble("mpi_s"));
  }
}
