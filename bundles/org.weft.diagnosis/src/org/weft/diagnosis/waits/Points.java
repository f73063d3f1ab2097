package org.weft.diagnosis.waits;

import java.util.Arrays;
import org.weft.analysis.Operations;
import org.weft.analysis.Rows;
import org.weft.analysis.Trace;
import org.weft.model.Parallel;
import org.weft.model.Search;

/**
 * The operations at which waiting is measured or explained: those that wait, are waited for, or are
 * collective. Between two of them only sums matter. They are numbered by location and then in
 * order.
 */
final class Points {
  static final int NONE = -1;

  private final Operations operations;
  private final int[] firsts;
  private final Rows rows;

  Points(Trace trace, Operations operations, DependencyTable dependencies) {
    this.operations = operations;
    firsts = new int[trace.locations() + 1];
    Parallel.run(
        trace.locations(),
        location -> {
          int[] count = {0};
          dependencies.forEachPoint(location, _ -> count[0]++);
          firsts[location + 1] = count[0];
        });
    Arrays.parallelPrefix(firsts, Math::addExact);
    rows = Rows.scratch(limit(), 4);
    Parallel.run(
        trace.locations(),
        location -> {
          int[] next = {firsts[location]};
          dependencies.forEachPoint(location, operation -> rows.setInt(next[0]++, 0, operation));
        });
  }

  /** A location's first point; the count of locations gives the count of points. */
  int first(int location) {
    return firsts[location];
  }

  int limit() {
    return firsts[firsts.length - 1];
  }

  int operation(int point) {
    return rows.getInt(point, 0);
  }

  /** Takes an operation that is a point. */
  int of(int operation) {
    int location = operations.location(operation);
    return Search.first(
        firsts[location], firsts[location + 1], point -> operation(point) >= operation);
  }
}
