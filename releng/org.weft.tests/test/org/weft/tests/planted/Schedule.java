package org.weft.tests.planted;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.IntBinaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The messages of one instance of a pattern, in rounds, between ranks that are counted from 0. */
public final class Schedule {
  record Message(int from, int to, long bytes) {}

  final int size;
  final List<List<Message>> rounds = new ArrayList<>();
  private final String kind;
  private String algorithm = "";
  private boolean ambiguous;
  private boolean rooted;
  private List<Integer> grid = List.of();

  /** Whether the pattern is defined by the order of the world's ranks. */
  boolean ordered;

  /** How many instances one call of its function runs. */
  int iterationCount = 1;

  /** Whether each round starts with computation. */
  boolean computes;

  /** The tag of each round, counted over the iterations; empty leaves it to the generator. */
  Optional<IntUnaryOperator> tagOfRound = Optional.empty();

  Schedule(String kind, int size) {
    this.kind = kind;
    this.size = size;
  }

  public String kind() {
    return kind;
  }

  /** What the answer's algorithm must contain. */
  public String algorithm() {
    return algorithm;
  }

  /** Whether no trace could tell it from another kind, so that "could be" is a right answer. */
  public boolean isAmbiguous() {
    return ambiguous;
  }

  /** Whether rank 0 is its root. */
  public boolean isRooted() {
    return rooted;
  }

  public List<Integer> grid() {
    return grid;
  }

  Schedule by(String name) {
    algorithm = name;
    return this;
  }

  Schedule ambiguous(boolean whether) {
    ambiguous = whether;
    return this;
  }

  Schedule rooted() {
    rooted = true;
    return this;
  }

  Schedule on(int... extents) {
    grid = IntStream.of(extents).sorted().boxed().toList();
    return this;
  }

  Schedule withIterations(int count) {
    iterationCount = count;
    return this;
  }

  Schedule withComputation() {
    computes = true;
    return this;
  }

  Schedule withTags(IntUnaryOperator tag) {
    tagOfRound = Optional.of(tag);
    return this;
  }

  Schedule inWorldOrder() {
    ordered = true;
    return this;
  }

  /** Adds a round in which each rank sends to some others. */
  Schedule round(IntFunction<IntStream> targets, IntBinaryOperator bytes) {
    rounds.add(
        IntStream.range(0, size)
            .boxed()
            .flatMap(from ->
                targets
                    .apply(from)
                    .filter(to -> to >= 0 && to < size)
                    .mapToObj(to -> new Message(from, to, bytes.applyAsInt(from, to))))
            .toList());
    return this;
  }

  /** Adds rounds in which each rank sends to at most one other. */
  Schedule rounds(int count, IntBinaryOperator target, IntUnaryOperator bytes) {
    IntStream.range(0, count)
        .forEach(round ->
            round(
                from -> IntStream.of(target.applyAsInt(from, round)),
                (_, _) -> bytes.applyAsInt(round)));
    return this;
  }

  /** Adds the rounds of a tree; a message's size is given for the count of ranks below it. */
  Schedule tree(IntUnaryOperator parent, boolean down, IntUnaryOperator bytes) {
    int[] depth = new int[size];
    int[] below = new int[size];
    for (int rank = 1; rank < size; rank++) {
      depth[rank] = depth[parent.applyAsInt(rank)] + 1;
      for (int above = rank; above > 0; above = parent.applyAsInt(above)) {
        below[above]++;
      }
    }
    List<List<Message>> levels =
        IntStream.rangeClosed(1, IntStream.of(depth).max().orElseThrow())
            .mapToObj(level ->
                IntStream.range(1, size)
                    .filter(rank -> depth[rank] == level)
                    .mapToObj(rank ->
                        new Message(
                            down ? parent.applyAsInt(rank) : rank,
                            down ? rank : parent.applyAsInt(rank),
                            bytes.applyAsInt(below[rank])))
                    .toList())
            .toList();
    rounds.addAll(down ? levels : levels.reversed());
    return this;
  }

  /** The same messages with the rounds in the opposite order. */
  Schedule backward() {
    Collections.reverse(rounds);
    return this;
  }
}
