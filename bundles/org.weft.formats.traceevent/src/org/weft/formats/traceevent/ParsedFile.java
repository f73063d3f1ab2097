package org.weft.formats.traceevent;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import org.weft.model.Anomaly;
import org.weft.model.Location;
import org.weft.model.Progress;
import org.weft.model.Units;
import org.weft.model.WeftException;
import org.weft.model.input.Inputs;
import org.weft.model.input.Names;
import org.weft.model.input.Spool;

/** What remains of one file once its events are in the spool: its tracks, metadata and kernels. */
final class ParsedFile {
  /** The thread id of a process's counters. */
  static final String COUNTER_THREAD = "\0";

  private static final int MAX_KERNEL_COUNT = 1 << 22;

  /** A timestamp of 0 is missing if the other events start later than this and than they last. */
  private static final long MAX_START_GAP_TICKS = 1_000_000_000;

  /** The events of one type of one thread; Kineto puts a stream's annotations on the stream. */
  record Track(String process, String thread, Location.Type type) {}

  private final Path path;
  private final IntSupplier streamIds;
  private final FileMetadata metadata = new FileMetadata();
  private final Map<Track, Integer> streams = new HashMap<>();
  private final Map<Track, Integer> zeroTimestampStreams = new HashMap<>();
  private final Map<List<String>, String> threadNames = new HashMap<>();
  private final List<CollectiveKernel> kernels = new ArrayList<>();
  private final List<Anomaly> anomalies = new ArrayList<>();
  private long recordCount;
  private long zeroTimestampCount;
  private long startTicks = Long.MAX_VALUE;
  private long endTicks = Long.MIN_VALUE;

  /** {@code streamIds} numbers the spool's streams over all files. */
  ParsedFile(Path path, IntSupplier streamIds) {
    this.path = path;
    this.streamIds = streamIds;
  }

  void parse(Spool.Writer spool, Names names, Flows flows, Progress progress) {
    EventTranslator translator = new EventTranslator(this, spool, names, flows);
    EventReader reader = new EventReader(path, metadata, translator::translate);
    anomalies.addAll(reader.readAll(progress));
    recordCount = reader.getRecordCount();
    anomalies.add(
        Inputs.unused(
            translator.getUnusedCount(),
            "asynchronous events and flows that are no messages, in " + Inputs.name(path)));
    dropMissingTimestamps();
    anomalies.removeIf(anomaly -> anomaly.count() == 0);
  }

  int getStream(String process, String thread, Location.Type type) {
    return streams.computeIfAbsent(new Track(process, thread, type), _ -> createStream());
  }

  int getCounterStream(String process) {
    return getStream(process, COUNTER_THREAD, Location.Type.AUXILIARY);
  }

  /**
   * Counts a slice at time 0, as Kineto writes one whose timestamp CUPTI has lost, and returns a
   * stream that is dropped if the rest of the file shows that it is such a slice.
   */
  int addZeroTimestampSlice(String process, String thread, Location.Type type) {
    zeroTimestampCount++;
    return zeroTimestampStreams.computeIfAbsent(
        new Track(process, thread, type), _ -> createStream());
  }

  int createStream() {
    int stream = streamIds.getAsInt();
    Inputs.checkLocations(stream);
    return stream;
  }

  void extendTimeRange(long start, long end) {
    startTicks = Math.min(startTicks, start);
    endTicks = Math.max(endTicks, end);
  }

  void setThreadName(String process, String thread, String name) {
    Inputs.checkLocations(threadNames.size());
    threadNames.put(List.of(process, thread), name);
  }

  void addKernel(CollectiveKernel kernel) {
    if (kernels.size() == MAX_KERNEL_COUNT) {
      throw new WeftException(
          path, "the count of NCCL kernels exceeds the limit of " + Units.count(MAX_KERNEL_COUNT));
    }
    kernels.add(kernel);
  }

  /** Returns the spool's streams of each track. */
  Map<Track, IntList> getTracks() {
    Map<Track, IntList> tracks = new HashMap<>();
    for (Map<Track, Integer> part : List.of(streams, zeroTimestampStreams)) {
      part.forEach((track, stream) ->
          tracks.computeIfAbsent(track, _ -> new IntArrayList()).add(stream.intValue()));
    }
    return tracks;
  }

  String getTrackName(Track track) {
    if (track.thread.equals(COUNTER_THREAD)) {
      return "Counters of " + track.process;
    }
    String name = threadNames.get(List.of(track.process, track.thread));
    return switch (track.type) {
      case THREAD -> name == null ? "Thread " + track.thread : name;
      case DEVICE -> name == null ? "Stream " + track.thread : name;
      case AUXILIARY ->
          (name == null ? track.thread : name)
              + (streams.containsKey(new Track(track.process, track.thread, Location.Type.DEVICE))
                  ? " (annotations)"
                  : "");
    };
  }

  Path getPath() {
    return path;
  }

  FileMetadata getMetadata() {
    return metadata;
  }

  List<CollectiveKernel> getKernels() {
    return kernels;
  }

  List<Anomaly> getAnomalies() {
    return anomalies;
  }

  long getRecordCount() {
    return recordCount;
  }

  /** Returns the start of the first slice without the base time; it exceeds the end if none. */
  long getStartTicks() {
    return startTicks;
  }

  long getEndTicks() {
    return endTicks;
  }

  private void dropMissingTimestamps() {
    if (zeroTimestampCount == 0) {
      return;
    }
    if (startTicks > endTicks
        || startTicks <= Math.max(MAX_START_GAP_TICKS, endTicks - startTicks)) {
      extendTimeRange(0, 0);
      return;
    }
    IntSet droppedStreams = new IntOpenHashSet(zeroTimestampStreams.values());
    kernels.removeIf(kernel -> droppedStreams.contains(kernel.stream()));
    zeroTimestampStreams.clear();
    anomalies.add(
        Inputs.damage(
            path,
            "",
            "dropped "
                + Units.count(zeroTimestampCount, "GPU event")
                + " with ts 0, which means that the time was not recorded",
            zeroTimestampCount));
  }
}
