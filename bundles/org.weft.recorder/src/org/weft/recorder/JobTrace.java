package org.weft.recorder;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.weft.analysis.RankSet;
import org.weft.model.Category;
import org.weft.model.Location;
import org.weft.model.TraceSource;
import org.weft.model.input.Names;
import org.weft.model.input.PlainEvents;
import org.weft.model.input.Spool;
import org.weft.model.input.SpooledSource;
import org.weft.model.input.Symbols;

/** The logs of one job, as a trace. */
final class JobTrace {
  private static final String UNRECORDED = "Not recorded";

  private final Job job;
  private final List<String> callNames;
  private final Names names = new Names();
  private final List<SpooledSource.Strand> strands = new ArrayList<>();
  private final IntList ranksWithUnknownSenders = new IntArrayList();

  /** The extent of the run on the reference clock. */
  private long startTicks = Long.MAX_VALUE;

  private long endTicks = Long.MIN_VALUE;

  JobTrace(Job job, List<String> callNames) {
    this.job = job;
    this.callNames = callNames;
    for (RankLogs rank : job.getRanks()) {
      startTicks = Math.min(startTicks, rank.firstTicks + getOffsetTicks(rank));
      endTicks = Math.max(endTicks, rank.lastTicks + getOffsetTicks(rank));
    }
  }

  /** Sorts the events through a scratch file in {@code scratchDirectory}. Call it once. */
  TraceSource translate(Path scratchDirectory) throws IOException {
    Spool spool = new Spool(scratchDirectory);
    Spool.Writer writer = spool.writer();
    Translator.Shared shared =
        new Translator.Shared(callNames, resolveSymbols(), names, new Communicators(names), writer);
    Map<Integer, LongList> offsetsByRank = new HashMap<>();
    for (RankLogs rank : job.getRanks()) {
      Translator translator = new Translator(shared, rank, strands.size());
      translator.run();
      if (translator.hasUnknownSenders()) {
        ranksWithUnknownSenders.add(rank.identity.rank());
      }
      offsetsByRank.put(rank.identity.rank(), job.getClockOffsets(rank));
      for (Log log : rank.logs) {
        if (log.isTruncated()) {
          long fromTicks = Math.max(rank.firstTicks, translator.getLastTicks(log.thread));
          addUnrecorded(writer, fromTicks, endTicks - getOffsetTicks(rank));
        }
        addLocation(rank.identity.rank(), log.thread, rank.host);
      }
    }
    for (int rank : job.findMissingRanks().stream().toArray()) {
      addUnrecorded(writer, startTicks, endTicks);
      addLocation(rank, 0, "");
    }
    strands.sort(Comparator.comparingInt(strand -> strand.location().rank()));
    return new SpooledSource(
        spool,
        strands,
        locations ->
            names.definitions("Weft", job.getReference().library(), 1_000_000_000, 0, locations),
        List.of(),
        (strand, out) -> {
          LongList offsets = offsetsByRank.getOrDefault(strand.location().rank(), LongList.of());
          for (int i = 0; i < offsets.size(); i += 2) {
            out.clockOffset(offsets.getLong(i), offsets.getLong(i + 1));
          }
          return new PlainEvents(out, rank -> rank, 0);
        });
  }

  /** Returns what {@link #translate} found to be missing. */
  List<String> listWarnings() {
    return ranksWithUnknownSenders.isEmpty()
        ? List.of()
        : List.of(
            RankSet.of(ranksWithUnknownSenders.toIntArray()).named("rank")
                + ": MPI did not report which message a freed receive or a wildcard MPI_Isendrecv consumed; later messages with its sender and tag may be paired wrongly");
  }

  private Symbols resolveSymbols() {
    return new Symbols(
        job.getRanks().stream()
            .flatMap(rank -> rank.contexts.stream())
            .flatMap(contexts -> contexts.values().stream())
            .flatMap(List::stream)
            .collect(Collectors.toSet()));
  }

  private long getOffsetTicks(RankLogs rank) {
    LongList offsets = job.getClockOffsets(rank);
    return offsets.isEmpty() ? 0 : offsets.getLong(1);
  }

  /** Ends the next location with an unanalysed region, which would otherwise count as useful. */
  private void addUnrecorded(Spool.Writer writer, long fromTicks, long toTicks) {
    int region = names.region(UNRECORDED, Category.UNANALYSED);
    PlainEvents.enter(writer, strands.size(), fromTicks, Long.MAX_VALUE - 1, region);
    PlainEvents.leave(writer, strands.size(), Math.max(fromTicks, toTicks), Long.MAX_VALUE, region);
  }

  private void addLocation(int rank, int thread, String host) {
    String name = thread == 0 ? "Main thread" : "Thread " + thread;
    strands.add(
        new SpooledSource.Strand(
            new Location(strands.size(), name, rank, thread, host), IntList.of(strands.size())));
  }
}
