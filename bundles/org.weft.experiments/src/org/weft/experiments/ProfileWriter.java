package org.weft.experiments;

import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.weft.analysis.RegionPath;
import org.weft.diagnosis.overheads.Overhead;

/** Inserts one experiment's {@link Profile}, with each region name and call path stored once. */
final class ProfileWriter {
  private final Database database;
  private final long experimentId;
  private final Map<String, Integer> regionIds = new HashMap<>();
  private final Map<RegionPath, Integer> pathIds = new HashMap<>();

  ProfileWriter(Database database, long experimentId) {
    this.database = database;
    this.experimentId = experimentId;
  }

  void write(Profile profile) throws SQLException, IOException {
    for (RegionPath path :
        RegionPath.listInPreOrder(
            Stream.concat(
                    profile.regions().stream().map(Summary.Part::path),
                    profile.patterns().stream().map(Summary.Traffic::path))
                .toList())) {
      insertPath(path);
    }
    for (Summary.Part part : profile.regions()) {
      Map<String, Object> row = new LinkedHashMap<>();
      row.put("experiment", experimentId);
      row.put("call_path", pathIds.get(part.path()));
      row.put("calls", part.calls());
      row.put("own_s", part.ownSeconds());
      row.put("useful_s", part.usefulSeconds());
      row.put("waiting_s", part.waitingSeconds());
      row.put("instructions", part.instructions());
      row.put("cycles", part.cycles());
      for (Overhead overhead : Profile.STORED_OVERHEADS) {
        row.put(overhead.id() + "_s", part.overheads().get(overhead));
      }
      database.insert("region_total", row);
    }
    int patternId = 0;
    for (Summary.Traffic pattern : profile.patterns()) {
      database.execute(
          "INSERT INTO pattern_total VALUES (?, ?, ?, ?, ?, ?, ?)",
          experimentId,
          patternId++,
          pathIds.get(pattern.path()),
          pattern.kind(),
          pattern.messages(),
          pattern.bytes(),
          pattern.mpiSeconds());
    }
  }

  /** Inserts a path whose parent is already inserted. The root gets id 0 and a NULL parent. */
  private void insertPath(RegionPath path) throws SQLException, IOException {
    String name = path.getName();
    if (regionIds.putIfAbsent(name, regionIds.size()) == null) {
      database.execute(
          "INSERT INTO region VALUES (?, ?, ?)", experimentId, regionIds.get(name), name);
    }
    database.execute(
        "INSERT INTO call_path VALUES (?, ?, ?, ?)",
        experimentId,
        pathIds.size(),
        pathIds.get(path.getParent()),
        regionIds.get(name));
    pathIds.put(path, pathIds.size());
  }
}
