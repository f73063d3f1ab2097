package org.weft.flowgraph;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import org.weft.model.Signature;
import org.weft.model.Units;
import org.weft.model.WeftException;

/** A stack of open regions. Paths that grow from one root are equal only if they are identical. */
public final class CallPath {
  /** The deepest stack that a trace may have. */
  public static final int MAX_DEPTH = 16_000;

  private final CallPath parent;
  private final int region;
  private final int depth;
  private final Int2ObjectMap<CallPath> children = new Int2ObjectOpenHashMap<>(2);

  /** Makes a root: the empty stack. */
  public CallPath() {
    parent = this;
    region = Signature.NONE;
    depth = 0;
  }

  private CallPath(CallPath parent, int region) {
    this.parent = parent;
    this.region = region;
    this.depth = parent.depth + 1;
  }

  /** The caller's path; a root is its own parent. */
  public CallPath parent() {
    return parent;
  }

  /** The innermost region. */
  public int region() {
    return region;
  }

  public int depth() {
    return depth;
  }

  /** The regions from the outermost to the innermost. */
  public int[] regions() {
    int[] regions = new int[depth];
    for (CallPath path = this; path.depth > 0; path = path.parent) {
      regions[path.depth - 1] = path.region;
    }
    return regions;
  }

  /** This path cut to at most the given depth. */
  public CallPath upTo(int maxDepth) {
    CallPath path = this;
    while (path.depth > maxDepth) {
      path = path.parent;
    }
    return path;
  }

  /** The longest path that both begin with. */
  public CallPath common(CallPath other) {
    CallPath mine = upTo(other.depth);
    for (CallPath theirs = other.upTo(depth); mine != theirs; theirs = theirs.parent) {
      mine = mine.parent;
    }
    return mine;
  }

  public CallPath enter(int callee) {
    if (depth == MAX_DEPTH) {
      throw new WeftException("calls nest deeper than the limit of " + Units.count(MAX_DEPTH));
    }
    synchronized (children) {
      return children.computeIfAbsent(callee, _ -> new CallPath(this, callee));
    }
  }

  /** Takes the innermost call of a region off the stack, wherever it is; none changes nothing. */
  public CallPath leave(int left) {
    IntArrayList inside = new IntArrayList();
    CallPath path = this;
    for (; path.depth > 0 && path.region != left; path = path.parent) {
      inside.push(path.region);
    }
    if (path.depth == 0) {
      return this;
    }
    for (path = path.parent; !inside.isEmpty(); ) {
      path = path.enter(inside.popInt());
    }
    return path;
  }
}
