package org.weft.render.graph;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.weft.analysis.structure.Structure;
import org.weft.flowgraph.loops.Link;
import org.weft.flowgraph.loops.Runs;
import org.weft.flowgraph.loops.Site;
import org.weft.model.Units;

/**
 * The links from one box to another beside it.
 *
 * @param back whether it leads up, against the order of the program
 */
record Arrow(List<Link> links, boolean back) {
  /**
   * The two ends, as places in a list of boxes; -1 is the start and the list's size is the return.
   */
  record Ends(int from, int to) {}

  /** The arrows within an unfolded box. Its start and its return show only where they branch. */
  static Map<Ends, Arrow> within(Box box, List<Box> inside) {
    Map<Site, Integer> placeOf = new HashMap<>();
    IntStream.range(0, inside.size())
        .forEach(place -> inside.get(place).sites().forEach(site -> placeOf.put(site, place)));
    Optional<Site> function = box.single().filter(Site.class::isInstance).map(Site.class::cast);
    ListMultimap<Ends, Link> links = LinkedListMultimap.create();
    function.ifPresent(site ->
        site.starts()
            .forEach(link -> links.put(new Ends(-1, placeOf.getOrDefault(link.to(), 0)), link)));
    inside.stream()
        .flatMap(Box::sites)
        .flatMap(site -> site.exits().stream())
        .filter(link -> placeOf.containsKey(link.to()) || function.equals(Optional.of(link.to())))
        .forEach(link ->
            links.put(
                new Ends(
                    placeOf.getOrDefault(link.from(), 0),
                    placeOf.getOrDefault(link.to(), inside.size())),
                link));
    boolean oneStart = links.keySet().stream().filter(ends -> ends.from < 0).count() == 1;
    boolean oneReturn =
        links.keySet().stream().filter(ends -> ends.to == inside.size()).count() == 1;
    Map<Ends, Arrow> arrows = new LinkedHashMap<>();
    for (Ends ends : links.keySet()) {
      if (ends.from != ends.to
          && !(ends.from < 0 && oneStart)
          && !(ends.to == inside.size() && oneReturn)) {
        arrows.put(ends, new Arrow(List.copyOf(links.get(ends)), ends.to < ends.from));
      }
    }
    return arrows;
  }

  /** The count per rank unless it is 1, and the branch sequence if one rule gives it. */
  String label(Structure structure) {
    Runs runs = links.getFirst().runs();
    return count(structure).equals("1")
        ? ""
        : count(structure) + (links.size() == 1 && runs.rules().size() == 1 ? " " + runs : "");
  }

  String describe(Structure structure) {
    return "Count per rank: "
        + count(structure)
        + links.stream()
            .filter(link -> !link.runs().rules().isEmpty())
            .limit(4)
            .map(link ->
                "\nRuns from "
                    + structure.name(link.from())
                    + " to "
                    + structure.name(link.to())
                    + ": "
                    + link.runs())
            .collect(Collectors.joining());
  }

  private String count(Structure structure) {
    return Units.number(structure.perRank(links.stream().mapToLong(Link::count).sum()));
  }
}
