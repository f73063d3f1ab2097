package org.weft.patterns.internal;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.weft.model.Interner;
import org.weft.patterns.Exchange;

/**
 * An exchange in which data flows along a tree, away from its root or toward it, and each rank
 * passes on only after it has received.
 *
 * @param parents of each rank; the root is its own
 * @param bytes of the message between each rank and its parent
 */
record Tree(int root, int[] parents, long[] bytes) {
  /** A collective has at least this many ranks; fewer are not told from other traffic. */
  static final int LEAST_RANKS = 4;

  private static final int WIDEST = 16;

  static Optional<Tree> down(Exchange exchange) {
    return of(exchange, true);
  }

  static Optional<Tree> up(Exchange exchange) {
    return of(exchange, false);
  }

  private static Optional<Tree> of(Exchange exchange, boolean down) {
    int ranks = exchange.ranks();
    if (ranks < LEAST_RANKS
        || exchange.messages() != ranks - 1
        || !IntStream.range(0, ranks).allMatch(exchange::receivesFirst)
        || exchange.flow().depth() >= ranks) {
      return Optional.empty();
    }
    int[] parents = IntStream.range(0, ranks).toArray();
    long[] bytes = new long[ranks];
    for (int send : exchange.sends().toArray()) {
      int child = down ? exchange.peer(send) : exchange.rank(send);
      if (parents[child] != child || exchange.peer(send) == exchange.rank(send)) {
        return Optional.empty();
      }
      parents[child] = down ? exchange.rank(send) : exchange.peer(send);
      bytes[child] = exchange.bytes(send);
    }
    return IntStream.range(0, ranks)
        .filter(rank -> parents[rank] == rank)
        .mapToObj(root -> new Tree(root, parents, bytes))
        .findFirst();
  }

  boolean isLinear() {
    return Arrays.stream(parents).allMatch(parent -> parent == root);
  }

  boolean isChain() {
    return Arrays.stream(parents).distinct().count() == parents.length - 1;
  }

  /** The size of every message, if they all have the same. */
  OptionalLong oneSize() {
    long size = bytes[root == 0 ? 1 : 0];
    return children().allMatch(child -> bytes[child] == size)
        ? OptionalLong.of(size)
        : OptionalLong.empty();
  }

  /** Whether each message holds those below it, and something more for its own rank. */
  boolean carriesSubtrees() {
    long[] below = new long[parents.length];
    children().forEach(child -> below[parents[child]] += bytes[child]);
    return below[root] > 0
        && children().allMatch(child -> below[child] == 0 || bytes[child] > below[child]);
  }

  /** The bytes that leave or reach the root. */
  long rootBytes() {
    return children()
        .filter(child -> parents[child] == root)
        .mapToLong(child -> bytes[child])
        .sum();
  }

  /** The tree's name, whichever rank sits where. */
  String algorithm() {
    if (isLinear() || isChain()) {
      return isLinear() ? "linear" : "chain";
    }
    Interner<IntList> forms = new Interner<>();
    int form = form(parents, root, forms);
    Predicate<IntUnaryOperator> is =
        parent ->
            form
                == form(
                    IntStream.range(0, parents.length)
                        .map(i -> i == 0 ? 0 : parent.applyAsInt(i))
                        .toArray(),
                    0,
                    forms);
    if (is.test(i -> i & i - 1) || is.test(i -> i - Integer.highestOneBit(i))) {
      return "binomial tree";
    }
    // Open MPI fills the last level of its binary tree with one child for each parent first.
    if (is.test(
        i -> (i + 1) % (Integer.highestOneBit(i + 1) / 2) + Integer.highestOneBit(i + 1) / 2 - 1)) {
      return "binary tree";
    }
    for (int k = 2; k <= WIDEST; k++) {
      int radix = k;
      if (is.test(i -> (i - 1) / radix)) {
        return k == 2 ? "binary tree" : k + "-ary tree";
      }
    }
    for (int k = 3; k <= WIDEST; k++) {
      int radix = k;
      if (is.test(i -> withoutLowestDigit(i, radix))) {
        return k + "-nomial tree";
      }
    }
    return "tree";
  }

  private IntStream children() {
    return IntStream.range(0, parents.length).filter(rank -> rank != root);
  }

  private static int withoutLowestDigit(int number, int radix) {
    int place = 1;
    while (number / place % radix == 0) {
      place *= radix;
    }
    return number - number / place % radix * place;
  }

  /** A number that is equal for trees of the same form. */
  private static int form(int[] parents, int root, Interner<IntList> forms) {
    int[] waiting = new int[parents.length];
    List<IntList> below =
        Stream.<IntList>generate(IntArrayList::new).limit(parents.length).toList();
    IntStream.range(0, parents.length)
        .filter(rank -> rank != root)
        .forEach(rank -> waiting[parents[rank]]++);
    IntArrayList ready =
        IntArrayList.toList(IntStream.range(0, parents.length).filter(rank -> waiting[rank] == 0));
    while (true) {
      int rank = ready.popInt();
      below.get(rank).unstableSort(null);
      int form = forms.id(below.get(rank));
      if (rank == root) {
        return form;
      }
      below.get(parents[rank]).add(form);
      if (--waiting[parents[rank]] == 0) {
        ready.push(parents[rank]);
      }
    }
  }
}
