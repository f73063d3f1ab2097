package org.weft.analysis;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.weft.flowgraph.CallPath;

/**
 * A value per call path that follows from its parent's. Each is computed once, so visiting all
 * paths of a deep recursion takes linear time. Any thread may ask.
 */
final class CallPathFold<T> {
  private final Map<CallPath, T> values = new ConcurrentHashMap<>();
  private final T rootValue;
  private final BiFunction<T, CallPath, T> step;

  /** {@code step} maps a parent's value and its child to the child's value. */
  CallPathFold(T rootValue, BiFunction<T, CallPath, T> step) {
    this.rootValue = rootValue;
    this.step = step;
  }

  T get(CallPath path) {
    T known = values.get(path);
    return known != null ? known : path.depth() == 0 ? rootValue : compute(path);
  }

  private T compute(CallPath path) {
    Deque<CallPath> pending = new ArrayDeque<>();
    CallPath ancestor = path;
    for (; ancestor.depth() > 0 && !values.containsKey(ancestor); ancestor = ancestor.parent()) {
      pending.push(ancestor);
    }
    T value = get(ancestor);
    for (CallPath descendant : pending) {
      value = step.apply(value, descendant);
      values.put(descendant, value);
    }
    return value;
  }
}
