package org.weft.cli;

import com.google.common.base.Strings;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.weft.analysis.Column;
import org.weft.analysis.Finding;
import org.weft.analysis.Scope;
import org.weft.analysis.Table;
import org.weft.analysis.Trace;
import org.weft.model.Units;

/** Tables as aligned text. */
final class TextOutput {
  /** Longer cells lose their middle, unless they end the line; JSON and CSV have them whole. */
  private static final int WIDEST = 56;

  private static final String INDENT = " ".repeat(11);

  private TextOutput() {}

  static void print(List<Table<?>> tables, List<String> remarks, PrintWriter out) {
    print(tables, remarks, Integer.MAX_VALUE, out);
  }

  /** Findings as paragraphs, since they are made of sentences. */
  static void findings(
      Trace trace, List<Finding> findings, boolean afterOtherText, PrintWriter out) {
    if (!findings.isEmpty()) {
      out.println((afterOtherText ? "\n" : "") + "Findings, by the time at stake over all ranks");
    }
    for (Finding finding : findings) {
      Scope worst = finding.evidence();
      Stream.of(
              "",
              Strings.padStart(Units.seconds(finding.costSeconds()), 9, ' ')
                  + "  "
                  + finding.summary(),
              INDENT + finding.explanation(),
              INDENT + "Remedy: " + finding.remedy(),
              INDENT + "Worst case: " + worst.describe(trace))
          .map(Terminal::printable)
          .forEach(out::println);
    }
  }

  static void print(List<Table<?>> tables, List<String> remarks, int mostRows, PrintWriter out) {
    List<String> paragraphs = new ArrayList<>();
    for (Table<?> table : tables) {
      if (!table.rows().isEmpty() && !table.shown().isEmpty()) {
        paragraphs.add(
            Terminal.printable(table.title())
                + "\n"
                + (table.facts() ? facts(table) : rows(table, mostRows)));
      }
    }
    remarks.forEach(remark -> paragraphs.add(Terminal.printable(remark) + "\n"));
    out.print(String.join("\n", paragraphs));
  }

  private static <R> String facts(Table<R> table) {
    return align(
        table.shown().stream()
            .map(column -> List.of(column.title(), column.text(table.rows().getFirst())))
            .toList(),
        List.of(false, false));
  }

  private static <R> String rows(Table<R> table, int mostRows) {
    List<Column<R>> columns = table.shown();
    List<List<String>> lines = new ArrayList<>();
    lines.add(columns.stream().map(Column::title).toList());
    table.rows().stream()
        .limit(mostRows)
        .forEach(row -> lines.add(columns.stream().map(column -> column.text(row)).toList()));
    return align(lines, columns.stream().map(column -> column.type().isNumber()).toList())
        + (table.rows().size() > mostRows
            ? "  and " + Units.count(table.rows().size() - mostRows) + " more, which --all prints\n"
            : "");
  }

  private static String align(List<List<String>> lines, List<Boolean> right) {
    int[] widths =
        IntStream.range(0, right.size())
            .map(i ->
                Math.min(
                    WIDEST, lines.stream().mapToInt(line -> line.get(i).length()).max().orElse(0)))
            .toArray();
    StringBuilder text = new StringBuilder();
    for (List<String> line : lines) {
      StringBuilder row = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        String cell = Terminal.printable(line.get(i));
        if (cell.length() > WIDEST && i < widths.length - 1) {
          cell =
              cell.substring(0, WIDEST / 2) + "…" + cell.substring(cell.length() - WIDEST / 2 + 1);
        }
        row.append("  ")
            .append(
                right.get(i)
                    ? Strings.padStart(cell, widths[i], ' ')
                    : Strings.padEnd(cell, widths[i], ' '));
      }
      text.append(row.toString().stripTrailing()).append('\n');
    }
    return text.toString();
  }
}
