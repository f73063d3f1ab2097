package org.weft.analysis;

import com.google.common.base.Splitter;
import java.util.BitSet;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An immutable set of world ranks, written as in {@code 0-3,8}. */
public final class RankSet {
  private static final Pattern RANGE = Pattern.compile("([0-9]{1,7})(?:\\s*-\\s*([0-9]{1,7}))?");

  private final BitSet members;

  private RankSet(BitSet members) {
    this.members = members;
  }

  public static RankSet of(int... ranks) {
    BitSet members = new BitSet();
    for (int rank : ranks) {
      members.set(rank);
    }
    return new RankSet(members);
  }

  /** The ranks from {@code first} up to, but without, {@code end}. */
  public static RankSet range(int first, int end) {
    BitSet members = new BitSet();
    members.set(first, end);
    return new RankSet(members);
  }

  public static RankSet parse(String text) {
    BitSet members = new BitSet();
    for (String part : Splitter.on(',').trimResults().split(text)) {
      Matcher range = RANGE.matcher(part);
      int first = range.matches() ? Integer.parseInt(range.group(1)) : -1;
      int last = first < 0 || range.group(2) == null ? first : Integer.parseInt(range.group(2));
      if (first < 0 || last < first) {
        throw new IllegalArgumentException("'" + text + "' is not a list of ranks such as 0-3,8");
      }
      members.set(first, last + 1);
    }
    return new RankSet(members);
  }

  public boolean contains(int rank) {
    return rank >= 0 && members.get(rank);
  }

  public int size() {
    return members.cardinality();
  }

  /** The lowest rank, or -1. */
  public int first() {
    return members.nextSetBit(0);
  }

  /** The highest rank, or -1. */
  public int last() {
    return members.length() - 1;
  }

  /** Such as {@code rank 3} or {@code ranks 0-3}, for a noun in the singular. */
  public String named(String noun) {
    return noun + (size() == 1 ? " " : "s ") + this;
  }

  public IntStream stream() {
    return members.stream();
  }

  public RankSet union(RankSet other) {
    BitSet both = (BitSet) members.clone();
    both.or(other.members);
    return new RankSet(both);
  }

  public boolean intersects(RankSet other) {
    return members.intersects(other.members);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RankSet set && set.members.equals(members);
  }

  @Override
  public int hashCode() {
    return members.hashCode();
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(",");
    for (int first = first(); first >= 0; first = members.nextSetBit(members.nextClearBit(first))) {
      int last = members.nextClearBit(first) - 1;
      text.add(first == last ? Integer.toString(first) : first + "-" + last);
    }
    return text.toString();
  }
}
