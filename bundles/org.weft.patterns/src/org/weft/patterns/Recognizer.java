package org.weft.patterns;

import java.util.List;
import java.util.Optional;
import org.weft.analysis.RankSet;

/**
 * Names a communication pattern. Register it at {@value #POINT}. It sees neither function names nor
 * times, and is asked once per distinct structure; most exchanges are not its own, so it should say
 * no quickly.
 */
public interface Recognizer {
  String POINT = "org.weft.patterns.recognizers";

  /** Names a connected exchange, if all of it is one instance of this pattern. */
  Optional<Shape> recognize(Exchange exchange);

  /**
   * Names what several groups of ranks form when each runs the same smaller pattern side by side.
   *
   * @param groups disjoint sets of world ranks
   */
  default Optional<Shape> recognizeTogether(Shape each, List<RankSet> groups, int worldRanks) {
    return Optional.empty();
  }
}
