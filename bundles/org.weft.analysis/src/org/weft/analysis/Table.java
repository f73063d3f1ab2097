package org.weft.analysis;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.weft.model.Progress;

/**
 * Typed rows, for any front end.
 *
 * @param id its name in JSON; facts without one lie at the top level
 * @param facts whether it is a single record, shown as names and values
 */
public record Table<R>(
    String id, String title, boolean facts, List<R> rows, List<Column<R>> columns) {
  /** Past this, a column is not searched for anything to show. */
  private static final int MANY_ROWS = 20_000;

  public static <R> Table<R> rows(String id, String title, List<R> rows) {
    return new Table<>(id, title, false, rows, List.of());
  }

  public static <R> Table<R> facts(String id, String title, R record) {
    return new Table<>(id, title, true, List.of(record), List.of());
  }

  /** This table with one more column. */
  public Table<R> column(
      String columnId, String heading, Column.Type type, Function<R, @Nullable Object> value) {
    List<Column<R>> more = new ArrayList<>(columns);
    more.add(new Column<>(columnId, heading, type, value));
    return new Table<>(id, title, facts, rows, more);
  }

  /** This table with one more column, for programs only. */
  public Table<R> detail(String columnId, Column.Type type, Function<R, @Nullable Object> value) {
    return column(columnId, "", type, value);
  }

  /** Other rows with the same columns, for programs only. */
  public Table<R> forPrograms(String otherId, List<R> otherRows) {
    return new Table<>(
        otherId,
        "",
        facts,
        otherRows,
        columns.stream()
            .map(column -> new Column<>(column.id(), "", column.type(), column.value()))
            .toList());
  }

  /**
   * The rows that hold all of some words in lower case, in the order of a column if one is given.
   */
  public List<R> arranged(
      String words, Optional<Column<R>> by, boolean descending, Progress progress) {
    List<Column<R>> seen = shown();
    List<String> wanted = Splitter.on(' ').omitEmptyStrings().splitToList(words);
    int[] kept =
        IntStream.range(0, rows.size())
            .parallel()
            .filter(index -> {
              progress.advance(0);
              // Formatting numbers is slow, and a word without a digit is in none.
              return wanted.stream()
                  .allMatch(word ->
                      seen.stream()
                          .anyMatch(column ->
                              (!column.type().isNumber()
                                      || word.chars().anyMatch(Character::isDigit))
                                  && column
                                      .text(rows.get(index))
                                      .toLowerCase(Locale.ROOT)
                                      .contains(word)));
            })
            .toArray();
    by.ifPresent(column -> column.sort(rows, kept));
    List<R> ascending = Lists.<Integer, R>transform(Ints.asList(kept), rows::get);
    return by.isPresent() && descending ? ascending.reversed() : ascending;
  }

  /** This table for a front end that shows rows of several types in turn. */
  @SuppressWarnings("unchecked")
  public Table<Object> untyped() {
    return (Table<Object>) this;
  }

  /** The columns that people see: those that have a heading, and anything in them. */
  public List<Column<R>> shown() {
    return columns.stream()
        .filter(column ->
            !column.title().isEmpty()
                && (rows.size() > MANY_ROWS
                    || rows.stream().anyMatch(row -> !column.text(row).isEmpty())))
        .toList();
  }
}
