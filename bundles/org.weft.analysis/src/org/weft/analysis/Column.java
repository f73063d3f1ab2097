package org.weft.analysis;

import com.google.common.base.Joiner;
import it.unimi.dsi.fastutil.doubles.DoubleArrays;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.weft.model.Text;
import org.weft.model.Units;

/**
 * One column of a {@link Table}.
 *
 * @param id its name in JSON and CSV
 * @param title its heading for people; a column without one is in JSON and CSV only
 * @param value gives a row's cell, or null where there is none
 */
public record Column<R>(String id, String title, Type type, Function<R, @Nullable Object> value) {
  /** What the cells are, and so how they are shown and sorted. */
  public enum Type {
    TEXT,
    /** A whole number that names something, such as a rank. */
    INDEX,
    COUNT,
    /** A mean of counts. */
    NUMBER,
    BYTES,
    SECONDS,
    /** A point in time, in seconds since the first event. */
    INSTANT,
    /** A difference of two times, with its sign. */
    CHANGE,
    RATIO,
    /** A list of the lowest and the highest possible share of 1. */
    FRACTION_RANGE,
    /** A share of 1. */
    FRACTION,
    /** A {@link RankSet}. */
    RANKS,
    /** A list of region names, from the outermost. */
    PATH,
    /** A list of any of these. */
    LIST;

    public boolean isNumber() {
      return compareTo(INDEX) >= 0 && compareTo(FRACTION) <= 0;
    }
  }

  /** A cell as people read it. */
  public String text(R row) {
    return switch (value.apply(row)) {
      case null -> "";
      case Number n when type == Type.COUNT -> Units.count(n.longValue());
      case Number n when type == Type.NUMBER -> Units.number(n.doubleValue());
      case Number n when type == Type.BYTES -> Units.bytes(n.longValue());
      case Number n when type == Type.SECONDS -> Units.seconds(n.doubleValue());
      case Number n when type == Type.INSTANT ->
          BigDecimal.valueOf(Math.round(n.doubleValue() * 1e6), 6).toPlainString() + " s";
      case Number n when type == Type.CHANGE ->
          (n.doubleValue() > 0 ? "+" : "") + Units.seconds(n.doubleValue());
      case Number n when type == Type.RATIO -> String.format(Locale.ROOT, "%.2f", n.doubleValue());
      case Number n when type == Type.FRACTION -> Units.percent(n.doubleValue());
      case List<?> bounds when type == Type.FRACTION_RANGE ->
          Units.percentRange(
              ((Number) bounds.getFirst()).doubleValue(),
              ((Number) bounds.getLast()).doubleValue());
      case List<?> list -> Joiner.on(type == Type.PATH ? " > " : ", ").join(list);
      case Object other -> other.toString();
    };
  }

  /** A cell's text, quoted where a spreadsheet would take it for a formula. */
  public String spreadsheetText(R row) {
    String text = text(row);
    return type.isNumber() ? text : Text.forSpreadsheet(text);
  }

  /** Sorts the indexes of some rows, by number or else by text. */
  void sort(List<R> rows, int[] indexes) {
    if (type.isNumber()) {
      DoubleArrays.radixSortIndirect(
          indexes,
          rows.stream()
              .mapToDouble(row ->
                  switch (value.apply(row)) {
                    case Number n -> n.doubleValue();
                    case List<?> bounds -> ((Number) bounds.getFirst()).doubleValue();
                    case null, default -> Double.NEGATIVE_INFINITY;
                  })
              .toArray(),
          true);
    } else {
      String[] texts = rows.stream().map(this::text).toArray(String[]::new);
      IntArrays.mergeSort(indexes, (a, b) -> texts[a].compareToIgnoreCase(texts[b]));
    }
  }
}
