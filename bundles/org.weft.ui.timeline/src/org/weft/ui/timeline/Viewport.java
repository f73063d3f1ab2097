package org.weft.ui.timeline;

import org.weft.analysis.RankSet;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;

/** How a view moves. It never leaves the run, and never shrinks to nothing. */
record Viewport(Trace trace, Scope view) {
  private static final long SHORTEST_TICKS = 10;

  /** Scales the range of time, keeping one instant in its place. */
  Scope zoomed(double factor, long atTicks) {
    double span = Math.max(SHORTEST_TICKS, span() * factor);
    return during(atTicks - (atTicks - view.startTicks()) * span / Math.max(1, span()), span);
  }

  Scope panned(double ticks) {
    return during(view.startTicks() + ticks, span());
  }

  Scope centred(long ticks) {
    return during(ticks - span() / 2.0, span());
  }

  /** Scales the count of ranks, keeping one in its place. */
  Scope ranksZoomed(double factor, int atRank) {
    int count = view.ranks().size();
    int next = (int) (factor < 1 ? Math.floor(count * factor) : Math.ceil(count * factor));
    return ranks(atRank - (atRank - view.ranks().first()) * next / count, next);
  }

  Scope scrolled(int ranks) {
    return ranks(view.ranks().first() + ranks, view.ranks().size());
  }

  long span() {
    return view.ticks();
  }

  boolean showsAllRanks() {
    return view.ranks().size() == trace.ranks();
  }

  private Scope during(double startTicks, double spanTicks) {
    long span = Math.min(trace.endTicks(), Math.round(spanTicks));
    long start = Math.clamp(Math.round(startTicks), 0, trace.endTicks() - span);
    return view.during(start, start + span);
  }

  private Scope ranks(int first, int count) {
    int size = Math.clamp(count, 1, trace.ranks());
    int start = Math.clamp(first, 0, trace.ranks() - size);
    return new Scope(view.startTicks(), view.endTicks(), RankSet.range(start, start + size));
  }
}
