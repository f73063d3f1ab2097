package org.weft.formats.otf2;

import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.BitSet;
import java.util.function.IntFunction;
import org.weft.model.EventSink;
import org.weft.model.Kind;
import org.weft.model.Signature;

/**
 * Adds enter and leave events for the parents of calling contexts. A parent stays open until an
 * entered context has other parents. The added events have an empty form, and are not exported.
 */
final class CallingContextExpander implements EventSink {
  private final EventSink sink;
  private final IntFunction<IntList> pathOfContext;
  private final Int2ObjectMap<IntList> pathOfEnter = new Int2ObjectOpenHashMap<>();
  private final IntSet leaveSignatures = new IntOpenHashSet();
  private final Int2IntMap addedEnters = new Int2IntOpenHashMap();
  private final Int2IntMap addedLeaves = new Int2IntOpenHashMap();

  /** The open regions, outermost first, and whether each was added here. */
  private final IntArrayList openRegions = new IntArrayList();

  private final BitSet added = new BitSet();
  private long lastTicks;
  private long recordCount;

  /** {@code pathOfContext} returns the regions from the root to a context with a local id. */
  CallingContextExpander(EventSink sink, IntFunction<IntList> pathOfContext) {
    this.sink = sink;
    this.pathOfContext = pathOfContext;
  }

  @Override
  public int declare(Signature signature) {
    int id = sink.declare(signature);
    int type = signature.form().getFirst();
    if (type == Layout.CONTEXT_ENTER) {
      pathOfEnter.put(id, pathOfContext.apply(signature.form().getLast()));
    } else if (type == Layout.CONTEXT_LEAVE) {
      leaveSignatures.add(id);
    }
    return id;
  }

  @Override
  public void event(long ticks, int signature, long[] values) {
    lastTicks = ticks;
    recordCount++;
    IntList path = pathOfEnter.get(signature);
    if (path != null) {
      enterParents(path, values[0]);
      added.clear(openRegions.size());
      openRegions.push(path.getInt(path.size() - 1));
    } else if (leaveSignatures.contains(signature)) {
      leaveParents(0);
      openRegions.size(Math.max(0, openRegions.size() - 1));
    }
    sink.event(ticks, signature, values);
  }

  /** Leaves the parents that are still open, and returns the count of events that were read. */
  long finish() {
    leaveParents(0);
    return recordCount;
  }

  /** The innermost {@code unwindDistance - 1} regions of {@code path} are newly entered. */
  private void enterParents(IntList path, long unwindDistance) {
    long maxShared = path.size() - Math.max(1, unwindDistance - 1);
    int shared = 0;
    while (shared < Math.min(maxShared, openRegions.size())
        && openRegions.getInt(shared) == path.getInt(shared)) {
      shared++;
    }
    leaveParents(shared);
    while (openRegions.size() < path.size() - 1) {
      added.set(openRegions.size());
      openRegions.push(path.getInt(openRegions.size()));
      emit(Kind.ENTER, addedEnters, openRegions.topInt());
    }
  }

  private void leaveParents(int minDepth) {
    while (openRegions.size() > minDepth && added.get(openRegions.size() - 1)) {
      emit(Kind.LEAVE, addedLeaves, openRegions.popInt());
    }
  }

  private void emit(Kind kind, Int2IntMap signatures, int region) {
    if (!signatures.containsKey(region)) {
      signatures.put(region, sink.declare(Signature.of(kind, region)));
    }
    sink.event(lastTicks, signatures.get(region), LongArrays.EMPTY_ARRAY);
  }
}
