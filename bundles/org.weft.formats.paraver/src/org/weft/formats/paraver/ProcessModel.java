package org.weft.formats.paraver;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.weft.model.Location;
import org.weft.model.input.SpooledSource;

/** The location of each stream, from the header, the {@code .row} file and the records. */
final class ProcessModel {
  private static final Pattern LEVEL = Pattern.compile("LEVEL\\s+(\\w+)\\s+SIZE.*");
  private static final Pattern DEVICE_NAME = Pattern.compile("(CUDA|GPU|HIP|OpenCL)-.*");

  private final Header header;
  private final Coverage coverage;
  private final ListMultimap<String, String> namesByLevel = ArrayListMultimap.create();

  /** By stream; the thread indexes are not yet assigned. */
  private final List<Location> locations = new ArrayList<>();

  private final int rankCount;
  private final boolean filtered;

  ProcessModel(Header header, List<String> rows, Coverage coverage) {
    this.header = header;
    this.coverage = coverage;
    String level = "";
    for (String row : rows) {
      Matcher heading = LEVEL.matcher(row);
      if (heading.matches()) {
        level = heading.group(1);
      } else if (!row.isBlank()) {
        namesByLevel.put(level, row.strip());
      }
    }
    int taskCount = header.nodes().size();
    int[] firstStreams = header.firstStreams();
    // Extrae appends the tasks that read uncore counters as an application of their own.
    rankCount =
        IntStream.of(header.firstRanks())
            .filter(task ->
                IntStream.range(firstStreams[task], firstStreams[taskCount])
                    .allMatch(coverage::isSensor))
            .findFirst()
            .orElse(taskCount);
    Map<String, Integer> firstRankOfNode = new HashMap<>();
    for (int task = 0; task < taskCount; task++) {
      String node = getNodeName(task);
      firstRankOfNode.putIfAbsent(node, task < rankCount ? task : 0);
      int rank = task < rankCount ? task : firstRankOfNode.getOrDefault(node, 0);
      for (int stream = firstStreams[task]; stream < firstStreams[task + 1]; stream++) {
        locations.add(createLocation(stream, stream - firstStreams[task], rank, node));
      }
    }
    filtered = IntStream.range(0, rankCount).allMatch(rank -> coverage.hasGaps(firstStreams[rank]));
  }

  int getRankCount() {
    return rankCount;
  }

  int getRank(int stream) {
    return locations.get(stream).rank();
  }

  boolean isDevice(int stream) {
    return locations.get(stream).type() == Location.Type.DEVICE;
  }

  /** Whether the states of every main thread have gaps, so that a filter has removed some. */
  boolean isFiltered() {
    return filtered;
  }

  /** Returns the locations by rank; in each, devices and then sensors follow the threads. */
  List<SpooledSource.Strand> createStrands() {
    List<SpooledSource.Strand> strands = new ArrayList<>();
    int thread = 0;
    for (Location location :
        locations.stream()
            .sorted(Comparator.comparingInt(Location::rank).thenComparing(Location::type))
            .toList()) {
      thread =
          strands.isEmpty() || strands.getLast().location().rank() != location.rank()
              ? 0
              : thread + 1;
      strands.add(
          new SpooledSource.Strand(
              new Location(
                  location.id(),
                  location.name(),
                  location.rank(),
                  thread,
                  location.node(),
                  location.type()),
              IntList.of((int) location.id())));
    }
    return strands;
  }

  private Location createLocation(int stream, int thread, int rank, String node) {
    List<String> names = namesByLevel.get("THREAD");
    String name = stream < names.size() ? names.get(stream) : "Thread " + (thread + 1);
    Location.Type type =
        thread > 0 && (coverage.hasDeviceEvents(stream) || DEVICE_NAME.matcher(name).matches())
            ? Location.Type.DEVICE
            : coverage.isSensor(stream) ? Location.Type.AUXILIARY : Location.Type.THREAD;
    return new Location(stream, name, rank, thread, node, type);
  }

  private String getNodeName(int task) {
    int node = header.nodes().getInt(task);
    List<String> names = namesByLevel.get("NODE");
    return node == 0 ? "" : node <= names.size() ? names.get(node - 1) : "node " + node;
  }
}
