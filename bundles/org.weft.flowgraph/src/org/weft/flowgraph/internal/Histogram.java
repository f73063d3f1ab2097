package org.weft.flowgraph.internal;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.weft.model.Spans;

/** Counts durations in the finest buckets, and finds the precision at which they cost least. */
final class Histogram {
  private static final double BITS_PER_ENTRY = 2.5;
  private static final double[] LOGS =
      IntStream.range(0, 1024).mapToDouble(n -> Math.log(n) / Math.log(2)).toArray();

  private final int[] countOf = new int[Distribution.BUCKETS];
  private final int[] buckets = new int[Distribution.BUCKETS];
  private final int[] counts = new int[Distribution.BUCKETS];
  private final BitSet used = new BitSet();
  private int size;

  /** The distribution of a range of samples, each a bucket of the finest precision. */
  Distribution fit(char[] samples, int from, int to) {
    size = 0;
    Spans.forEach(from, to, (start, end) -> count(samples, start, end));
    for (int bucket = used.nextSetBit(0); bucket >= 0; bucket = used.nextSetBit(bucket + 1)) {
      buckets[size] = bucket;
      counts[size++] = countOf[bucket];
      countOf[bucket] = 0;
    }
    used.clear();
    double leastBits = Double.MAX_VALUE;
    int best = 0;
    int[] bestBuckets = IntArrays.EMPTY_ARRAY;
    int[] roots = IntArrays.EMPTY_ARRAY;
    for (int precision = Distribution.FINEST; precision >= 0; precision--) {
      double bits = bits(precision);
      if (bits <= leastBits) {
        leastBits = bits;
        best = precision;
        bestBuckets = Arrays.copyOf(buckets, size);
        roots = Arrays.copyOf(counts, size);
      }
      if (precision > 0) {
        coarsen(precision);
      }
    }
    for (int i = 0; i < roots.length; i++) {
      roots[i] = (int) (Math.sqrt(roots[i]) + 0.5);
    }
    return new Distribution(best, bestBuckets, roots).withShares();
  }

  private void count(char[] samples, int from, int to) {
    for (int i = from; i < to; i++) {
      if (countOf[samples[i]]++ == 0) {
        used.set(samples[i]);
      }
    }
  }

  /** The cost of the samples and the table, but for a term that is the same at each precision. */
  private double bits(int precision) {
    double bits = 0;
    for (int i = 0; i < size; i++) {
      int gap = i == 0 ? 1 : buckets[i] - buckets[i - 1];
      bits += counts[i] * (Distribution.rawBits(buckets[i], precision) - log2(counts[i]));
      bits += BITS_PER_ENTRY + 1.3 * log2(gap) + 0.5 * log2(counts[i]);
    }
    return bits;
  }

  private void coarsen(int precision) {
    int merged = 0;
    for (int i = 0; i < size; i++) {
      int bucket = Distribution.bucketOf(Distribution.least(buckets[i], precision), precision - 1);
      if (merged > 0 && buckets[merged - 1] == bucket) {
        counts[merged - 1] += counts[i];
      } else {
        buckets[merged] = bucket;
        counts[merged++] = counts[i];
      }
    }
    size = merged;
  }

  private static double log2(int n) {
    return n < LOGS.length ? LOGS[n] : Math.log(n) / Math.log(2);
  }
}
