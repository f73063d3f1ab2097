package org.weft.formats.traceevent;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.weft.model.Search;

/**
 * Finds which kernels of two ranks in one process group are the same collective. The n-th of each
 * need not be: CUPTI drops kernels, and the ranks' recording windows differ.
 */
final class KernelMatcher {
  static final int UNMATCHED = -1;

  /** The clocks of two nodes may drift apart by this fraction of the elapsed time. */
  private static final double MAX_DRIFT = 1e-5;

  /** Kernels that match by time end this many times closer than the neighbouring kernels. */
  private static final int MIN_SEPARATION = 4;

  private final List<CollectiveKernel> reference;
  private final List<CollectiveKernel> other;
  private final long shiftTicks;

  /**
   * Both lists are sorted by end time.
   *
   * @param shiftTicks the base time of {@code other} less that of {@code reference}
   */
  KernelMatcher(List<CollectiveKernel> reference, List<CollectiveKernel> other, long shiftTicks) {
    this.reference = reference;
    this.other = other;
    this.shiftTicks = shiftTicks;
  }

  /** Returns each reference kernel's index among the others, or {@link #UNMATCHED}. */
  int[] match() {
    if (Stream.concat(reference.stream(), other.stream())
        .allMatch(kernel -> kernel.sequenceNumber() >= 0)) {
      return matchBySequenceNumber();
    }
    int[] byTime = IntStream.range(0, reference.size()).map(this::matchByTime).toArray();
    long matchCount = Arrays.stream(byTime).filter(index -> index != UNMATCHED).count();
    long sameIndexCount = IntStream.range(0, byTime.length).filter(i -> byTime[i] == i).count();
    boolean clocksAgree = 2 * matchCount > other.size();
    boolean isShifted = clocksAgree && 2 * sameIndexCount < matchCount;
    if (!isShifted && canMatchByIndex()) {
      return IntStream.range(0, reference.size()).toArray();
    }
    if (!clocksAgree) {
      Arrays.fill(byTime, UNMATCHED);
    }
    return byTime;
  }

  /** One operation can have several kernels, which match in order if their counts are equal. */
  private int[] matchBySequenceNumber() {
    ListMultimap<Long, Integer> referenceIndexes = indexBySequenceNumber(reference);
    ListMultimap<Long, Integer> otherIndexes = indexBySequenceNumber(other);
    int[] matches = new int[reference.size()];
    for (Long number : referenceIndexes.keySet()) {
      List<Integer> indexes = referenceIndexes.get(number);
      List<Integer> candidates = otherIndexes.get(number);
      for (int i = 0; i < indexes.size(); i++) {
        matches[indexes.get(i)] =
            candidates.size() == indexes.size()
                    && reference.get(indexes.get(i)).isCompatible(other.get(candidates.get(i)))
                ? candidates.get(i)
                : UNMATCHED;
      }
    }
    return matches;
  }

  private static ListMultimap<Long, Integer> indexBySequenceNumber(List<CollectiveKernel> kernels) {
    ListMultimap<Long, Integer> indexes = MultimapBuilder.hashKeys().arrayListValues(1).build();
    for (int i = 0; i < kernels.size(); i++) {
      indexes.put(kernels.get(i).sequenceNumber(), i);
    }
    return indexes;
  }

  /** Returns whether one clock offset makes all kernels of equal index overlap where they must. */
  private boolean canMatchByIndex() {
    if (reference.size() != other.size()) {
      return false;
    }
    double minOffset = Double.NEGATIVE_INFINITY;
    double maxOffset = Double.POSITIVE_INFINITY;
    for (int i = 0; i < reference.size(); i++) {
      CollectiveKernel kernel = reference.get(i);
      if (!kernel.isCompatible(other.get(i))) {
        return false;
      }
      if (kernel.isSynchronizing()) {
        minOffset = Math.max(minOffset, kernel.startTicks() - other.get(i).endTicks());
        maxOffset = Math.min(maxOffset, kernel.endTicks() - other.get(i).startTicks());
      }
    }
    long elapsedTicks = reference.getLast().endTicks() - reference.getFirst().startTicks();
    return minOffset <= maxOffset + MAX_DRIFT * elapsedTicks;
  }

  /** Returns the kernel that overlaps a reference kernel and clearly ends with it. */
  private int matchByTime(int index) {
    CollectiveKernel kernel = reference.get(index);
    long endTicks = kernel.endTicks() - shiftTicks;
    int next = Search.first(0, other.size(), i -> other.get(i).endTicks() >= endTicks);
    for (int i = Math.max(0, next - 1); i < Math.min(other.size(), next + 1); i++) {
      CollectiveKernel candidate = other.get(i);
      if (kernel.isCompatible(candidate)
          && candidate.startTicks() <= endTicks
          && kernel.startTicks() - shiftTicks <= candidate.endTicks()
          && Math.abs(candidate.endTicks() - endTicks)
              < Math.min(getSpacing(reference, index), getSpacing(other, i)) / MIN_SEPARATION) {
        return i;
      }
    }
    return UNMATCHED;
  }

  /** Returns the ticks from a kernel's end to the nearest end of another. */
  private static long getSpacing(List<CollectiveKernel> kernels, int index) {
    long endTicks = kernels.get(index).endTicks();
    return Math.min(
        index == 0 ? Long.MAX_VALUE : endTicks - kernels.get(index - 1).endTicks(),
        index + 1 == kernels.size()
            ? Long.MAX_VALUE
            : kernels.get(index + 1).endTicks() - endTicks);
  }
}
