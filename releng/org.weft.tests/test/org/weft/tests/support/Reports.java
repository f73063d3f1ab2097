package org.weft.tests.support;

import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.weft.analysis.Analysis;
import org.weft.analysis.Finding;
import org.weft.analysis.Report;
import org.weft.analysis.Scope;
import org.weft.analysis.Table;
import org.weft.analysis.Trace;
import org.weft.model.Extensions;
import org.weft.model.Progress;
import org.weft.render.report.DataFormats;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** Runs registered analyses in this process. */
public final class Reports {
  private Reports() {}

  /** Returns the JSON that {@code weft ANALYSIS TRACE --json} prints. */
  public static JsonNode runJson(String analysisId, Path tracePath) {
    Analysis analysis =
        Extensions.of(Analysis.POINT, Analysis.class).stream()
            .filter(extension -> extension.id().equals(analysisId))
            .findFirst()
            .orElseThrow()
            .create();
    try (Trace trace = Trace.open(tracePath, Progress.NONE).repaired(Progress.NONE)) {
      Report report = analysis.run(trace, Scope.whole(trace), Progress.NONE);
      List<Table<?>> tables = new ArrayList<>(report.tables());
      tables.add(Finding.table(trace, report.findings()));
      StringWriter json = new StringWriter();
      DataFormats.json(tables, report.remarks(), json);
      return new ObjectMapper().readTree(json.toString());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Returns one text field of each finding, the most costly first. */
  public static List<String> listFindings(Path tracePath, String field) {
    return runJson("findings", tracePath).get("findings").findValuesAsString(field);
  }

  /** Returns the first of {@code rows} whose {@code field} is {@code value}. */
  public static JsonNode findRow(JsonNode rows, String field, String value) {
    return rows.valueStream()
        .filter(row -> row.get(field).asString().equals(value))
        .findFirst()
        .orElseThrow(() -> new AssertionError("no row has " + field + " " + value + ": " + rows));
  }
}
