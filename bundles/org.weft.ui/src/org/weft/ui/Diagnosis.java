package org.weft.ui;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.eclipse.swt.widgets.Control;
import org.weft.analysis.Messages;
import org.weft.analysis.Operations;
import org.weft.analysis.RankSet;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.model.Progress;
import org.weft.model.Units;
import org.weft.patterns.Phases;
import org.weft.render.timeline.Layers;
import org.weft.render.timeline.Look;
import org.weft.render.timeline.View;

/** Brings a session's timeline what its look needs, and follows waits and messages. */
public final class Diagnosis {
  private final Session session;
  private final Worker layers;
  private final Worker trail;
  private final Worker patterns;
  private Object loaded = this;

  public Diagnosis(Control owner, Sessions sessions, Session session) {
    this.session = session;
    Consumer<String> tell =
        message -> Dialogs.error(owner.getShell(), "The trace cannot be analysed", message);
    layers = new Worker(owner, tell);
    trail = new Worker(owner, tell);
    patterns = new Worker(owner, tell);
    sessions.follow(owner, this::load);
  }

  /**
   * Goes from the longest wait in a place to what the awaited rank did; that may hold a wait in
   * turn.
   */
  public void goToCause(Scope place) {
    session
        .timeline()
        .marks()
        .layers()
        .waits()
        .ifPresent(waits ->
            trail.replace(
                _ -> {
                  OptionalInt longest = waits.longest(place);
                  return longest.stream()
                      .mapToObj(wait -> Map.entry(waits.causeScope(wait), waits.describe(wait)))
                      .findFirst();
                },
                found ->
                    found.ifPresentOrElse(
                        cause ->
                            session.reveal(
                                cause.getKey(),
                                "Cause, on rank "
                                    + cause.getKey().ranks()
                                    + " ("
                                    + cause.getValue()
                                    + ")",
                                place),
                        () ->
                            session.select(
                                place,
                                "No waiting here"
                                    + (place.ranks().size() == 1
                                        ? ": the delay is rank " + place.ranks() + "'s own"
                                        : "")))));
  }

  /** Goes from the first send in a place to its receive, or from the last receive to its send. */
  public void followMessage(Scope place, boolean forward) {
    Trace trace = session.trace();
    Messages messages = trace.messages(Progress.NONE);
    Operations operations = messages.operations();
    trail.replace(
        _ -> {
          IntStream endpoints =
              Arrays.stream(place.locations(trace))
                  .flatMap(location ->
                      IntStream.range(
                              operations.firstAt(location, place.startTicks()),
                              operations.end(location))
                          .takeWhile(
                              operation -> operations.enterTicks(operation) <= place.endTicks()))
                  .flatMap(messages::endpointsOf)
                  .filter(endpoint ->
                      messages.isSend(endpoint) == forward
                          && messages.partner(endpoint) != Messages.UNMATCHED);
          return endpoints.reduce(
              (a, b) -> messages.ticks(b) < messages.ticks(a) == forward ? b : a);
        },
        found ->
            found.ifPresent(endpoint -> {
              int other = messages.partner(endpoint);
              session.reveal(
                  new Scope(
                      messages.enterTicks(other),
                      messages.leaveTicks(other),
                      RankSet.of(messages.rank(other))),
                  (forward ? "Receive" : "Send")
                      + " on rank "
                      + messages.rank(other)
                      + " of "
                      + Units.bytes(messages.bytes(other))
                      + (forward ? " from" : " to")
                      + " rank "
                      + messages.rank(endpoint),
                  messages.scope(endpoint));
            }));
  }

  private void load() {
    Look look = session.look();
    Optional<View> awaited = session.awaited();
    Object wanted = List.of(look, awaited, session.lifetime().isStopped());
    if (wanted.equals(loaded)) {
      return;
    }
    loaded = wanted;
    Trace trace = session.trace();
    Layers earlier = session.timeline().marks().layers();
    layers.replace(
        _ -> Layers.of(trace, look, earlier, session.lifetime()),
        next -> session.mark(marks -> marks.withLayers(next)));
    patterns.replace(
        _ -> Phases.of(trace, session.lifetime()),
        phases -> {
          session.mark(marks -> marks.withPhases(phases));
          awaited.ifPresent(view -> session.arrive(view.choice(trace, Progress.NONE)));
        });
  }
}
