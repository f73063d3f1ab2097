package org.weft.flowgraph;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;
import org.weft.flowgraph.internal.Decoder;
import org.weft.flowgraph.internal.TimeShares;
import org.weft.model.Kind;
import org.weft.model.Location;
import org.weft.model.Search;
import org.weft.model.Signature;

/** The events of one location: a walk over its graph, in blocks that decode alone. */
public final class Walk {
  private final Store store;
  private final Directory.Entry entry;
  private final Location location;
  private final Clock clock;
  private final int[] firstBlocks;
  private final long[] startTicks;

  Walk(Store store, int index) {
    this.store = store;
    entry = store.directory.entries().get(index);
    location = store.definitions().locations().get(index);
    clock = new Clock(new LongArrayList(entry.clock()));
    firstBlocks = new int[segments() + 1];
    startTicks = new long[segments() + 1];
    startTicks[0] = store.directory.baseTicks() + entry.firstTicks();
    for (int i = 0; i < segments(); i++) {
      Directory.Part part = entry.parts().get(i);
      firstBlocks[i + 1] = firstBlocks[i] + Segment.blocks(part.events(), store.timed());
      startTicks[i + 1] = startTicks[i] + part.spanTicks();
    }
  }

  public Location location() {
    return location;
  }

  public Clock clock() {
    return clock;
  }

  /** The graph, which other locations may share. */
  public FlowGraph graph() {
    return store.graph(entry.shape());
  }

  /** A node's signature, with this location's communicator and peer filled in. */
  public Signature signature(int node) {
    Signature shared = graph().signature(node);
    return store.file.decode(
        store.keptOffset(),
        () ->
            shared.between(
                shared.communicator() == Signature.NONE
                    ? Signature.NONE
                    : entry.communicators().getInt(shared.communicator()),
                shared.peer() == Signature.NONE
                    ? Signature.NONE
                    : entry.peers().getInt(shared.peer()) + location.rank()));
  }

  public long events() {
    return entry.parts().stream().mapToLong(Directory.Part::events).sum();
  }

  public long events(Kind kind) {
    return kind.ordinal() < entry.counts().size() ? entry.counts().get(kind.ordinal()) : 0;
  }

  /** Blocks are grouped in segments of up to a million events. */
  public int segments() {
    return entry.parts().size();
  }

  /** A segment's first block; {@code segments()} gives the count of blocks. */
  public int firstBlock(int segment) {
    return firstBlocks[segment];
  }

  public int blocks() {
    return firstBlocks[segments()];
  }

  /** The recorded time at which a segment starts; {@code segments()} gives the last event's. */
  public long segmentTicks(int segment) {
    return startTicks[segment];
  }

  /** The first block that ends at a time for which the test holds, or {@code blocks()}. */
  public int firstBlockEnding(LongPredicate lateEnough) {
    int segment = firstEnding(startTicks, lateEnough);
    return segment == segments()
        ? blocks()
        : firstBlocks[segment] + firstEnding(store.head(this, segment).ticks(), lateEnough);
  }

  /** Decodes one block, with the times as recorded. */
  public void decode(int block, Events into) {
    int found = Arrays.binarySearch(firstBlocks, block);
    int segment = found >= 0 ? found : -found - 2;
    int index = block - firstBlocks[segment];
    Store.Head head = into.head;
    if (head == null || head.walk() != this || head.part() != segment) {
      head = store.head(this, segment);
    }
    into.head = head;
    Optional<Segment.Models> fitted = head.segment().models;
    Directory.Part part = entry.parts().get(segment);
    Segment.Block about = head.segment().blocks.get(index);
    long offset = head.offsets()[index];
    int length = about.walkBytes() + about.timeBytes();
    byte[] bytes = into.coded = store.file.read(offset, length, into.coded);
    if (StoreFile.checksum(bytes, 0, length) != about.checksum()) {
      throw store.file.damaged(offset);
    }
    int full = Segment.blockEvents(store.timed());
    into.count = Math.min(full, part.events() - index * full);
    into.startNode = about.startNode();
    into.startTicks = head.ticks()[index];
    into.reserve(into.count);
    store.file.decode(
        offset,
        () -> {
          fitted.ifPresentOrElse(
              models -> {
                models.walk().read(new Decoder(bytes, 0, about.walkBytes()), into);
                if (store.timed()) {
                  models
                      .times()
                      .code(new Decoder(bytes, about.walkBytes(), length), into, 0, into.count);
                } else {
                  TimeShares.spread(into, models.usedEdges(), part.shares(), part.spanTicks());
                }
              },
              () -> into.plain.read(bytes, length, into));
          return into;
        });
  }

  List<Long> clockOffsets() {
    return entry.clock();
  }

  int headBytes(int segment) {
    return store.directory.pieces().get(entry.parts().get(segment).piece()).headBytes();
  }

  Store.Head readHead(int index) {
    Directory.Part part = entry.parts().get(index);
    long offset = store.file.decode(store.keptOffset(), () -> store.pieceOffset(part.piece()));
    Segment segment =
        store.file.decode(
            offset,
            () ->
                Segment.read(
                    store.file.unseal(offset, headBytes(index)),
                    graph(),
                    part.events(),
                    store.directory.mode()));
    long[] offsets = new long[segment.blocks.size() + 1];
    long[] ticks = new long[offsets.length];
    offsets[0] = offset + headBytes(index);
    ticks[0] = startTicks[index];
    for (int i = 1; i < offsets.length; i++) {
      Segment.Block block = segment.blocks.get(i - 1);
      offsets[i] = offsets[i - 1] + block.walkBytes() + block.timeBytes();
      ticks[i] = ticks[i - 1] + block.spanTicks();
    }
    ticks[ticks.length - 1] = startTicks[index + 1];
    return new Store.Head(this, index, segment, offsets, ticks);
  }

  private static int firstEnding(long[] bounds, LongPredicate lateEnough) {
    return Search.first(0, bounds.length - 1, i -> lateEnough.test(bounds[i + 1]));
  }
}
