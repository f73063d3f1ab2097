package org.weft.formats.traceevent;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.stream.IntStream;
import org.weft.model.input.Inputs;

/**
 * A process group as a kernel's arguments give it; each of them may be missing.
 *
 * @param rankList such as {@code [0, 1, 2]}; PyTorch shortens one of over 30 ranks with {@code ...}
 * @param size 0 if unknown
 */
record ProcessGroup(String name, String rankList, long size) {
  private static final Splitter NUMBERS =
      Splitter.on(CharMatcher.inRange('0', '9').negate()).omitEmptyStrings();

  /**
   * Returns the world ranks of the members, or none if they cannot be determined.
   *
   * @param observedRanks those with a kernel of this group, in ascending order
   * @param onlyGroupSize the world size if the job has no other group than the world, and else 0
   */
  IntList resolveMembers(IntList observedRanks, int onlyGroupSize) {
    IntList listed = parseRanks(rankList);
    if (!listed.isEmpty() && !rankList.contains("...")) {
      return listed;
    }
    if (size == observedRanks.size()) {
      return observedRanks;
    }
    if (listed.isEmpty()) {
      return size == 0 || size == onlyGroupSize ? createRange(0, 1, onlyGroupSize) : IntList.of();
    }
    IntList head = parseRanks(rankList.substring(0, rankList.indexOf("...")));
    if (head.size() < 2 || size < listed.size()) {
      return IntList.of();
    }
    IntList extrapolated = createRange(head.getInt(0), head.getInt(1) - head.getInt(0), size);
    boolean isConsistent =
        extrapolated.size() == size
            && extrapolated.subList(0, head.size()).equals(head)
            && (listed.size() == head.size() || listed.getLast().equals(extrapolated.getLast()))
            && extrapolated.containsAll(observedRanks);
    return isConsistent ? extrapolated : IntList.of();
  }

  private static IntList parseRanks(String text) {
    return IntArrayList.toList(
        NUMBERS.splitToStream(text).filter(rank -> rank.length() < 8).mapToInt(Integer::parseInt));
  }

  private static IntList createRange(int first, int stride, long count) {
    return IntArrayList.toList(
        IntStream.iterate(
                first, rank -> rank >= 0 && rank < Inputs.MAX_LOCATIONS, rank -> rank + stride)
            .limit(Math.clamp(count, 0, Inputs.MAX_LOCATIONS)));
  }
}
