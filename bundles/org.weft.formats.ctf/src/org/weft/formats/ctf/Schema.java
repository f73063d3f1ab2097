package org.weft.formats.ctf;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;
import org.eclipse.tracecompass.ctf.core.event.IEventDeclaration;
import org.eclipse.tracecompass.ctf.core.trace.CTFTrace;
import org.weft.model.Category;

/**
 * What one trace's metadata says.
 *
 * @param regions the region's name for each event of a pair
 */
record Schema(
    Path folder, CTFTrace trace, Map<String, String> environment, Map<String, String> regions) {
  static final String ENTRY = "_entry";
  static final String EXIT = "_exit";

  static Schema of(Path folder, CTFTrace trace) {
    Set<String> events =
        StreamSupport.stream(trace.getStreams().spliterator(), false)
            .flatMap(stream -> stream.getEventDeclarations().stream())
            .filter(Objects::nonNull)
            .map(IEventDeclaration::getName)
            .collect(Collectors.toSet());
    Map<String, String> regions = new HashMap<>();
    for (String entry : events) {
      String stem = entry.replaceFirst(ENTRY + "$", "");
      if (entry.endsWith(ENTRY) && events.contains(stem + EXIT)) {
        String call = stem.substring(stem.indexOf(':') + 1);
        String region = Category.ofMpiCall(call).isPresent() ? call : stem;
        regions.put(entry, region);
        regions.put(stem + EXIT, region);
      }
    }
    return new Schema(
        folder,
        trace,
        Map.copyOf(Maps.transformValues(trace.getEnvironment(), CharMatcher.is('"')::trimFrom)),
        regions);
  }

  String environment(String key) {
    return environment.getOrDefault(key, "");
  }
}
