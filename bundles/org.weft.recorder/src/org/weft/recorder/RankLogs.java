package org.weft.recorder;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.weft.model.input.Inputs;
import org.weft.model.input.Symbols;

/** What one process's logs say of it, from a first reading. */
final class RankLogs {
  /**
   * What a process logs once MPI is initialized.
   *
   * @param jobId the same for all ranks of a job; 0 if the launcher gives none
   * @param clockId the same for all processes that share a monotonic clock
   * @param wallOffsetTicks what to add to that clock to get the wall clock
   */
  record Identity(
      int rank,
      int worldSize,
      long worldHandle,
      long selfHandle,
      boolean hasInternals,
      long jobId,
      long clockId,
      long wallOffsetTicks,
      String library) {}

  final Identity identity;
  final String host;
  final List<Log> logs;

  /** Pairs of a time and the offset from rank 0's clock, if this process measured its node's. */
  final LongList clockOffsets = new LongArrayList();

  /** For each thread, the frames of each of its contexts. */
  final List<Long2ObjectMap<List<Symbols.Frame>>> contexts = new ArrayList<>();

  /** The regions that {@code MPI_Pcontrol} ends; a call that begins any other had no name. */
  final Set<String> marks = new HashSet<>();

  long firstTicks = Long.MAX_VALUE;
  long lastTicks = Long.MIN_VALUE;
  boolean isFinalized;

  private RankLogs(Identity identity, String host, List<Log> logs, List<String> callNames) {
    this.identity = identity;
    this.host = host;
    this.logs = logs;
    for (Log log : logs) {
      contexts.add(new Long2ObjectOpenHashMap<>());
      log.rewind();
      while (log.advance()) {
        firstTicks = Math.min(firstTicks, log.ticks());
        lastTicks = Math.max(lastTicks, log.ticks());
        readEntry(log, callNames);
      }
      log.rewind();
    }
  }

  /** Reads the logs of a process's threads; empty if the process never initialized MPI. */
  static Optional<RankLogs> read(String host, List<Log> logs, List<String> callNames) {
    for (Log log : logs) {
      while (log.advance()) {
        if (log.type() == EntryType.PROCESS) {
          return Optional.of(new RankLogs(readIdentity(log), host, logs, callNames));
        }
      }
    }
    return Optional.empty();
  }

  /** Shortens the text of {@code MPI_Get_library_version}. */
  static String formatLibrary(String version) {
    return version.replaceAll("\\s+", " ").replace(" Version:", "");
  }

  long getStartWallTicks() {
    return firstTicks + identity.wallOffsetTicks;
  }

  boolean isTruncated() {
    return logs.stream().anyMatch(Log::isTruncated);
  }

  private static Identity readIdentity(Log log) {
    if (log.value(0) < 0 || log.value(0) >= log.value(1) || log.value(1) > Inputs.MAX_LOCATIONS) {
      throw log.reportDamage("rank " + log.value(0) + " of " + log.value(1));
    }
    return new Identity(
        (int) log.value(0),
        (int) log.value(1),
        log.value(2),
        log.value(3),
        log.value(4) != 0,
        log.value(5),
        log.value(6),
        log.value(7),
        formatLibrary(log.text()));
  }

  private void readEntry(Log log, List<String> callNames) {
    switch (log.type()) {
      case FRAME -> {
        Symbols.Frame frame = new Symbols.Frame(log.text(), log.value(1), log.value(2));
        List<Symbols.Frame> frames =
            contexts.getLast().computeIfAbsent(log.value(0), _ -> new ArrayList<>());
        if (frame.isTheProgram()) {
          frames.add(frame);
        } else if (frames.size() == 1
            && Inputs.name(Path.of(frame.module())).matches("libc[.-].*")) {
          // That was the entry point, which calls the C library, which calls main.
          frames.clear();
        }
      }
      case CLOCK -> clockOffsets.addAll(LongList.of(log.ticks(), log.value(0)));
      case MARK -> marks.add(log.value(0) < 0 ? log.text() : "");
      case ENTER -> {
        if (log.getCallIndex() >= callNames.size()) {
          throw log.reportDamage("call index " + log.getCallIndex() + " is not in the manifest");
        }
        String name = callNames.get(log.getCallIndex());
        isFinalized |= name.equals("MPI_Finalize") || name.equals("MPI_Session_finalize");
      }
      default -> {}
    }
  }
}
