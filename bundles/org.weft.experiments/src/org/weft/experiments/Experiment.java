package org.weft.experiments;

import java.util.List;
import org.weft.analysis.Column;
import org.weft.analysis.Table;

/**
 * One run in the repository.
 *
 * @param added an instant in ISO 8601
 * @param trace where its trace was then
 */
public record Experiment(
    long id,
    String application,
    String version,
    String machine,
    String name,
    int ranks,
    double seconds,
    String added,
    String trace) {
  public static Table<Experiment> table(List<Experiment> all) {
    return Table.rows("experiments", "Experiments", all)
        .column("id", "Id", Column.Type.INDEX, Experiment::id)
        .column("application", "Application", Column.Type.TEXT, Experiment::application)
        .column("version", "Version", Column.Type.TEXT, Experiment::version)
        .column("machine", "Machine", Column.Type.TEXT, Experiment::machine)
        .column("name", "Run", Column.Type.TEXT, Experiment::name)
        .column("ranks", "Ranks", Column.Type.COUNT, Experiment::ranks)
        .column("duration_s", "Time", Column.Type.SECONDS, Experiment::seconds)
        .column("added", "Added", Column.Type.TEXT, Experiment::added)
        .detail("trace", Column.Type.TEXT, Experiment::trace);
  }
}
