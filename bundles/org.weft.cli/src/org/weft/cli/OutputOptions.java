package org.weft.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.weft.analysis.Table;
import org.weft.model.WeftException;
import org.weft.render.report.DataFormats;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** How tables are printed. */
final class OutputOptions {
  private static final int FEW_ROWS = 10;
  private static final int MANY_ROWS = 200;

  @Spec(Spec.Target.MIXEE)
  private CommandSpec spec = CommandSpec.create();

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Option(names = "--csv", description = "Print the main table as CSV.")
  private boolean csv;

  @Option(
      names = "--table",
      paramLabel = "NAME",
      description = "With --csv: another table, by its name in the JSON.")
  private Optional<String> table = Optional.empty();

  @Option(
      names = "--all",
      description = "Print every row; text shows only the first of a long table.")
  private boolean all;

  /** Refuses options that do not go together, before any work is done. */
  void check() {
    if (json && csv) {
      throw new ParameterException(spec.commandLine(), "give --json or --csv, not both");
    }
    if (table.isPresent() && !csv) {
      throw new ParameterException(spec.commandLine(), "--table needs --csv");
    }
  }

  boolean isText() {
    return !json && !csv;
  }

  void print(List<Table<?>> tables, List<String> remarks, Terminal terminal) {
    try {
      if (json) {
        DataFormats.json(tables, remarks, terminal.out());
      } else if (csv) {
        DataFormats.csv(chosen(tables), terminal.out());
      } else {
        TextOutput.print(
            tables,
            remarks,
            all ? Integer.MAX_VALUE : tables.size() > 2 ? FEW_ROWS : MANY_ROWS,
            terminal.out());
      }
    } catch (IOException failure) {
      throw new WeftException(Path.of("standard output"), failure);
    }
  }

  private Table<?> chosen(List<Table<?>> tables) {
    List<String> ids = tables.stream().map(Table::id).toList();
    int index = table.map(ids::indexOf).orElse(0);
    if (index < 0) {
      throw new ParameterException(
          spec.commandLine(),
          "--table must be one of " + ids.stream().filter(id -> !id.isEmpty()).toList());
    }
    return tables.get(index);
  }
}
