package org.weft.patterns;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Remembers what was found of some steps, for one thread. Small results are kept only when they are
 * asked for again, since irregular traffic would flood the heap with what never recurs.
 */
final class Memo<V> {
  private static final int LARGE_STEPS = 1 << 16;

  /** What an entry weighs beside its steps. */
  private static final int ENTRY_STEPS = 64;

  private final long mostSteps;
  private final Map<Digest.Key, V> known = new HashMap<>();
  private final int[] seen = new int[1 << 16];
  private long steps;

  /** It starts afresh when its results have this many steps. */
  Memo(long mostSteps) {
    this.mostSteps = mostSteps;
  }

  V get(Digest.Key key, int ownSteps, Supplier<V> find) {
    return Optional.ofNullable(known.get(key)).orElseGet(() -> offer(key, ownSteps, find.get()));
  }

  private V offer(Digest.Key key, int ownSteps, V found) {
    int slot = (int) key.high() & seen.length - 1;
    if (ownSteps >= LARGE_STEPS || seen[slot] == (int) key.low()) {
      if (steps > mostSteps) {
        known.clear();
        steps = 0;
      }
      known.put(key, found);
      steps += ENTRY_STEPS + ownSteps;
    }
    seen[slot] = (int) key.low();
    return found;
  }
}
