package org.weft.model;

import com.google.common.base.Throwables;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Spreads numbered jobs over the cores. Never interrupts: that would close shared file channels.
 */
public final class Parallel {
  /** The most that one worker's buffers take. */
  private static final long WORKER_BYTES = 96 << 20;

  private Parallel() {}

  /** Runs jobs 0 to {@code count - 1}; the first failure stops the rest and is thrown here. */
  public static void run(int count, IntConsumer job) {
    runWithState(count, () -> job);
  }

  /** As {@link #run}, with the jobs' results in their order. */
  public static <T> List<T> map(int count, IntFunction<T> job) {
    AtomicReferenceArray<T> results = new AtomicReferenceArray<>(count);
    run(count, index -> results.set(index, job.apply(index)));
    return IntStream.range(0, count).mapToObj(results::get).toList();
  }

  /** As {@link #run}, with one consumer per thread, which may so reuse its buffers. */
  public static void runWithState(int count, Supplier<IntConsumer> workers) {
    AtomicInteger next = new AtomicInteger();
    Queue<Throwable> failures = new ConcurrentLinkedQueue<>();
    Runnable work =
        () -> {
          try {
            IntConsumer worker = workers.get();
            for (int job; failures.isEmpty() && (job = next.getAndIncrement()) < count; ) {
              worker.accept(job);
            }
          } catch (RuntimeException | Error failure) {
            failures.add(failure);
          }
        };
    Runtime runtime = Runtime.getRuntime();
    long threads =
        Math.min(
            Math.min(count, runtime.availableProcessors()), runtime.maxMemory() / WORKER_BYTES);
    List<CompletableFuture<?>> helpers = new ArrayList<>();
    for (int i = 1; i < threads; i++) {
      helpers.add(
          CompletableFuture.runAsync(work, task -> Thread.ofPlatform().daemon().start(task)));
    }
    work.run();
    helpers.forEach(CompletableFuture::join);
    for (Throwable failure : failures) {
      Throwables.throwIfUnchecked(failure);
    }
  }
}
