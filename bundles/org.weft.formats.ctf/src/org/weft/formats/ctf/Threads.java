package org.weft.formats.ctf;

import com.google.common.primitives.Longs;
import it.unimi.dsi.fastutil.ints.IntList;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.weft.model.Interner;
import org.weft.model.Location;
import org.weft.model.input.Inputs;
import org.weft.model.input.SpooledSource;

/** Makes processes into ranks and their threads into locations. */
final class Threads {
  private static final long UNKNOWN = -1;
  private static final Comparator<Key> ORDER =
      Comparator.comparing((Key key) -> key.process.host)
          .thenComparingLong(key -> key.process.id)
          .thenComparing(key -> key.process.trace)
          .thenComparing(key -> key.id != key.process.id)
          .thenComparingLong(Key::id)
          .thenComparing(Key::file);

  /** A process; its trace stands in for a missing id, and is empty otherwise. */
  record Process(String host, long id, String trace) {}

  /** A thread; its stream file may stand in for a missing id, and is empty otherwise. */
  record Key(Process process, long id, String file) {
    static Key of(Schema schema, Path file, Fields context) {
      Long owner = Longs.tryParse(schema.environment("vpid"));
      long pid = context.number("vpid", owner == null ? UNKNOWN : owner);
      long tid = context.number("vtid", UNKNOWN);
      // LTTng-UST has a file for each CPU, and a thread moves between them.
      boolean byFile = tid == UNKNOWN && !schema.environment("domain").equals("ust");
      return new Key(
          new Process(
              schema.environment("hostname"),
              pid,
              pid == UNKNOWN ? schema.folder().toString() : ""),
          tid,
          byFile ? Inputs.name(file) : "");
    }

    /** Returns the contexts that the thread's events lack. */
    List<String> getMissingContexts() {
      if (!file.isEmpty() || id != UNKNOWN && process.id != UNKNOWN) {
        return List.of();
      }
      if (id != UNKNOWN) {
        return List.of("vpid");
      }
      return process.id == UNKNOWN ? List.of("vpid", "vtid") : List.of("vtid");
    }

    String name() {
      if (id != UNKNOWN) {
        return "thread " + id;
      }
      return file.isEmpty() ? "all threads" : file;
    }
  }

  private final Interner<Key> streams = new Interner<>();

  /** The spool's stream for a thread. */
  synchronized int stream(Key thread) {
    Inputs.checkLocations(streams.size());
    return streams.id(thread);
  }

  synchronized Process process(SpooledSource.Strand strand) {
    return streams.get(strand.streams().getInt(0)).process;
  }

  synchronized List<SpooledSource.Strand> strands() {
    Interner<Process> ranks = new Interner<>();
    List<SpooledSource.Strand> strands = new ArrayList<>();
    int thread = 0;
    for (Key key : streams.values().stream().sorted(ORDER).toList()) {
      int known = ranks.size();
      int rank = ranks.id(key.process);
      thread = rank == known ? 0 : thread + 1;
      strands.add(
          new SpooledSource.Strand(
              new Location(strands.size(), key.name(), rank, thread, key.process.host),
              IntList.of(streams.id(key))));
    }
    return strands;
  }
}
