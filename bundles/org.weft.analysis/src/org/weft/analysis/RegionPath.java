package org.weft.analysis;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import java.util.AbstractList;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.ListIterator;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The region names of a call path, from the outermost, independent of any trace. Paths are interned
 * and share their prefixes, so memory, hashing and comparison cost O(1) per path at any depth.
 */
public final class RegionPath extends AbstractList<String> {
  /** The path outside all regions. It is its own parent. */
  public static final RegionPath ROOT = new RegionPath();

  private static final Interner<RegionPath> INTERNER = Interners.newWeakInterner();

  private final RegionPath parent;
  private final String name;
  private final int depth;
  private final int hash;

  private RegionPath() {
    parent = this;
    name = "";
    depth = 0;
    hash = List.of().hashCode();
  }

  private RegionPath(RegionPath parent, String name) {
    this.parent = parent;
    this.name = name;
    depth = parent.depth + 1;
    hash = 31 * parent.hash + name.hashCode();
  }

  public static RegionPath of(List<String> names) {
    if (names instanceof RegionPath path) {
      return path;
    }
    RegionPath path = ROOT;
    for (String name : names) {
      path = path.append(name);
    }
    return path;
  }

  /** Returns {@code paths} and their ancestors in pre-order, with siblings sorted by name. */
  public static List<RegionPath> listInPreOrder(Collection<RegionPath> paths) {
    Map<RegionPath, TreeSet<RegionPath>> children = new HashMap<>();
    Set<RegionPath> visited = new HashSet<>(Set.of(ROOT));
    for (RegionPath start : paths) {
      for (RegionPath path = start; visited.add(path); path = path.parent) {
        children
            .computeIfAbsent(
                path.parent, _ -> new TreeSet<>(Comparator.comparing(RegionPath::getName)))
            .add(path);
      }
    }
    Stream.Builder<RegionPath> ordered = Stream.builder();
    Deque<RegionPath> stack = new ArrayDeque<>(List.of(ROOT));
    while (!stack.isEmpty()) {
      RegionPath path = stack.pop();
      ordered.add(path);
      children.getOrDefault(path, new TreeSet<>()).reversed().forEach(stack::push);
    }
    return ordered.build().toList();
  }

  public RegionPath append(String calleeName) {
    return INTERNER.intern(new RegionPath(this, calleeName));
  }

  public RegionPath getParent() {
    return parent;
  }

  /** Returns the name of the innermost region, which is empty for {@link #ROOT}. */
  public String getName() {
    return name;
  }

  @Override
  public int size() {
    return depth;
  }

  /** Takes O(size - index) time; iteration takes O(1) per element. */
  @Override
  public String get(int index) {
    Objects.checkIndex(index, depth);
    RegionPath path = this;
    while (path.depth > index + 1) {
      path = path.parent;
    }
    return path.name;
  }

  @Override
  public Iterator<String> iterator() {
    return listIterator(0);
  }

  @Override
  public ListIterator<String> listIterator(int index) {
    String[] names = new String[depth];
    for (RegionPath path = this; path.depth > 0; path = path.parent) {
      names[path.depth - 1] = path.name;
    }
    return List.of(names).listIterator(index);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RegionPath path
        ? depth == path.depth && parent == path.parent && name.equals(path.name)
        : super.equals(other);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
