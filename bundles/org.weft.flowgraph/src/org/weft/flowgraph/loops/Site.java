package org.weft.flowgraph.loops;

import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.weft.flowgraph.CallPath;

/** One place from which a function is called. Its body holds the calls that the function makes. */
public final class Site extends Block {
  /**
   * Tells apart the places in one function that call the same other, if need be by the calls
   * before.
   */
  record Place(CallPath path, int variant, List<Place> before) {
    Place(CallPath path, int variant) {
      this(path, variant, List.of());
    }
  }

  final Place place;
  final Map<Place, Site> callees = new HashMap<>(2);

  /** The ways into the body, and the ways on from here, by the path that they lead to. */
  final Map<CallPath, Link> starts = new IdentityHashMap<>(1);

  final Map<CallPath, Link> exits = new IdentityHashMap<>(1);

  /** Sorts sites by their first call on the first rank that has them. */
  long order = Long.MAX_VALUE;

  long mostTicks;

  Site(Place place) {
    this.place = place;
  }

  public CallPath path() {
    return place.path;
  }

  /** The time on the rank that spends the most here. */
  public long mostTicks() {
    return mostTicks;
  }

  @Override
  public Stream<Site> sites() {
    return Stream.of(this);
  }

  /** The ways into the body, which lead from this site itself. */
  public List<Link> starts() {
    return inOrder(starts);
  }

  /** The ways on from this call; the one that leads to the caller's site is the return. */
  public List<Link> exits() {
    return inOrder(exits);
  }

  Site callee(Place at) {
    return callees.computeIfAbsent(at, Site::new);
  }

  private static List<Link> inOrder(Map<CallPath, Link> links) {
    return links.values().stream()
        .sorted(Comparator.comparingLong(link -> link.to().order))
        .toList();
  }
}
