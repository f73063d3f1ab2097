package org.weft.tests.benchmark;

import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.weft.model.Collective;
import org.weft.model.Definitions;
import org.weft.model.EventSink;
import org.weft.model.Exporter;
import org.weft.model.Extensions;
import org.weft.model.Kind;
import org.weft.model.Location;
import org.weft.model.Progress;
import org.weft.model.Signature;
import org.weft.model.TraceSource;
import org.weft.model.input.Names;

/**
 * A run of any size that is made up as it is read. Its times are noisy, and no message arrives
 * before it is sent.
 */
public record Generated(Style style, int ranks, int iterations, long period)
    implements TraceSource {
  /** Who talks to whom. */
  public enum Style {
    /** To both sides round a ring, and to the ranks a row away. */
    HALO,
    /** To other peers, with other sizes, each time. */
    IRREGULAR,
    /** In ever other functions, by other offsets. */
    DENSE
  }

  private static final long MS = 1_000_000;
  static final int MESSAGES = 4;
  static final int EVENTS_PER_ITERATION = 8 + 9 * MESSAGES;
  static final List<String> REGIONS =
      Stream.concat(
              Stream.of("main", "solve", "MPI_Send", "MPI_Recv", "MPI_Allreduce", "pack"),
              IntStream.range(0, 64).mapToObj(i -> "exchange" + i))
          .toList();
  static final int SOLVE = 1;
  static final int SEND = 2;
  static final int RECEIVE = 3;
  static final int ALLREDUCE = 4;
  private static final int PACK = 5;
  private static final int EXCHANGE = 6;
  private static final long STALL = 20 * MS;

  /** With iterations of 1 ms. */
  public Generated(Style style, int ranks, int iterations) {
    this(style, ranks, iterations, MS);
  }

  /** The same events, with more computation between them. */
  public Generated lasting(double seconds) {
    return new Generated(style, ranks, iterations, (long) (seconds * 1000 * MS / iterations));
  }

  public static Generated of(Style style, int ranks, double events) {
    return new Generated(style, ranks, (int) Math.ceil(events / ranks / EVENTS_PER_ITERATION));
  }

  /** Writes the run as OTF2, into a new folder. */
  public Path archive(Path folder) throws IOException {
    Extensions.of(Exporter.POINT, Exporter.class).stream()
        .filter(format -> format.id().equals("otf2"))
        .findFirst()
        .orElseThrow()
        .create()
        .write(this, folder, Progress.NONE);
    return folder;
  }

  /** The rank that stalls once, for 20 ms. */
  public int stalledRank() {
    return ranks * 2917 / 4096;
  }

  public int stalledIteration() {
    return iterations * 2 / 3;
  }

  @Override
  public Definitions definitions() {
    Names names = new Names();
    REGIONS.forEach(names::region);
    return names.definitions(
        "Generated",
        "",
        1_000_000_000,
        0,
        IntStream.range(0, ranks)
            .mapToObj(rank -> new Location(rank, "Master thread", rank, 0, "node" + rank / 64))
            .toList());
  }

  @Override
  public void read(int rank, EventSink sink, Progress progress) {
    int[] enter =
        IntStream.range(0, REGIONS.size())
            .map(region -> sink.declare(Signature.of(Kind.ENTER, region)))
            .toArray();
    int[] leave =
        IntStream.range(0, REGIONS.size())
            .map(region -> sink.declare(Signature.of(Kind.LEAVE, region)))
            .toArray();
    int begin = sink.declare(Signature.of(Kind.COLLECTIVE_BEGIN, Signature.NONE));
    int end =
        sink.declare(
            Signature.of(Kind.COLLECTIVE_END, Collective.ALLREDUCE.ordinal())
                .between(Names.WORLD, Signature.NONE));
    Int2IntMap messages = new Int2IntOpenHashMap();
    IntUnaryOperator message =
        key ->
            sink.declare(
                Signature.of(key < 0 ? Kind.RECEIVE : Kind.SEND, Signature.NONE)
                    .between(Names.WORLD, key < 0 ? ~key : key));
    long[] values = new long[2];
    sink.event(0, enter[0], values);
    for (int iteration = 0; iteration < iterations; iteration++) {
      int function = EXCHANGE + (style == Style.DENSE ? iteration % 64 : 0);
      sink.event(start(iteration) + noise(rank, iteration, 0, 2000), enter[SOLVE], values);
      sink.event(sent(rank, iteration, 0) - 3000, leave[SOLVE], values);
      sink.event(
          sent(rank, iteration, 0) - 2000 + noise(rank, iteration, 1, 99), enter[function], values);
      long now = 0;
      for (int step = 0; step < 2 * MESSAGES; step++) {
        int index = step % MESSAGES;
        boolean sends = step < MESSAGES;
        int peer = peer(rank, iteration, index, sends);
        values[0] = index;
        values[1] = bytes(sends ? rank : peer, iteration, index);
        now =
            sends
                ? sent(rank, iteration, index)
                : now + 100 + noise(rank, iteration, 20 + step, 60);
        if (sends) {
          sink.event(now - 700 + noise(rank, iteration, 30 + step, 90), enter[PACK], values);
          sink.event(now - 200 + noise(rank, iteration, 40 + step, 90), leave[PACK], values);
        }
        sink.event(now, enter[sends ? SEND : RECEIVE], values);
        now =
            Math.max(now, sends ? 0 : sent(peer, iteration, index) + 1500)
                + 80
                + noise(rank, iteration, 50 + step, 40);
        sink.event(now, messages.computeIfAbsent(sends ? peer : ~peer, message), values);
        now += 200 + noise(rank, iteration, 60 + step, 200);
        sink.event(now, leave[sends ? SEND : RECEIVE], values);
      }
      values[0] = values[1] = 8;
      sink.event(now + 100, leave[function], values);
      for (int i = 0; i < 2; i++) {
        sink.event(now + 200 + 300 * i, enter[PACK], values);
        sink.event(now + 300 + 300 * i + noise(rank, iteration, 70 + i, 99), leave[PACK], values);
      }
      sink.event(now + 900, enter[ALLREDUCE], values);
      sink.event(now + 950, begin, values);
      sink.event(start(iteration + 1) - 900 + noise(rank, iteration, 2, 500), end, values);
      sink.event(start(iteration + 1) - 300, leave[ALLREDUCE], values);
    }
    sink.event(start(iterations), leave[0], values);
  }

  long start(int iteration) {
    return period * iteration + 1000 + (iteration > stalledIteration() ? STALL : 0);
  }

  /** When a rank enters one of an iteration's sends. */
  long sent(int rank, int iteration, int index) {
    return start(iteration)
        + period
        - 120_000
        + noise(rank, iteration, 3, 60_000)
        + 2000L * index
        + noise(rank, iteration, 4 + index, 300)
        + (rank == stalledRank() && iteration == stalledIteration() ? STALL : 0);
  }

  /** Whom a rank sends to, or receives from. */
  int peer(int rank, int iteration, int index, boolean sends) {
    int row = 1 << Integer.numberOfTrailingZeros(ranks) / 2;
    int sign = index % 2 == 0 == sends ? 1 : -1;
    if (style == Style.IRREGULAR) {
      return Math.floorMod(noise(0, iteration, 10 + index, ranks) - rank, ranks);
    }
    int reach = style == Style.DENSE ? 1 + iteration % 64 % 3 : 1;
    return index < 2 && row > 1
        ? rank - rank % row + Math.floorMod(rank + sign * reach, row)
        : Math.floorMod(rank + sign * row * reach, ranks);
  }

  long bytes(int sender, int iteration, int index) {
    return style == Style.IRREGULAR ? 8 + 8 * noise(sender, iteration, 15 + index, 5000) : 8192;
  }

  static long noise(int rank, int iteration, int which, long range) {
    return Math.floorMod(
        HashCommon.murmurHash3(1 + ((long) rank << 40 ^ (long) iteration << 8 ^ which)), range);
  }
}
