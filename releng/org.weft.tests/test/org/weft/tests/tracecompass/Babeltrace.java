package org.weft.tests.tracecompass;

import com.google.common.collect.ObjectArrays;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.weft.tests.support.Command;

/** A trace as babeltrace2 reads it. */
record Babeltrace(List<Event> events, String warnings) {
  /** One line of its output. */
  record Event(String line) {
    long nanoseconds() {
      return Long.parseLong(find("^\\[(\\d+\\.\\d{9})]").replace(".", ""));
    }

    String name() {
      return find(" (\\w+:\\w+): ");
    }

    long number(String field) {
      return Long.parseLong(find(" " + field + " = (\\d+)"));
    }

    /** The function's symbol, or the pair's name. */
    String region() {
      return name().startsWith("app:")
          ? name().replaceFirst("_(entry|exit)$", "").replace("app:MPI_", "MPI_")
          : find(" func = \"(\\w+)");
    }

    private String find(String pattern) {
      return Pattern.compile(pattern)
          .matcher(line)
          .results()
          .findFirst()
          .orElseThrow(() -> new AssertionError(line))
          .group(1);
    }
  }

  /** With {@code --debug-info} it names functions, but no longer counts what is discarded. */
  static Babeltrace read(Path trace, String... options) {
    Command read =
        Command.run(
            ObjectArrays.concat(
                new Object[] {"babeltrace2", "--clock-seconds", trace}, options, Object.class));
    return new Babeltrace(read.succeeded().lines().map(Event::new).toList(), read.err());
  }

  /** The events that open and close regions. */
  List<Event> paired() {
    return events.stream()
        .filter(event -> event.name().matches(".*:(func|step|MPI_Barrier)_(entry|exit)"))
        .toList();
  }

  /** How many of a unit, {@code event} or {@code packet}, the tracer has discarded. */
  long discarded(String unit) {
    return Pattern.compile("discarded (\\d+) " + unit)
        .matcher(warnings)
        .results()
        .mapToLong(found -> Long.parseLong(found.group(1)))
        .sum();
  }
}
