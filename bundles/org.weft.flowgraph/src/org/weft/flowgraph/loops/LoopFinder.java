package org.weft.flowgraph.loops;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Sets;
import com.google.common.graph.Traverser;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the loops among the sites of one function. A strongly connected set is a loop, and the site
 * through which it is entered, which dominates it, is its header; without its back edges it falls
 * into the loops inside. Each level of nesting costs one pass over the links.
 */
final class LoopFinder {
  /** Cycles that nest deeper than this in one function stay plain links. */
  private static final int DEEPEST = 8;

  private static final int SURE_TRIPS = 8;

  /** What runs more often than this, each time that a loop is entered, repeats in it. */
  private static final double REPEATS = 1.25;

  private final ListMultimap<Site, Link> incoming = ArrayListMultimap.create();
  private final Set<Link> backEdges = new HashSet<>();

  private final int threads;

  private final Set<Site.Place> helpers;

  private LoopFinder(Site function, int threads, Set<Site.Place> helpers) {
    this.helpers = helpers;
    this.threads = threads;
    function.starts().forEach(link -> incoming.put(link.to(), link));
    inOrder(function.callees.values())
        .forEach(site -> site.exits().forEach(link -> incoming.put(link.to(), link)));
  }

  /** Finds a function's body, and adds to {@code helpers} the places that make cycles by chance. */
  static List<Block> bodyOf(Site function, int threads, Set<Site.Place> helpers) {
    return new LoopFinder(function, threads, helpers)
        .blocks(Set.copyOf(function.callees.values()), 0);
  }

  private static List<Site> inOrder(Collection<Site> sites) {
    return sites.stream().sorted(Comparator.comparingLong(site -> site.order)).toList();
  }

  /** Kosaraju's algorithm, which gives the components in topological order. */
  private List<Block> blocks(Set<Site> sites, int depth) {
    if (depth == DEEPEST) {
      return List.copyOf(inOrder(sites));
    }
    Iterable<Site> finished =
        Traverser.<Site>forGraph(site ->
                site.exits().reversed().stream()
                    .filter(link -> holds(sites, link))
                    .map(Link::to)
                    .toList())
            .depthFirstPostOrder(inOrder(sites));
    Set<Site> left = new HashSet<>(sites);
    List<Block> blocks = new ArrayList<>();
    for (Site first : ImmutableList.copyOf(finished).reverse()) {
      if (left.contains(first)) {
        Set<Site> component =
            Sets.newHashSet(
                Traverser.<Site>forGraph(site -> within(left, site).map(Link::from).toList())
                    .breadthFirst(first));
        left.removeAll(component);
        blocks.addAll(
            within(component, first).findAny().isPresent()
                ? cycle(component, depth)
                : List.of(first));
      }
    }
    return blocks;
  }

  private List<Block> cycle(Set<Site> sites, int depth) {
    List<Link> entering =
        inOrder(sites).stream()
            .flatMap(site -> incoming.get(site).stream())
            .filter(link -> !holds(sites, link))
            .toList();
    Map<Site, Long> entries =
        entering.stream()
            .collect(
                Collectors.groupingBy(
                    Link::to, LinkedHashMap::new, Collectors.summingLong(Link::count)));
    Site header = Collections.max(entries.entrySet(), Map.Entry.comparingByValue()).getKey();
    Loop loop = new Loop(header, entries.size() > 1);
    loop.entries = count(entering);
    List<Link> own = outermost(sites, header, loop.entries);
    backEdges.addAll(own);
    loop.count = loop.entries + count(own);
    List<Link> leaving =
        sites.stream()
            .flatMap(site -> site.exits.values().stream())
            .filter(link -> !holds(sites, link))
            .toList();
    loop.body = blocks(sites, depth + 1);
    // A helper that is called again between other things makes a cycle in which little repeats.
    List<Block> repeating =
        loop.body.stream()
            .filter(part ->
                (part instanceof Loop inner ? inner.entries : part.count) > REPEATS * loop.entries)
            .toList();
    if (loop.trips() < SURE_TRIPS && 2 * repeating.size() <= loop.body.size()) {
      repeating.stream()
          .filter(part -> !(part instanceof Loop inner) || inner.isSingle())
          .flatMap(Block::sites)
          .forEach(site -> helpers.add(site.place));
      return loop.body;
    }
    Stream.concat(entering.stream(), own.stream()).forEach(link -> link.beginning.addFirst(loop));
    leaving.forEach(link -> link.ending.addFirst(loop));
    for (Site site : sites) {
      loop.ticks += site.ticks + incoming.get(site).stream().mapToLong(link -> link.ticks).sum();
      loop.bytes += site.bytes;
    }
    return List.of(loop);
  }

  /**
   * Nested loops that begin with the same call share a header. The most frequent back edges belong
   * to inner loops if they go round only a part of the sites, and at least twice on average. A
   * single other way back is a warm-up, and no outer loop.
   */
  private List<Link> outermost(Set<Site> sites, Site header, long entries) {
    List<Link> back =
        within(sites, header)
            .sorted(
                Comparator.<Link, Boolean>comparing(link -> link.from() != header)
                    .thenComparingLong(link -> -link.count))
            .toList();
    Set<Site> inner = Sets.newHashSet(header);
    long rest = entries + count(back);
    long taken = 0;
    int first = 0;
    for (int i = 0; i < back.size() - 1; i++) {
      for (Deque<Site> open = new ArrayDeque<>(List.of(back.get(i).from())); !open.isEmpty(); ) {
        Site site = open.pop();
        if (inner.add(site)) {
          within(sites, site).forEach(link -> open.push(link.from()));
        }
      }
      taken += back.get(i).count;
      rest -= back.get(i).count;
      first =
          inner.size() == 1
                  || inner.size() < sites.size()
                      && taken >= rest
                      && rest > 2L * threads
                      && back.get(i).from().count > REPEATS * rest
              ? i + 1
              : first;
    }
    return back.subList(first, back.size());
  }

  private Stream<Link> within(Set<Site> sites, Site target) {
    return incoming.get(target).stream().filter(link -> holds(sites, link));
  }

  private boolean holds(Set<Site> sites, Link link) {
    return sites.contains(link.from()) && sites.contains(link.to()) && !backEdges.contains(link);
  }

  private static long count(List<Link> links) {
    return links.stream().mapToLong(Link::count).sum();
  }
}
