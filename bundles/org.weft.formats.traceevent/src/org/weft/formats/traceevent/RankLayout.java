package org.weft.formats.traceevent;

import com.google.common.primitives.Longs;
import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2LongMap;
import it.unimi.dsi.fastutil.ints.Int2LongOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.weft.formats.traceevent.ParsedFile.Track;
import org.weft.model.Category;
import org.weft.model.Location;
import org.weft.model.Signature;
import org.weft.model.input.Names;
import org.weft.model.input.PlainEvents;
import org.weft.model.input.Spool;
import org.weft.model.input.SpooledSource;

/** Arranges the tracks of files as the locations of ranks, which are added in ascending order. */
final class RankLayout {
  /** Negative and textual ids, such as those of CUPTI's own threads, come last. */
  private static final Comparator<String> ID_ORDER =
      Comparator.comparingLong(RankLayout::parseId).thenComparing(Comparator.naturalOrder());

  /** A rank's main thread is the one with its process's id, or else its first. */
  private static final Comparator<Track> TRACK_ORDER =
      Comparator.comparing(Track::type)
          .thenComparing(track ->
              track.type() != Location.Type.THREAD || !track.thread().equals(track.process()))
          .thenComparing(Track::process, ID_ORDER)
          .thenComparing(Track::thread, ID_ORDER);

  private final Spool.Writer spool;
  private final Names names;
  private final List<SpooledSource.Strand> strands = new ArrayList<>();
  private final Int2IntMap rankOfStream = new Int2IntOpenHashMap();
  private final Int2LongMap baseTicksOfRank = new Int2LongOpenHashMap();
  private final BitSet ranks = new BitSet();

  RankLayout(Spool.Writer spool, Names names) {
    this.spool = spool;
    this.names = names;
    rankOfStream.defaultReturnValue(Signature.NONE);
  }

  /** Returns the processes of {@code file} that have a CPU thread, in ascending order. */
  static List<String> getHostProcesses(ParsedFile file) {
    return file.getTracks().keySet().stream()
        .filter(track -> track.type() == Location.Type.THREAD)
        .map(Track::process)
        .distinct()
        .sorted(ID_ORDER)
        .toList();
  }

  /** Makes all tracks of {@code file} one rank. */
  void addFile(ParsedFile file, int rank, long baseTicks) {
    addRank(file, file.getTracks(), rank, baseTicks);
  }

  /**
   * Makes each process of {@code file} a rank. A device's pid is its index, so it is a rank of its
   * own only where several processes could own it.
   */
  void addProcesses(ParsedFile file, long baseTicks) {
    SortedMap<String, Map<Track, IntList>> processes = new TreeMap<>(ID_ORDER);
    SortedMap<String, Map<Track, IntList>> others = new TreeMap<>(ID_ORDER);
    getHostProcesses(file).forEach(process -> processes.put(process, new TreeMap<>(TRACK_ORDER)));
    if (processes.size() <= 1) {
      addFile(file, 0, baseTicks);
      return;
    }
    Map<Track, IntList> tracks = file.getTracks();
    tracks.keySet().stream()
        .filter(track ->
            track.type() == Location.Type.DEVICE && !processes.containsKey(track.process()))
        .forEach(track -> others.put(track.process(), new TreeMap<>(TRACK_ORDER)));
    Map<Track, IntList> firstRank = processes.firstEntry().getValue();
    tracks.forEach((track, streams) ->
        processes
            .getOrDefault(track.process(), others.getOrDefault(track.process(), firstRank))
            .put(track, streams));
    for (var part : List.of(processes, others)) {
      part.values().forEach(rankTracks -> addRank(file, rankTracks, ranks.length(), baseTicks));
    }
  }

  List<SpooledSource.Strand> getStrands() {
    return strands;
  }

  boolean hasRank(int rank) {
    return ranks.get(rank);
  }

  /** Returns {@link Signature#NONE} for a stream that is in no location. */
  int getRank(int stream) {
    return rankOfStream.get(stream);
  }

  long getBaseTicks(int stream) {
    return baseTicksOfRank.get(getRank(stream));
  }

  private void addRank(ParsedFile file, Map<Track, IntList> tracks, int rank, long baseTicks) {
    List<Track> sorted = tracks.keySet().stream().sorted(TRACK_ORDER).toList();
    if (sorted.isEmpty()) {
      return;
    }
    ranks.set(rank);
    baseTicksOfRank.put(rank, baseTicks);
    int mainIndex = strands.size();
    if (sorted.stream().anyMatch(track -> track.type() == Location.Type.DEVICE)
        && sorted.getFirst().type() != Location.Type.THREAD) {
      addLocation(rank, 0, "Host", Location.Type.THREAD, createHostStream(file));
    }
    for (Track track : sorted) {
      IntList streams = tracks.getOrDefault(track, IntList.of());
      if (track.thread().equals(ParsedFile.COUNTER_THREAD)
          && strands.size() > mainIndex
          && track.process().equals(sorted.getFirst().process())) {
        strands.get(mainIndex).streams().addAll(streams);
      } else {
        addLocation(
            rank, strands.size() - mainIndex, file.getTrackName(track), track.type(), streams);
      }
    }
  }

  /** Returns the stream of the main thread of a rank of which only devices were recorded. */
  private IntList createHostStream(ParsedFile file) {
    int stream = file.createStream();
    int region = names.region("Host not recorded", Category.UNANALYSED);
    PlainEvents.enter(spool, stream, file.getStartTicks(), Long.MIN_VALUE, region);
    PlainEvents.leave(spool, stream, file.getEndTicks(), Long.MAX_VALUE, region);
    return IntList.of(stream);
  }

  private void addLocation(int rank, int thread, String name, Location.Type type, IntList streams) {
    streams.forEach(stream -> rankOfStream.put(stream, rank));
    strands.add(
        new SpooledSource.Strand(
            new Location(strands.size(), name, rank, thread, "", type), new IntArrayList(streams)));
  }

  private static long parseId(String id) {
    Long number = Longs.tryParse(id);
    return number == null || number < 0 ? Long.MAX_VALUE : number;
  }
}
