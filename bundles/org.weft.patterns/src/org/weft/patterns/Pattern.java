package org.weft.patterns;

import com.google.common.base.Joiner;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.weft.analysis.RankSet;
import org.weft.analysis.RegionPath;
import org.weft.analysis.Trace;
import org.weft.flowgraph.CallPath;

/**
 * One shape that a run repeats in one context.
 *
 * @param id its name in commands and notes, such as {@code P3}
 * @param shape as recognized in the example
 * @param example the first instance of the first group
 * @param loop in a trace without functions, which of the outermost loops it is in, from 1; else 0
 * @param groups the sets of ranks that run it side by side
 * @param roots the world ranks that the first group's instances start from or end at
 * @param instances of all groups, in the order of time; see {@link Instances}
 */
public record Pattern(
    String id,
    Shape shape,
    Exchange example,
    CallPath context,
    int loop,
    List<Group> groups,
    RankSet roots,
    IntList instances) {
  /** Ranks that run a pattern together, and their instances. */
  public record Group(RankSet ranks, IntList instances) {}

  /** Ids are distinct within a trace, and comparing them spares comparing millions of instances. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Pattern pattern
        && pattern.id.equals(id)
        && pattern.example.equals(example);
  }

  @Override
  public int hashCode() {
    return id.hashCode();
  }

  /** Where it is in the program: its call path, and its loop if it has one. */
  public List<String> place(Trace trace) {
    RegionPath path = RegionPath.of(trace.names(context));
    return loop == OuterLoops.NONE ? path : path.append("outer loop " + loop);
  }

  /** Whether a word is its id or its kind. */
  public boolean isCalled(String word) {
    return id.equalsIgnoreCase(word) || shape.kind().equalsIgnoreCase(word);
  }

  /** The ranks of all groups. */
  public RankSet ranks() {
    return groups.stream().map(Group::ranks).reduce(RankSet.of(), RankSet::union);
  }

  /** The world rank of one of the example's ranks. */
  public int worldRank(int rank) {
    return example.worldRank(rank);
  }

  /** The kind as people write it, such as {@code Reduce-scatter}. */
  public String name() {
    return Character.toUpperCase(shape.kind().charAt(0))
        + shape.kind().substring(1).replace('_', '-');
  }

  /** The grid, the algorithm and the roots, in words. */
  public String details() {
    List<String> parts = new ArrayList<>();
    if (shape.grid().size() > 1) {
      parts.add(Joiner.on('×').join(shape.grid()) + " grid");
    }
    if (!shape.algorithm().isEmpty()) {
      parts.add(shape.algorithm());
    }
    if (roots.size() > 0) {
      String noun =
          shape.isCollective()
              ? "root"
              : shape.kind().equals("master_worker") ? "master" : "from rank";
      parts.add(
          roots.size() > 8
              ? "from " + roots.size() + " ranks in turn"
              : noun + (roots.size() > 1 ? "s " : " ") + roots);
    }
    if (groups.size() > 1) {
      parts.add(groups.size() + " groups");
    }
    return String.join(", ", parts);
  }

  /** The name and the details. */
  public String title() {
    return details().isEmpty() ? name() : name() + " (" + details() + ")";
  }
}
