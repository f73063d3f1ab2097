package org.weft.render.graph;

import com.google.common.collect.Sets;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import org.weft.analysis.structure.Structure;

/** The boxes of a structure that are unfolded. */
public record Folding(Structure structure, Set<Box> open) {
  /** About this many boxes and frames can be read at a glance. */
  public static final int READABLE = 22;

  private static final double LEAST_SHARE = 0.03;

  /** Unfolds what takes the most time, for as long as a count of boxes is not passed. */
  public static Folding upTo(Structure structure, int mostBoxes) {
    Box root = Box.of(structure.nest().root());
    Set<Box> open = new HashSet<>(Set.of(root));
    Queue<Box> candidates = new PriorityQueue<>(Comparator.comparingLong(box -> -box.ticks()));
    candidates.addAll(root.inside());
    for (int shown = candidates.size(); !candidates.isEmpty(); ) {
      Box box = candidates.remove();
      List<Box> inside = box.inside();
      boolean wrapper =
          inside.isEmpty()
              || inside.size() == 1
                  && inside.getFirst().inside().isEmpty()
                  && inside.getFirst().trips().isEmpty();
      boolean worthIt =
          box.single().isPresent() && box.ticks() >= LEAST_SHARE * root.ticks()
              || mostBoxes > READABLE;
      if (!wrapper && worthIt && (shown + inside.size() <= mostBoxes || shown <= 2)) {
        shown += inside.size();
        open.add(box);
        candidates.addAll(inside);
      }
    }
    return new Folding(structure, open);
  }

  public Folding toggled(Box box) {
    return new Folding(structure, Set.copyOf(Sets.symmetricDifference(open, Set.of(box))));
  }
}
