package org.weft.model;

import it.unimi.dsi.fastutil.objects.Object2IntMap;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.List;

/** Numbers distinct values in the order of their first appearance. */
public final class Interner<T> {
  private final Object2IntMap<T> ids = new Object2IntOpenHashMap<>();
  private final List<T> values = new ArrayList<>();

  public int id(T value) {
    int id = ids.getOrDefault(value, values.size());
    if (id == values.size()) {
      ids.put(value, id);
      values.add(value);
    }
    return id;
  }

  public T get(int id) {
    return values.get(id);
  }

  public int size() {
    return values.size();
  }

  /** The values by id; a view, not to be changed. */
  public List<T> values() {
    return values;
  }
}
