package org.weft.recorder;

import it.unimi.dsi.fastutil.longs.LongList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.weft.analysis.RankSet;
import org.weft.model.Units;

/** The recorded ranks of one {@code MPI_COMM_WORLD}. */
final class Job {
  private final SortedMap<Integer, RankLogs> ranks = new TreeMap<>();

  /** The offsets from rank 0's clock that were measured, by clock id. */
  private final Map<Long, LongList> measuredOffsets = new HashMap<>();

  private long endWallTicks = Long.MIN_VALUE;

  private Job() {}

  /** Returns the jobs that {@code processes} belong to, in the order of their start. */
  static List<Job> groupRanks(List<RankLogs> processes) {
    List<Job> jobs = new ArrayList<>();
    for (RankLogs process :
        processes.stream().sorted(Comparator.comparingLong(RankLogs::getStartWallTicks)).toList()) {
      jobs.reversed().stream()
          .filter(job -> job.accepts(process))
          .findFirst()
          .orElseGet(() -> {
            jobs.add(new Job());
            return jobs.getLast();
          })
          .add(process);
    }
    return jobs;
  }

  /** Returns the recorded ranks in ascending order. */
  Collection<RankLogs> getRanks() {
    return ranks.values();
  }

  /** Returns the lowest recorded rank's identity. Its clock is the trace's. */
  RankLogs.Identity getReference() {
    return ranks.firstEntry().getValue().identity;
  }

  RankSet findMissingRanks() {
    return RankSet.of(
        IntStream.range(0, getReference().worldSize())
            .filter(rank -> !ranks.containsKey(rank))
            .toArray());
  }

  /**
   * Returns pairs of a time and what to add to it to get the reference clock. Where no offset was
   * measured, it comes from the wall clocks. OTF2 needs two pairs or none.
   */
  LongList getClockOffsets(RankLogs rank) {
    if (rank.identity.clockId() == getReference().clockId()) {
      return LongList.of();
    }
    LongList offsets =
        measuredOffsets.getOrDefault(
            rank.identity.clockId(),
            LongList.of(
                rank.firstTicks,
                rank.identity.wallOffsetTicks() - getReference().wallOffsetTicks()));
    return offsets.size() > 2
        ? offsets
        : LongList.of(
            offsets.getLong(0), offsets.getLong(1), offsets.getLong(0) + 1, offsets.getLong(1));
  }

  String describe() {
    return "a job of " + Units.count(getReference().worldSize(), "rank");
  }

  /** Returns what the trace lacks. */
  List<String> listWarnings(boolean requestsInternals) {
    RankLogs.Identity reference = getReference();
    List<String> warnings = new ArrayList<>();
    addWarning(
        warnings,
        findMissingRanks(),
        "no log, because the recorder was not loaded, could not write, or was stopped in MPI_Init; that time is unanalysed");
    addWarning(
        warnings,
        selectRanks(RankLogs::isTruncated),
        "the log could not be written to its end; the rest of that time is unanalysed");
    addWarning(
        warnings,
        selectRanks(rank ->
            rank.identity.clockId() != reference.clockId()
                && !measuredOffsets.containsKey(rank.identity.clockId())),
        "the clock offset could not be measured, and is taken from the node's wall clock");
    int unfinishedCount = selectRanks(rank -> !rank.isFinalized && !rank.isTruncated()).size();
    if (unfinishedCount > 0) {
      warnings.add(
          unfinishedCount
              + " of "
              + Units.count(reference.worldSize(), "rank")
              + " did not reach MPI_Finalize; the trace goes as far as they got");
    }
    if (requestsInternals && !reference.hasInternals()) {
      warnings.add(
          "the messages inside collectives and MPI-IO are not recorded; that needs Open MPI 4 with its internal headers, and this is "
              + reference.library());
    }
    return warnings;
  }

  private static void addWarning(List<String> warnings, RankSet affected, String text) {
    if (affected.size() > 0) {
      warnings.add(affected.named("rank") + ": " + text);
    }
  }

  private RankSet selectRanks(Predicate<RankLogs> condition) {
    return RankSet.of(
        getRanks().stream().filter(condition).mapToInt(rank -> rank.identity.rank()).toArray());
  }

  /** Without a job id from the launcher, the ranks of one job are known by overlapping in time. */
  private boolean accepts(RankLogs process) {
    RankLogs.Identity identity = process.identity;
    return identity.jobId() == getReference().jobId()
        && identity.worldSize() == getReference().worldSize()
        && !ranks.containsKey(identity.rank())
        && (identity.jobId() != 0 || process.getStartWallTicks() <= endWallTicks);
  }

  private void add(RankLogs process) {
    ranks.put(process.identity.rank(), process);
    endWallTicks = Math.max(endWallTicks, process.lastTicks + process.identity.wallOffsetTicks());
    if (!process.clockOffsets.isEmpty()) {
      measuredOffsets.put(process.identity.clockId(), process.clockOffsets);
    }
  }
}
