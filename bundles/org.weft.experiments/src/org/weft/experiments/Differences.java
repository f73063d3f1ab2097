package org.weft.experiments;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import org.weft.analysis.Column;
import org.weft.analysis.Table;

/** What changed between two runs, by call path and by pattern, the largest change first. */
record Differences(Summary before, Summary after) {
  private record Pair<T>(T before, T after) {}

  List<Table<?>> tables() {
    return List.of(paths(), patterns());
  }

  private Table<Pair<Summary.Part>> paths() {
    ToDoubleFunction<Pair<Summary.Part>> change =
        pair -> pair.after.ownSeconds() - pair.before.ownSeconds();
    return Table.rows(
            "call_paths",
            "Call paths, in themselves and over all threads",
            paired(
                Summary::regions,
                Summary.Part::path,
                part -> Summary.Part.none(part.path()),
                change))
        .column("change_s", "Change", Column.Type.CHANGE, change::applyAsDouble)
        .column("before_s", "Before", Column.Type.SECONDS, pair -> pair.before.ownSeconds())
        .column("after_s", "After", Column.Type.SECONDS, pair -> pair.after.ownSeconds())
        .column(
            "waiting_before_s",
            "Waiting before",
            Column.Type.SECONDS,
            pair -> pair.before.waitingSeconds())
        .column(
            "waiting_after_s",
            "Waiting after",
            Column.Type.SECONDS,
            pair -> pair.after.waitingSeconds())
        .column("context", "Call path", Column.Type.PATH, pair -> pair.before.path());
  }

  private Table<Pair<Summary.Traffic>> patterns() {
    ToDoubleFunction<Pair<Summary.Traffic>> change =
        pair -> pair.after.mpiSeconds() - pair.before.mpiSeconds();
    return Table.rows(
            "patterns",
            "Patterns, by their time in MPI",
            paired(
                Summary::patterns,
                own -> List.of(own.path(), own.kind()),
                own -> new Summary.Traffic(own.path(), own.kind(), 0, 0, 0),
                change))
        .column("change_s", "Change", Column.Type.CHANGE, change::applyAsDouble)
        .column("before_s", "Before", Column.Type.SECONDS, pair -> pair.before.mpiSeconds())
        .column("after_s", "After", Column.Type.SECONDS, pair -> pair.after.mpiSeconds())
        .column(
            "messages_before", "Messages before", Column.Type.COUNT, pair -> pair.before.messages())
        .column(
            "messages_after", "Messages after", Column.Type.COUNT, pair -> pair.after.messages())
        .column("bytes_before", "Volume before", Column.Type.BYTES, pair -> pair.before.bytes())
        .column("bytes_after", "Volume after", Column.Type.BYTES, pair -> pair.after.bytes())
        .column("name", "Pattern", Column.Type.TEXT, pair -> pair.before.kind())
        .column("context", "In", Column.Type.PATH, pair -> pair.before.path());
  }

  private <T> List<Pair<T>> paired(
      Function<Summary, List<T>> rows,
      Function<T, Object> key,
      UnaryOperator<T> none,
      ToDoubleFunction<Pair<T>> change) {
    Map<Object, Pair<T>> pairs = new LinkedHashMap<>();
    rows.apply(before).forEach(row -> pairs.put(key.apply(row), new Pair<>(row, none.apply(row))));
    rows.apply(after)
        .forEach(row ->
            pairs.merge(
                key.apply(row),
                new Pair<>(none.apply(row), row),
                (first, second) -> new Pair<>(first.before, second.after)));
    return pairs.values().stream()
        .sorted(Comparator.comparingDouble(pair -> -Math.abs(change.applyAsDouble(pair))))
        .toList();
  }
}
