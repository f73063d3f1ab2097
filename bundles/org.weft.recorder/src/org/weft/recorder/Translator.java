package org.weft.recorder;

import com.google.common.base.Splitter;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.weft.model.Category;
import org.weft.model.Kind;
import org.weft.model.Signature;
import org.weft.model.input.Names;
import org.weft.model.input.PlainEvents;
import org.weft.model.input.Spool;
import org.weft.model.input.Symbols;

/**
 * Turns one rank's logs into events. Its threads are merged by time, since they share their
 * handles.
 */
final class Translator {
  private static final int NONE = Signature.NONE;

  /** What all ranks share. */
  record Shared(
      List<String> callNames,
      Symbols symbols,
      Names names,
      Communicators communicators,
      Spool.Writer spool) {}

  /**
   * A region that is open around the calls. A function is the same invocation while the address
   * that called it is.
   */
  private record Open(int region, long caller) {}

  /** What is open during a call that is made from some context, and that call's own region. */
  private record Site(List<Open> functions, int region) {}

  private static final class Strand {
    private final Long2ObjectMap<Site> sites = new Long2ObjectOpenHashMap<>();
    private final List<Open> open = new ArrayList<>();
    private int marks;
    private int call;
    private int region = NONE;
    private long enterTicks;
    private long enterOrder;
    private long lastTicks;
  }

  private final Shared run;
  private final RankLogs rank;
  private final int firstStream;
  private final Communicators.HandleTable communicators;
  private final Requests requests;
  private final List<Strand> strands;
  private final Long2IntMap files = new Long2IntOpenHashMap();
  private final LongSet viewed = new LongOpenHashSet();
  private long order;
  private long accesses;

  Translator(Shared run, RankLogs rank, int firstStream) {
    this.run = run;
    this.rank = rank;
    this.firstStream = firstStream;
    communicators = run.communicators.new HandleTable(rank.identity);
    requests =
        new Requests(
            rank,
            run.communicators,
            communicators,
            (at, kind, fields) -> add(at, at.ticks(), kind, fields));
    strands = Stream.generate(Strand::new).limit(rank.logs.size()).toList();
    files.defaultReturnValue(NONE);
  }

  void run() {
    Queue<Log> logs = new PriorityQueue<>(Comparator.comparingLong(Log::ticks));
    rank.logs.stream().filter(Log::advance).forEach(logs::add);
    while (!logs.isEmpty()) {
      Log log = logs.remove();
      take(log, strands.get(log.thread));
      if (log.advance()) {
        logs.add(log);
      } else {
        // A call that never returned lasts until its thread's last sign of life.
        run.spool.add(
            firstStream + log.thread,
            strands.get(log.thread).lastTicks,
            ++order,
            PlainEvents.POP_ALL);
      }
    }
  }

  boolean hasUnknownSenders() {
    return requests.hasUnknownSenders();
  }

  /** Returns the time of a thread's last event, or 0 if it has none. */
  long getLastTicks(int thread) {
    return strands.get(thread).lastTicks;
  }

  private void take(Log log, Strand strand) {
    switch (log.type()) {
      case ENTER -> enter(log, strand);
      case LEAVE -> {
        requests.endCall(log);
        add(log, log.ticks(), Kind.LEAVE, strand.region);
      }
      case COLLECTIVE -> {
        requests.endCall(log);
        atEnter(log, strand, Kind.COLLECTIVE_BEGIN, NONE, NONE, NONE);
        requests.readEntry(log);
      }
      case GROUP, REMOTE_GROUP, FORGET -> communicators.readEntry(log);
      case HASH -> add(log, log.ticks(), Kind.PAYLOAD, NONE, NONE, NONE, log.value(0));
      case FLUSH -> add(log, log.ticks(), Kind.FLUSH, NONE, NONE, NONE, log.value(0));
      case OPENED -> {
        files.put(log.value(0), run.names.file(log.text()));
        viewed.remove(log.value(0));
      }
      case VIEW -> viewed.add(log.value(0));
      case ACCESS -> {
        int file = files.get(log.value(0));
        atEnter(
            log,
            strand,
            direction(run.callNames.get(strand.call)),
            file,
            NONE,
            NONE,
            log.value(2),
            ++accesses,
            viewed.contains(log.value(0)) ? -1 : log.value(1));
        add(log, log.ticks(), Kind.IO_END, file, NONE, NONE, log.value(2), accesses);
      }
      case POSIX -> posix(log);
      case MARK -> mark(log, strand);
      case FRAME, CLOCK, PROCESS -> {}
      default -> requests.readEntry(log);
    }
  }

  /** The time between two calls goes to the functions that both are in. */
  private void enter(Log log, Strand strand) {
    strand.call = log.getCallIndex();
    Site site =
        strand.sites.computeIfAbsent(
            log.value(0),
            _ ->
                site(
                    rank.contexts.get(log.thread).getOrDefault(log.value(0) >>> 16, List.of()),
                    strand.call));
    int shared = 0;
    while (shared < site.functions.size()
        && strand.marks + shared < strand.open.size()
        && site.functions.get(shared).equals(strand.open.get(strand.marks + shared))) {
      shared++;
    }
    close(log, strand, strand.marks + shared, strand.lastTicks);
    for (Open function : site.functions.subList(shared, site.functions.size())) {
      strand.open.add(function);
      add(log, log.ticks(), Kind.ENTER, function.region);
    }
    strand.region = site.region;
    add(log, log.ticks(), Kind.ENTER, site.region);
    strand.enterTicks = strand.lastTicks;
    strand.enterOrder = ++order;
  }

  private Site site(List<Symbols.Frame> frames, int call) {
    return new Site(
        IntStream.range(0, frames.size())
            .mapToObj(i ->
                new Open(
                    run.names.region(run.symbols.function(frames.get(i))),
                    i == 0 ? 0 : frames.get(i - 1).address()))
            .toList(),
        run.names.region(
            run.symbols.call(run.callNames.get(call), frames.reversed().stream().findFirst())));
  }

  /**
   * The user's regions lie outside all functions, since they may begin in one and end in another.
   */
  private void mark(Log log, Strand strand) {
    if (rank.marks.contains(log.text())) {
      Open mark = new Open(run.names.region(log.text().strip(), Category.APPLICATION), -1);
      close(log, strand, strand.marks, strand.lastTicks);
      if (log.value(0) > 0) {
        strand.open.add(mark);
        add(log, log.ticks(), Kind.ENTER, mark.region);
      } else if (strand.open.contains(mark)) {
        close(log, strand, strand.open.lastIndexOf(mark), log.ticks());
      }
      strand.marks = strand.open.size();
    }
  }

  private void posix(Log log) {
    List<String> parts = Splitter.on(' ').limit(2).splitToList(log.text());
    int region = run.names.region(parts.getFirst().replace("64", ""), Category.IO);
    int file = run.names.file(parts.getLast());
    add(log, log.ticks(), Kind.ENTER, region);
    add(
        log,
        log.ticks(),
        direction(parts.getFirst()),
        file,
        NONE,
        NONE,
        log.value(2),
        ++accesses,
        log.value(1));
    add(log, log.value(0), Kind.IO_END, file, NONE, NONE, log.value(2), accesses);
    add(log, log.value(0), Kind.LEAVE, region);
  }

  private static Kind direction(String function) {
    return function.contains("read") ? Kind.READ : Kind.WRITE;
  }

  private void close(Log log, Strand strand, int kept, long ticks) {
    while (strand.open.size() > kept) {
      add(log, ticks, Kind.LEAVE, strand.open.removeLast().region);
    }
  }

  /** Adds an event that is known only at the call's end, right after the call's start. */
  private void atEnter(Log log, Strand strand, Kind kind, long... fields) {
    run.spool.add(
        firstStream + log.thread, strand.enterTicks, strand.enterOrder, kind.ordinal(), fields);
  }

  private void add(Log log, long ticks, Kind kind, long... fields) {
    Strand strand = strands.get(log.thread);
    strand.lastTicks = Math.max(strand.lastTicks, ticks);
    run.spool.add(firstStream + log.thread, strand.lastTicks, ++order, kind.ordinal(), fields);
  }
}
