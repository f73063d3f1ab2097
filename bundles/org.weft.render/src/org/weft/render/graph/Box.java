package org.weft.render.graph;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.weft.analysis.structure.Structure;
import org.weft.flowgraph.loops.Block;
import org.weft.flowgraph.loops.Loop;
import org.weft.flowgraph.loops.Site;
import org.weft.model.Units;

/**
 * What can be folded: a call site, a loop, or a row of neighbours that take little time.
 *
 * @param blocks more than one for such a row
 */
public record Box(List<Block> blocks) {
  /** A neighbour is minor below this share of the time around it. */
  private static final double MINOR = 0.04;

  public static Box of(Block block) {
    return new Box(List.of(block));
  }

  /** The site or the loop; a loop of one call is shown as that call. */
  public Optional<Block> single() {
    return Optional.of(blocks.getFirst())
        .filter(_ -> blocks.size() == 1)
        .map(block -> block instanceof Loop loop && loop.isSingle() ? loop.header() : block);
  }

  public long ticks() {
    return single()
        .map(Block::ticks)
        .orElseGet(() -> blocks.stream().mapToLong(Block::ticks).sum());
  }

  public long bytes() {
    return blocks.stream().mapToLong(Block::bytes).sum();
  }

  Stream<Site> sites() {
    return blocks.stream().flatMap(Block::sites);
  }

  /** What shows when it is unfolded. */
  public List<Box> inside() {
    return single()
        .map(block -> withRows(block.body(), block.ticks()))
        .orElseGet(() -> blocks.stream().map(Box::of).toList());
  }

  String title(Structure structure) {
    return switch (blocks.getFirst()) {
      case Block _ when blocks.size() > 1 -> sites().count() + " short calls";
      case Loop loop when loop.isSingle() -> structure.name(loop.header());
      case Loop loop -> "Loop " + structure.name(loop);
      case Site site -> structure.name(site);
    };
  }

  /** How often it goes round, if it is a loop. */
  String trips() {
    return blocks.size() == 1 && blocks.getFirst() instanceof Loop loop
        ? " ×" + Units.number(loop.trips())
        : "";
  }

  private static List<Box> withRows(List<Block> body, long ticks) {
    List<Box> boxes = new ArrayList<>();
    for (int start = 0, end; start < body.size(); start = end) {
      end = start;
      while (end < body.size() && body.get(end).ticks() < MINOR * ticks) {
        end++;
      }
      end = end - start < 2 || end - start == body.size() ? start + 1 : end;
      boxes.add(new Box(body.subList(start, end)));
    }
    return boxes;
  }
}
