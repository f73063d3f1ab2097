package org.weft.tests.planted;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntBinaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.weft.tests.support.Programs;

/** Every kind and algorithm, written from their textbook definitions, at random sizes. */
final class Catalogue {
  static final String NEAR_MISS = "near miss";

  private static final IntUnaryOperator STAR = _ -> 0;
  private static final IntUnaryOperator CHAIN = rank -> rank - 1;

  private final Random random;
  private final int n;
  private final int power;
  private final int levels;
  private final int block;
  private final List<Schedule> all = new ArrayList<>();

  /** Schedules of at most 64 ranks. */
  static List<Schedule> all(Random random) {
    Catalogue catalogue = new Catalogue(random);
    catalogue.trees();
    catalogue.butterflies();
    catalogue.rings();
    catalogue.grids();
    catalogue.others();
    catalogue.nearMisses();
    catalogue.addLongRuns();
    catalogue.addLoopsOfCollectiveLength();
    return catalogue.all;
  }

  private Catalogue(Random random) {
    this.random = random;
    n = random.nextBoolean() ? 4 + random.nextInt(12) : 4 + random.nextInt(45);
    power = Integer.highestOneBit(n);
    levels = Integer.numberOfTrailingZeros(power);
    block = 8 * (1 + random.nextInt(100));
  }

  private Schedule add(String kind, int size) {
    all.add(new Schedule(kind, size));
    return all.getLast();
  }

  private void trees() {
    int k = 3 + random.nextInt(2);
    IntUnaryOperator binomial =
        random.nextBoolean() ? rank -> rank & rank - 1 : rank -> rank - Integer.highestOneBit(rank);
    Map<String, IntUnaryOperator> trees =
        new TreeMap<>(
            Map.of(
                "linear",
                STAR,
                "chain",
                CHAIN,
                "binomial",
                binomial,
                "binary",
                rank -> (rank - 1) / 2,
                k + "-ary",
                rank -> (rank - 1) / k));
    trees.forEach((name, parent) -> {
      // On few ranks, several of these trees are the same.
      int size = parent == STAR || parent == CHAIN ? n : Math.max(n, 9);
      add("broadcast", size)
          .by(name)
          .rooted()
          .ambiguous(parent == CHAIN)
          .tree(parent, true, _ -> block);
      Schedule reduce =
          add("reduce", size)
              .by(name)
              .ambiguous(parent == STAR || parent == CHAIN)
              .tree(parent, false, _ -> block);
      add("scatter", size)
          .by(name)
          .rooted()
          .ambiguous(parent == STAR)
          .tree(parent, true, below -> below * block);
      add("gather", size).by(name).rooted().tree(parent, false, below -> below * block);
      if (parent != CHAIN) {
        reduce.rooted();
        add("allreduce", size)
            .by(name)
            .tree(parent, false, _ -> block)
            .tree(parent, true, _ -> block);
        add("barrier", size).by(name).tree(parent, false, _ -> 0).tree(parent, true, _ -> 0);
        add("allgather", size)
            .by(name)
            .tree(parent, false, below -> below * block)
            .tree(parent, true, _ -> size * block);
        add("reduce_scatter", size)
            .by(name)
            .tree(parent, false, _ -> size * block)
            .tree(parent, true, below -> below * block);
      }
    });
    add("scan", n).by("chain").ambiguous(true).tree(CHAIN, true, _ -> block);
  }

  private void butterflies() {
    IntBinaryOperator up = (rank, round) -> rank < power ? rank ^ 1 << round : -1;
    IntBinaryOperator down = (rank, round) -> up.applyAsInt(rank, levels - 1 - round);
    IntBinaryOperator foldIn = (rank, _) -> rank - power;
    IntBinaryOperator foldOut = (rank, _) -> rank + power;
    add("allreduce", n)
        .by("recursive doubling")
        .rounds(1, foldIn, _ -> block)
        .rounds(levels, up, _ -> block)
        .rounds(1, foldOut, _ -> block);
    add("barrier", n)
        .by("recursive doubling")
        .rounds(1, foldIn, _ -> 0)
        .rounds(levels, up, _ -> 0)
        .rounds(1, foldOut, _ -> 0);
    add("allreduce", n)
        .withIterations(1 + random.nextInt(3))
        .by("halving and doubling")
        .rounds(1, foldIn, _ -> block * power)
        .rounds(levels, down, round -> block << levels - 1 - round)
        .rounds(levels, up, round -> block << round)
        .rounds(1, foldOut, _ -> block * power);
    add("allgather", power).by("recursive doubling").rounds(levels, up, round -> block << round);
    add("reduce_scatter", power)
        .by("recursive halving")
        .rounds(levels, down, round -> block << levels - 1 - round);
    add("alltoall", power)
        .by("pairwise")
        .rounds(power - 1, (rank, round) -> rank ^ round + 1, _ -> block);
  }

  private void rings() {
    int steps = 32 - Integer.numberOfLeadingZeros(n - 1);
    IntBinaryOperator next = (rank, _) -> (rank + 1) % n;
    IntBinaryOperator doubling = (rank, round) -> (rank + (1 << round)) % n;
    IntBinaryOperator pairwise = (rank, round) -> (rank + round + 1) % n;
    IntFunction<IntStream> everyone = from -> IntStream.range(0, n).filter(to -> to != from);
    add("allgather", n).by("ring").rounds(n - 1, next, _ -> block);
    add("reduce_scatter", n).by("ring").ambiguous(true).rounds(n - 1, next, _ -> block);
    add("allreduce", n).by("ring").rounds(2 * (n - 1), next, _ -> block);
    add("barrier", n).by("dissemination").rounds(steps, doubling, _ -> 0);
    int odd = Math.max(6, n);
    int oddSteps = 32 - Integer.numberOfLeadingZeros(odd - 1);
    IntBinaryOperator bruck = (rank, round) -> (rank + (1 << round)) % odd;
    add("allgather", odd)
        .by("Bruck")
        .rounds(oddSteps, bruck, round -> block * Math.min(1 << round, odd - (1 << round)));
    add("alltoall", odd)
        .ambiguous(Integer.bitCount(odd) == 1 || Integer.bitCount(odd + 1) == 1)
        .rounds(
            oddSteps,
            bruck,
            round ->
                block * (int) IntStream.range(0, odd).filter(i -> (i >> round & 1) == 1).count());
    add("alltoall", n).by("pairwise").rounds(n - 1, pairwise, _ -> block);
    add("reduce_scatter", n).by("pairwise").ambiguous(true).rounds(n - 1, pairwise, _ -> block);
    add("alltoall", n).by("linear").round(everyone, (_, _) -> block);
    add("allgather", n).by("linear").round(everyone, (from, _) -> block + 8 * from);
    add("scan", n)
        .by("recursive doubling")
        .rounds(steps, (rank, round) -> rank + (1 << round), _ -> block);
  }

  private void grids() {
    int[][] shapes = {
      {n},
      {3 + random.nextInt(5), 3 + random.nextInt(5)},
      {2 + random.nextInt(3), 3, 3 + random.nextInt(3)},
      {2, 3, 3, 3}
    };
    for (int[] extents : shapes) {
      int size = IntStream.of(extents).reduce(1, (a, b) -> a * b);
      boolean wrap =
          random.nextBoolean()
              && IntStream.of(extents).allMatch(extent -> extent > 2 && extent != 4);
      add("halo", size)
          .on(extents)
          .by(wrap ? "wraps around" : "no wrap-around")
          .round(cell -> IntStream.of(Programs.faces(cell, wrap, extents)), (_, _) -> block);
    }
    int width = shapes[1][0];
    int size = width * shapes[1][1];
    add("halo", size)
        .on(shapes[1])
        .by("9-point")
        .round(
            cell ->
                IntStream.range(0, size)
                    .filter(other ->
                        other != cell
                            && Math.abs(other % width - cell % width) <= 1
                            && Math.abs(other / width - cell / width) <= 1),
            (_, _) -> block);
    Schedule bySides = add("halo", size).on(shapes[1]).by("5-point");
    for (int offset : new int[] {1, -1, width, -width}) {
      bySides.round(
          cell ->
              IntStream.of(Programs.faces(cell, false, shapes[1]))
                  .filter(other -> other == cell + offset),
          (_, _) -> block);
    }
    addWavefront(shapes[1]);
  }

  private Schedule addWavefront(int... extents) {
    int width = extents[0];
    Schedule wavefront = add("wavefront", width * extents[1]).on(extents).rooted();
    for (int diagonal = 0; diagonal < width + extents[1] - 2; diagonal++) {
      int front = diagonal;
      wavefront.round(
          cell ->
              IntStream.of(Programs.faces(cell, false, extents))
                  .filter(other -> other > cell && cell % width + cell / width == front),
          (_, _) -> block);
    }
    return wavefront;
  }

  private Schedule addShift(int size) {
    return add("shift", size).rounds(1, (rank, _) -> (rank + 1) % size, _ -> block);
  }

  /** Patterns that one call of a function repeats many times. */
  private void addLongRuns() {
    int size = 4 + random.nextInt(6);
    int count = 3 * size + random.nextInt(40);
    addShift(size).withIterations(count).withTags(round -> round);
    addShift(size).withIterations(count).withTags(_ -> 0);
    addWavefront(3, 2 + random.nextInt(3)).withIterations(count);
    add("broadcast", 9)
        .by("binomial")
        .rooted()
        .tree(rank -> rank & rank - 1, true, _ -> block)
        .withIterations(count);
    add("allreduce", 8)
        .by("recursive doubling")
        .rounds(3, (rank, round) -> rank ^ 1 << round, _ -> block)
        .withIterations(count);
    add("allgather", size)
        .by("ring")
        .rounds(size - 1, (rank, _) -> (rank + 1) % size, _ -> block)
        .withIterations(count)
        .withTags(round -> round / (size - 1));
  }

  /** Loops that have as many messages as a collective, and are none. */
  private void addLoopsOfCollectiveLength() {
    int size = 5 + random.nextInt(6);
    int count = (1 + random.nextInt(2)) * (size - 1);
    addShift(size).withIterations(count).withComputation();
    addShift(size).withIterations(count + 1).withTags(round -> round);
    add("pipeline", size)
        .by("once round a ring")
        .rooted()
        .rounds(size, (rank, round) -> rank == round ? (rank + 1) % size : -1, _ -> block)
        .withIterations(count);
    add("halo", size)
        .by("wraps around")
        .rounds(2, (rank, round) -> Math.floorMod(rank + 1 - 2 * round, size), _ -> block)
        .withIterations(count)
        .withTags(round -> round % 2);
    add(NEAR_MISS, 16).rounds(4, (rank, round) -> rank ^ 1 << round, _ -> block).withComputation();
    add("master_worker", 3)
        .rooted()
        .rounds(4, (rank, round) -> rank == 0 ? 1 + round / 2 : -1, _ -> block)
        .rounds(4, (rank, round) -> rank == 1 + round / 2 ? 0 : -1, _ -> block);
  }

  private void others() {
    addShift(n);
    add("pipeline", n).rooted().tree(CHAIN, true, _ -> block);
    add("pairs", 2).rounds(1, (rank, _) -> 1 - rank, _ -> block);
    add("transpose", 64)
        .inWorldOrder()
        .on(8, 8)
        .rounds(1, (rank, _) -> rank % 8 * 8 + rank / 8, _ -> block);
    Schedule farm = add("master_worker", n).rooted().tree(STAR, true, _ -> block);
    for (int task = 0; task < 2 * n; task++) {
      int worker = 1 + random.nextInt(n - 1);
      farm.rounds(1, (rank, _) -> rank == worker ? 0 : -1, _ -> 8)
          .rounds(1, (rank, _) -> rank == 0 ? worker : -1, _ -> block);
    }
    farm.tree(STAR, false, _ -> 8);
  }

  /** The edges of a collective, in an order or a number that does not carry the information. */
  private void nearMisses() {
    int size = Math.max(n, 9);
    add(NEAR_MISS, size).tree(rank -> (rank - 1) / 2, true, _ -> block).backward();
    add(NEAR_MISS, size).tree(rank -> rank & rank - 1, false, _ -> block).backward();
    add(NEAR_MISS, size).rounds(size - 3, (rank, _) -> (rank + 1) % size, _ -> block);
    add(NEAR_MISS, size)
        .rounds(
            31 - Integer.numberOfLeadingZeros(size - 1),
            (rank, round) -> (rank + (1 << round)) % size,
            _ -> 0);
    add(NEAR_MISS, 16)
        .round(rank -> IntStream.range(0, 4).map(bit -> rank ^ 1 << bit), (_, _) -> block);
    add(NEAR_MISS, size)
        .round(
            from -> IntStream.range(0, size).filter(to -> to != from && from + to != size),
            (_, _) -> block);
  }
}
