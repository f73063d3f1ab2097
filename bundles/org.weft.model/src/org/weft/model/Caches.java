package org.weft.model;

import com.google.common.cache.LoadingCache;
import com.google.common.util.concurrent.UncheckedExecutionException;

/** Reads from Guava's caches without hiding the message of a loader's failure. */
public final class Caches {
  private Caches() {}

  public static <K, V> V get(LoadingCache<K, V> cache, K key) {
    try {
      return cache.getUnchecked(key);
    } catch (UncheckedExecutionException failure) {
      throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
    }
  }
}
