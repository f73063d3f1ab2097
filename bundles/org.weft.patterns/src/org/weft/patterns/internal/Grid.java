package org.weft.patterns.internal;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Comparators;
import com.google.common.collect.ListMultimap;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.weft.patterns.Shape;

/**
 * The place of each rank in a lattice whose neighbours are exactly the ranks that talk.
 *
 * @param cells of each rank
 */
record Grid(Lattice lattice, int[] cells) {
  private static final int MOST_DIMENSIONS = 4;
  private static final int MOST_NEIGHBOURS = 80;

  private static final LoadingCache<Integer, Frames> FRAMES =
      CacheBuilder.newBuilder()
          .maximumSize(64)
          .build(CacheLoader.from(ranks -> new Frames(frames(ranks))));

  /** The frames of one count of ranks, and their regular lattices by the count of pairs. */
  private record Frames(List<Lattice> all, ListMultimap<Long, Lattice> regularByPairs) {
    Frames(List<Lattice> all) {
      this(all, ArrayListMultimap.create());
      all.stream()
          .filter(frame -> Comparators.isInOrder(frame.extents(), Comparator.reverseOrder()))
          .flatMap(frame ->
              IntStream.rangeClosed(1, frame.extents().size())
                  .mapToObj(reach -> Lattice.regular(frame.extents(), frame.wraps(), reach)))
          .forEach(lattice -> regularByPairs.put(lattice.pairs(), lattice));
    }
  }

  /** The grids that fit the ranks in their own order, with the fewest dimensions first. */
  static Stream<Grid> inRankOrder(Links links) {
    int[] own = IntStream.range(0, links.ranks()).toArray();
    return frames(links).all.stream()
        .flatMap(frame -> stencil(links, frame).stream())
        .map(lattice -> new Grid(lattice, own));
  }

  /** A grid in the ranks' own order, or else in any, for which a test holds. */
  static Optional<Grid> find(Links links, Predicate<Lattice> wanted) {
    return inRankOrder(links)
        .filter(grid -> wanted.test(grid.lattice))
        .findFirst()
        .or(() ->
            frames(links).regularByPairs.get(links.pairs()).stream()
                .filter(wanted)
                .flatMap(lattice ->
                    Embedding.find(
                        links.neighbours(),
                        IntStream.range(0, links.ranks())
                            .mapToObj(lattice::neighbours)
                            .toArray(int[][]::new))
                        .map(cells -> new Grid(lattice, cells))
                        .stream())
                .findFirst());
  }

  Shape place(Shape shape) {
    return shape.onGrid(lattice.extents(), IntList.of(cells));
  }

  List<Integer> offset(int from, int to) {
    return lattice.offset(cells[from], cells[to]);
  }

  /** Every way to factor the ranks and to wrap the factors, still without a stencil. */
  private static List<Lattice> frames(int ranks) {
    return IntStream.rangeClosed(1, MOST_DIMENSIONS)
        .boxed()
        .flatMap(dimensions -> factors(ranks, dimensions))
        .flatMap(extents ->
            IntStream.range(0, 1 << extents.size())
                .mapToObj(wraps -> new Lattice(extents, wraps, Set.of())))
        .filter(frame ->
            IntStream.range(0, frame.extents().size())
                .noneMatch(d -> frame.wraps(d) && frame.extents().get(d) < 3))
        .toList();
  }

  private static Frames frames(Links links) {
    return links.mostNeighbours() > MOST_NEIGHBOURS
        ? new Frames(List.of())
        : FRAMES.getUnchecked(links.ranks());
  }

  private static Stream<List<Integer>> factors(int number, int count) {
    if (count == 1) {
      return number > 1 ? Stream.of(List.of(number)) : Stream.empty();
    }
    return IntStream.rangeClosed(2, number / 2)
        .filter(first -> number % first == 0)
        .boxed()
        .flatMap(first ->
            factors(number / first, count - 1)
                .map(rest -> Stream.concat(Stream.of(first), rest.stream()).toList()));
  }

  /** The frame with the offsets that the ranks use, if every rank uses all that it can. */
  private static Optional<Lattice> stencil(Links links, Lattice frame) {
    Set<List<Integer>> stencil = new HashSet<>();
    for (int rank = 0; rank < links.ranks(); rank++) {
      for (int neighbour : links.neighbours()[rank]) {
        List<Integer> offset = frame.offset(rank, neighbour);
        if (stencil.add(offset) && offset.stream().anyMatch(distance -> Math.abs(distance) > 1)) {
          return Optional.empty();
        }
      }
    }
    boolean hasFaces =
        stencil.stream().filter(offset -> Lattice.order(offset) == 1).count()
            == 2L * frame.extents().size();
    return Optional.of(new Lattice(frame.extents(), frame.wraps(), stencil))
        .filter(lattice -> hasFaces && lattice.pairs() == links.pairs());
  }
}
