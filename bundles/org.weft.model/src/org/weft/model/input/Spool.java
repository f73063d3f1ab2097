package org.weft.model.input;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntCollection;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongArrays;
import it.unimi.dsi.fastutil.longs.LongList;
import it.unimi.dsi.fastutil.objects.ObjectHeapPriorityQueue;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.weft.model.AtomicFile;
import org.weft.model.Progress;
import org.weft.model.Signature;
import org.weft.model.Units;
import org.weft.model.WeftException;

/**
 * Sorts records by stream and time on disk. Writers put down sorted runs, and a reader merges those
 * of its streams, so the heap holds neither. Equal times are ordered by a number called the tie.
 */
public final class Spool {
  private static final int RUN_LONGS = 1 << 19;
  private static final int TICKS = 0;
  private static final int TIE = 1;
  private static final int HEAD = 2;
  private static final int VALUES = 3;

  /** The times that a record may have; the rest is room for arithmetic. */
  private static final long LATEST_TICKS = 1L << 62;

  private final Path file;
  private final FileChannel channel;
  private final Queue<Writer> writers = new ConcurrentLinkedQueue<>();

  /** For each stream, where each of its runs starts and ends, in longs. */
  private final Int2ObjectMap<LongList> runs = new Int2ObjectOpenHashMap<>();

  private long length;
  private MemorySegment data = MemorySegment.NULL;

  public Spool(Path workFolder) throws IOException {
    file = workFolder.resolve("spool");
    channel = AtomicFile.scratch(file);
  }

  /** Throws {@link Malformed} if a record cannot have the time {@code ticks}. */
  public static void check(long ticks) {
    if (ticks <= -LATEST_TICKS || ticks >= LATEST_TICKS) {
      throw new Malformed("the time is out of range");
    }
  }

  /** Makes a writer for one thread. */
  public Writer writer() {
    Writer writer = new Writer();
    writers.add(writer);
    return writer;
  }

  /** Ends the writing. */
  void finish() throws IOException {
    writers.forEach(Writer::flush);
    writers.forEach(Writer::await);
    writers.clear();
    try (FileChannel whole = channel) {
      data = whole.map(FileChannel.MapMode.READ_ONLY, 0, 8 * length, Arena.ofAuto());
    }
  }

  long longs() {
    return length;
  }

  /** Visits the records of some streams in order. */
  void read(IntCollection streams, SpooledSource.Decoder visitor, Progress progress) {
    List<Entry> waiting = new ArrayList<>();
    for (int stream : streams) {
      LongList bounds = runs.getOrDefault(stream, LongList.of());
      for (int i = 0; i < bounds.size(); i += 2) {
        waiting.add(new Entry(data, bounds.getLong(i), bounds.getLong(i + 1)));
      }
    }
    waiting.sort((a, b) -> Entry.compare(b, a));
    // Most runs follow each other, so only the few that overlap are in the heap at a time.
    ObjectHeapPriorityQueue<Entry> heads = new ObjectHeapPriorityQueue<>(Entry::compare);
    while (!heads.isEmpty() || !waiting.isEmpty()) {
      if (!waiting.isEmpty()
          && (heads.isEmpty() || waiting.getLast().ticks <= heads.first().ticks)) {
        progress.advance(waiting.getLast().end - waiting.getLast().at);
        heads.enqueue(waiting.removeLast());
      } else {
        visit(heads, visitor);
      }
    }
  }

  private static void visit(ObjectHeapPriorityQueue<Entry> heads, SpooledSource.Decoder visitor) {
    visitor.accept(heads.first());
    if (heads.first().advance()) {
      heads.changed();
    } else {
      heads.dequeue();
    }
  }

  private synchronized long reserve(Int2ObjectMap<Run> streams) {
    long start = length;
    streams.forEach((stream, run) -> {
      LongList bounds = runs.computeIfAbsent(stream, _ -> new LongArrayList(2));
      bounds.add(length);
      length += run.size;
      bounds.add(length);
    });
    return start;
  }

  /** The record that a reader is at. */
  public static final class Entry {
    private final MemorySegment data;
    private final long end;
    private long at;
    private long ticks;
    private long head;

    private Entry(MemorySegment data, long at, long end) {
      this.data = data;
      this.at = at - VALUES;
      this.end = end;
      advance();
    }

    public long ticks() {
      return ticks;
    }

    public int type() {
      return (int) (head >> 32);
    }

    public int count() {
      return (int) head;
    }

    public long value(int index) {
      return get(VALUES + index);
    }

    /** Copies the values from an index on. */
    public void values(int from, long[] into) {
      for (int i = from; i < count(); i++) {
        into[i - from] = value(i);
      }
    }

    private static int compare(Entry a, Entry b) {
      return a.ticks != b.ticks
          ? Long.compare(a.ticks, b.ticks)
          : a.get(TIE) != b.get(TIE)
              ? Long.compare(a.get(TIE), b.get(TIE))
              : Long.compare(a.at, b.at);
    }

    private boolean advance() {
      at += VALUES + count();
      if (at < end) {
        ticks = get(TICKS);
        head = get(HEAD);
      }
      return at < end;
    }

    private long get(int index) {
      return data.getAtIndex(ValueLayout.JAVA_LONG, at + index);
    }
  }

  /** One stream's records since the last flush. */
  private static final class Run {
    private long[] longs = LongArrays.EMPTY_ARRAY;
    private int size;
    private int last;
    private boolean sorted = true;

    boolean reset() {
      boolean used = 4 * size > longs.length;
      size = last = 0;
      sorted = true;
      return used;
    }

    void add(long ticks, long tie, int type, long[] values, int count) {
      if (size + VALUES + count > longs.length) {
        longs = Arrays.copyOf(longs, 2 * (size + VALUES + count));
      }
      longs[size + TICKS] = ticks;
      longs[size + TIE] = tie;
      longs[size + HEAD] = (long) type << 32 | count;
      for (int i = 0; i < count; i++) {
        longs[size + VALUES + i] = values[i];
      }
      sorted = sorted && compare(last, size) <= 0;
      last = size;
      size += VALUES + count;
    }

    void putSorted(LongBuffer out) {
      if (sorted) {
        out.put(longs, 0, size);
        return;
      }
      IntArrayList records = new IntArrayList();
      for (int at = 0; at < size; at += VALUES + (int) longs[at + HEAD]) {
        records.add(at);
      }
      IntArrays.mergeSort(records.elements(), 0, records.size(), this::compare);
      records.forEach(at -> out.put(longs, at, VALUES + (int) longs[at + HEAD]));
    }

    private int compare(int a, int b) {
      return longs[a] != longs[b]
          ? Long.compare(longs[a], longs[b])
          : Long.compare(longs[a + TIE], longs[b + TIE]);
    }
  }

  /**
   * Takes records in any order. Another thread sorts and writes each batch while the next one
   * fills.
   */
  public final class Writer {
    private Int2ObjectMap<Run> streams = new Int2ObjectOpenHashMap<>();
    private Int2ObjectMap<Run> written = new Int2ObjectOpenHashMap<>();
    private CompletableFuture<?> writing = CompletableFuture.completedFuture(this);
    private ByteBuffer sorted = ByteBuffer.allocateDirect(0);

    private int size;

    private Writer() {}

    public void add(int stream, long ticks, long tie, int type, long... values) {
      add(stream, ticks, tie, type, values, values.length);
    }

    public void add(int stream, long ticks, long tie, int type, long[] values, int count) {
      check(ticks);
      if (count > Signature.MAX_VALUES) {
        throw new Malformed(
            "the record has more than " + Units.count(Signature.MAX_VALUES, "value"));
      }
      if (size + VALUES + count > RUN_LONGS) {
        flush();
      }
      Run run = streams.get(stream);
      if (run == null) {
        run = new Run();
        streams.put(stream, run);
      }
      run.add(ticks, tie, type, values, count);
      size += VALUES + count;
    }

    private void flush() {
      await();
      Int2ObjectMap<Run> batch = streams;
      batch.values().removeIf(run -> run.size == 0);
      int bytes = 8 * size;
      writing = CompletableFuture.runAsync(() -> write(batch, bytes));
      // A buffer is used again if its stream has mostly filled it, which bounds their sum.
      written.values().removeIf(run -> !run.reset());
      streams = written;
      written = batch;
      size = 0;
    }

    private void await() {
      try {
        writing.join();
      } catch (CompletionException failure) {
        throw failure.getCause() instanceof WeftException known ? known : failure;
      }
    }

    private void write(Int2ObjectMap<Run> batch, int bytes) {
      sorted =
          sorted.capacity() < bytes
              ? ByteBuffer.allocateDirect(Math.min(2 * bytes, 8 * RUN_LONGS))
                  .order(ByteOrder.nativeOrder())
              : sorted.clear();
      LongBuffer out = sorted.asLongBuffer();
      batch.forEach((_, run) -> run.putSorted(out));
      long offset = 8 * reserve(batch);
      try {
        for (sorted.limit(bytes); sorted.hasRemaining(); ) {
          channel.write(sorted, offset + sorted.position());
        }
      } catch (IOException failure) {
        throw new WeftException(file, failure);
      }
    }
  }
}
