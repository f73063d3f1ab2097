package org.weft.tests.support;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.Map;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.diagnosis.waits.Waits;
import org.weft.model.Category;
import org.weft.model.Kind;
import org.weft.model.Progress;

/** Sums of time in an imported trace. */
public final class Times {
  private Times() {}

  /** Returns a location's ticks by the category of the innermost region. */
  public static Map<Category, Long> sumByCategory(Imported trace, int location) {
    Map<Category, Long> sums = new EnumMap<>(Category.class);
    Deque<Category> open = new ArrayDeque<>();
    long lastTicks = 0;
    for (Recording.Event event : trace.recording().events().get(location)) {
      if (!open.isEmpty() && event.ticks() > lastTicks) {
        sums.merge(open.peek(), event.ticks() - lastTicks, Long::sum);
      }
      lastTicks = event.ticks();
      if (event.signature().kind() == Kind.ENTER) {
        open.push(trace.recording().definitions().region(event.signature().subject()).category());
      } else if (event.signature().kind() == Kind.LEAVE) {
        open.pop();
      }
    }
    return sums;
  }

  /** Returns the ticks of all wait states. */
  public static long sumWaiting(Path path) {
    try (Trace trace = Trace.open(path, Progress.NONE)) {
      Waits waits = Waits.of(trace, Progress.NONE);
      long[] ticks = {0};
      waits.forEach(Scope.whole(trace), wait -> ticks[0] += waits.ticks(wait));
      return ticks[0];
    }
  }
}
