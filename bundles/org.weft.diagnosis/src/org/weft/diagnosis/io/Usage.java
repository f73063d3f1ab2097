package org.weft.diagnosis.io;

import com.google.common.base.Ascii;
import it.unimi.dsi.fastutil.ints.Int2LongMap;
import it.unimi.dsi.fastutil.ints.Int2LongOpenHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.weft.analysis.Finding;
import org.weft.analysis.Placed;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.model.Units;

/** How one call path uses one file. The thresholds are those of Drishti. */
final class Usage implements Placed {
  private static final long SMALL_BYTES = 1 << 20;
  private static final long MANY = 1000;
  private static final long BLOCK_BYTES = 4096;
  private static final double NOTABLE = 0.1;
  private static final double STRAGGLING = 0.15;

  /** The calls of one layer. */
  static final class Layer {
    long calls;
    long bytes;
    long readBytes;
    private long small;
    private long strided;
    private long misaligned;
    private final Int2LongMap ends = new Int2LongOpenHashMap();

    private void add(Accesses all, int access) {
      calls++;
      bytes += all.bytes(access);
      readBytes += all.writes(access) ? 0 : all.bytes(access);
      small += all.bytes(access) < SMALL_BYTES ? 1 : 0;
      if (all.offset(access) >= 0) {
        strided +=
            all.offset(access) > ends.getOrDefault(all.location(access), Long.MAX_VALUE) ? 1 : 0;
        misaligned += all.offset(access) % BLOCK_BYTES != 0 ? 1 : 0;
        ends.put(all.location(access), all.offset(access) + all.bytes(access));
      }
    }
  }

  final Layer mpi = new Layer();
  final Layer system = new Layer();
  final int first;
  final boolean collective;
  long ticks;
  private final Accesses all;
  private final Int2LongOpenHashMap bytesByRank = new Int2LongOpenHashMap();
  private int longest;

  Usage(Accesses all, int first, boolean collective) {
    this.all = all;
    this.first = longest = first;
    this.collective = collective;
  }

  /** Takes an access that lies in no other. */
  void add(int access) {
    (all.isMpi(access) ? mpi : system).add(all, access);
    all.children(access).forEach(child -> system.add(all, child));
    bytesByRank.addTo(all.rank(access), all.bytes(access));
    ticks += all.endTicks(access) - all.startTicks(access);
    longest =
        all.endTicks(access) - all.startTicks(access)
                > all.endTicks(longest) - all.startTicks(longest)
            ? access
            : longest;
  }

  @Override
  public Scope place() {
    return all.scope(longest);
  }

  /** What is wrong with it, a word each. */
  List<String> traits(int ranks) {
    Layer lowest = system.calls > 0 ? system : mpi;
    boolean many = lowest.calls >= MANY;
    long most = bytesByRank.values().longStream().max().orElse(0);
    long sum = bytesByRank.values().longStream().sum();
    Map<String, Boolean> traits = new LinkedHashMap<>();
    traits.put("small", lowest.small >= MANY && lowest.small >= NOTABLE * lowest.calls);
    traits.put("strided", many && lowest.strided >= 2 * NOTABLE * lowest.calls);
    traits.put("misaligned", many && lowest.misaligned >= NOTABLE * lowest.calls);
    traits.put(
        "lopsided",
        !collective
            && ranks > 1
            && most >= SMALL_BYTES
            && most - (double) sum / ranks > STRAGGLING * sum);
    traits.put("read-modify-write", mpi.calls > 0 && all.writes(first) && system.readBytes > 0);
    return traits.entrySet().stream().filter(Map.Entry::getValue).map(Map.Entry::getKey).toList();
  }

  Optional<Finding> finding(Trace trace, int ranks) {
    List<String> traits = traits(ranks);
    if (traits.isEmpty()) {
      return Optional.empty();
    }
    String words =
        String.join(", ", traits) + (mpi.calls > 0 && !collective ? ", independent" : "");
    Layer asked = mpi.calls > 0 ? mpi : system;
    return Optional.of(
        new Finding(
            "io_access_pattern",
            Ascii.toUpperCase(words.substring(0, 1))
                + words.substring(1)
                + (all.writes(first) ? " writes to " : " reads of ")
                + all.name(all.file(first)),
            trace.seconds(ticks),
            place(),
            trace.names(all.path(first)),
            Units.count(asked.calls, "call")
                + " of "
                + trace.name(all.path(first))
                + " ask for "
                + Units.bytes(asked.bytes / asked.calls)
                + " each."
                + (asked == system || system.calls == 0
                    ? ""
                    : " They become "
                        + Units.count(system.calls, "system call")
                        + " of "
                        + Units.bytes(system.bytes / system.calls)
                        + " each"
                        + (traits.contains("read-modify-write")
                            ? ", which read " + Units.bytes(system.readBytes) + " to fill the gaps."
                            : ".")),
            traits.equals(List.of("lopsided"))
                ? "Let all ranks share the work, with a collective call."
                : collective
                    ? "Give the aggregators whole blocks: set the hints cb_buffer_size and striping_unit, and leave no gaps in the file."
                    : "Describe each rank's part with a file view, and move it in one collective call, such as MPI_File_"
                        + (all.writes(first) ? "write_all." : "read_all.")));
  }
}
