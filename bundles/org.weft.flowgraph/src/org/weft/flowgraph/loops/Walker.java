package org.weft.flowgraph.loops;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.weft.flowgraph.CallPath;

/** Follows one thread's calls through the sites, and makes those that are new. */
abstract class Walker implements Calls.Listener {
  /** An open call; {@code last} is the site itself until it has called something. */
  private static final class Frame {
    private Site site;
    private Site last;
    private long enterTicks;
    private long lastTicks;
    private long bytes;

    Frame(Site site) {
      this.site = last = site;
    }
  }

  private final Site root;
  private final Places places;
  private final List<Frame> frames = new ArrayList<>();
  private int depth = -1;

  Walker(Site root, Places places) {
    this.root = root;
    this.places = places;
  }

  /** A link is taken, from the end of one call to the start of the next. */
  abstract void took(Link link, long fromTicks, long toTicks);

  abstract void called(Site site, long enterTicks, long leaveTicks, long bytes);

  @Override
  public final void enter(CallPath path, long ticks) {
    Site site = depth < 0 ? root : step(frames.get(depth), path, ticks);
    if (++depth == frames.size()) {
      frames.add(new Frame(site));
    }
    Frame frame = frames.get(depth);
    frame.site = frame.last = site;
    frame.enterTicks = frame.lastTicks = ticks;
    frame.bytes = 0;
  }

  @Override
  public final void leave(long ticks) {
    Frame frame = frames.get(depth--);
    if (frame.last != frame.site) {
      step(frame, frame.site.path(), ticks);
    }
    called(frame.site, frame.enterTicks, ticks, frame.bytes);
    if (depth >= 0) {
      frames.get(depth).lastTicks = ticks;
      moved(frame.bytes);
    }
  }

  @Override
  public final void moved(long bytes) {
    frames.get(depth).bytes += bytes;
  }

  private Site step(Frame frame, CallPath path, long ticks) {
    Map<CallPath, Link> ways = frame.last == frame.site ? frame.site.starts : frame.last.exits;
    Link link = ways.get(path);
    if (link == null) {
      link =
          new Link(
              frame.last,
              path == frame.site.path()
                  ? frame.site
                  : path == frame.last.path()
                      ? frame.last
                      : frame.site.callee(places.of(frame.last.place, path)));
      ways.put(path, link);
    }
    took(link, frame.lastTicks, ticks);
    frame.last = link.to();
    return link.to();
  }
}
