package org.weft.ui.timeline;

import it.unimi.dsi.fastutil.ints.IntList;
import java.awt.geom.Point2D;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.weft.analysis.Call;
import org.weft.analysis.Messages;
import org.weft.analysis.Operations;
import org.weft.analysis.RankSet;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.diagnosis.io.Accesses;
import org.weft.diagnosis.io.Joint;
import org.weft.diagnosis.waits.Steps;
import org.weft.flowgraph.CallPath;
import org.weft.model.Location;
import org.weft.model.Progress;
import org.weft.model.Units;
import org.weft.patterns.Instances;
import org.weft.patterns.Patterns;
import org.weft.render.Choice;
import org.weft.render.Ink;
import org.weft.render.timeline.Arrows;
import org.weft.render.timeline.Geometry;
import org.weft.render.timeline.Timeline;
import org.weft.ui.Session;

/** Says what lies at a point of the timeline. It reads the trace, so it runs on a worker. */
record Probe(Timeline timeline, Geometry geometry, int x, int y) {
  private static final int REACH = 3;
  private static final int WIDEST = 560;

  /** The tooltip: the message whose arrow passes here, or else the call. */
  String describe(Progress progress) {
    Trace trace = timeline.trace();
    Optional<Steps> steps = timeline.marks().layers().steps();
    if (steps.isPresent()) {
      return step(steps.get(), trace.messages(progress).operations());
    }
    OptionalInt send =
        new Arrows(trace, geometry, timeline.marks().choice(), progress)
            .near(new Point2D.Double(x, y), REACH);
    List<String> lines =
        send.isPresent()
            ? message(trace.messages(progress), send.getAsInt())
            : call().map(call -> lines(call, progress)).orElse(List.of());
    return lines.stream()
        .map(line -> Ink.fit(Ink.printable(line), Ink.PLAIN, WIDEST))
        .collect(Collectors.joining("\n"));
  }

  /** What a click here does: it chooses a pattern's instance, or else selects the call. */
  Consumer<Session> click(Progress progress) {
    Trace trace = timeline.trace();
    Optional<Choice> choice =
        // There are phases once the patterns are found, which a click must not wait for.
        geometry.get(geometry.rowAt(y)).depth() > 0 || timeline.marks().phases().isEmpty()
            ? Optional.empty()
            : instance(progress);
    Optional<Call> call =
        call()
            .filter(own ->
                own.path().depth() > 0
                    && own.enterTicks().isPresent()
                    && own.leaveTicks().isPresent());
    return session ->
        choice
            .filter(own -> !session.choice().equals(choice))
            .ifPresentOrElse(
                session::choose,
                () ->
                    call.ifPresentOrElse(
                        own ->
                            session.select(
                                new Scope(
                                    own.enterTicks().getAsLong(),
                                    own.leaveTicks().getAsLong(),
                                    RankSet.of(trace.rank(location()))),
                                trace.name(own.path()) + " on rank " + trace.rank(location())),
                        session::clear));
  }

  private Optional<Call> call() {
    int depth = geometry.get(geometry.rowAt(y)).depth();
    return Call.at(
            timeline.trace(),
            location(),
            geometry.ticksAt(x),
            depth == 0 ? CallPath.MAX_DEPTH : depth)
        .filter(call -> call.path().depth() >= depth);
  }

  /** What an I/O call has the system do, on whichever rank. */
  private Stream<String> caused(long ticks, Progress progress) {
    Accesses all = Accesses.of(timeline.trace(), progress);
    return all.in(new Scope(ticks, ticks, RankSet.of(timeline.trace().rank(location()))))
        .mapToObj(access -> {
          Joint joint =
              Joint.byCall(timeline.trace(), progress)
                  .getOrDefault(access, new Joint(all, IntList.of(access)));
          return Units.bytes(all.bytes(access))
              + (all.writes(access) ? " to " : " from ")
              + all.name(all.file(access))
              + (all.offset(access) < 0 ? "" : " at " + Units.count(all.offset(access)))
              + (joint.aggregators().size() == 0
                  ? ""
                  : "; causes "
                      + Units.count(joint.caused().count(), "system call")
                      + " of "
                      + Units.bytes(joint.caused().mapToLong(all::bytes).sum())
                      + " on "
                      + joint.aggregators().named("rank"));
        });
  }

  /** The pattern instance of the MPI call that lies here. */
  private Optional<Choice> instance(Progress progress) {
    Trace trace = timeline.trace();
    Messages messages = trace.messages(progress);
    Patterns patterns = Patterns.of(trace, progress);
    int rank = trace.rank(location());
    int next = messages.firstAt(rank, geometry.ticksAt(x));
    return IntStream.of(next, next - 1)
        .filter(endpoint ->
            endpoint >= messages.first(rank)
                && endpoint < messages.first(rank + 1)
                && messages.location(endpoint) == location())
        .filter(endpoint ->
            messages.enterTicks(endpoint) <= geometry.ticksAt(x + 1)
                && messages.leaveTicks(endpoint) >= geometry.ticksAt(x - 1))
        .map(patterns.instances()::of)
        .filter(instance -> instance != Instances.NONE)
        .mapToObj(instance -> Choice.of(patterns, instance))
        .findFirst();
  }

  private int location() {
    return geometry.location(geometry.rowAt(y));
  }

  private String step(Steps steps, Operations operations) {
    int operation = steps.operationAt(location(), geometry.stepAt(x));
    if (operation == operations.end(location()) || steps.step(operation) != geometry.stepAt(x)) {
      return "";
    }
    return Ink.printable(timeline.trace().name(operations.path(operation)))
        + " on rank "
        + operations.rank(operation)
        + "\nStep "
        + Units.count(steps.step(operation))
        + ", "
        + duration(steps.latenessTicks(operation))
        + " late";
  }

  private List<String> message(Messages messages, int send) {
    int receive = messages.partner(send);
    return List.of(
        (messages.isInternal(send) ? "Inside MPI, from rank " : "Message from rank ")
            + messages.rank(send)
            + " to rank "
            + messages.rank(receive),
        Units.bytes(messages.bytes(send)) + ", tag " + messages.tag(send),
        "Sent at "
            + instant(messages.ticks(send))
            + ", received "
            + duration(Math.abs(messages.ticks(receive) - messages.ticks(send)))
            + (messages.ticks(receive) < messages.ticks(send)
                ? " earlier, by the clocks"
                : " later"));
  }

  private List<String> lines(Call call, Progress progress) {
    Location location = timeline.trace().walk(location()).location();
    List<String> names = timeline.trace().names(call.path());
    List<String> lines = new ArrayList<>();
    lines.add(names.isEmpty() ? "Outside all regions" : names.getLast());
    if (call.enterTicks().isPresent() && call.leaveTicks().isPresent()) {
      lines.add(
          duration(call.leaveTicks().getAsLong() - call.enterTicks().getAsLong())
              + ", from "
              + instant(call.enterTicks().getAsLong()));
    }
    long ticks = geometry.ticksAt(x);
    timeline
        .marks()
        .layers()
        .waits()
        .ifPresent(waits -> {
          int wait = waits.firstAfter(location(), ticks);
          if (wait < waits.end(location()) && waits.fromTicks(wait) <= ticks) {
            lines.add(waits.describe(wait) + "; C goes to the cause");
          } else if (waits.getUnanalysed().contains(location(), ticks)) {
            lines.add("Unanalysed: what this time is spent on, or waits for, is unknown");
          }
        });
    caused(ticks, progress).forEach(lines::add);
    if (names.size() > 1) {
      lines.add("Called by " + String.join(" < ", names.reversed().subList(1, names.size())));
    }
    lines.add(
        "Rank "
            + location.rank()
            + (location.thread() == 0 ? "" : ", " + location.name())
            + (location.node().isEmpty() ? "" : " on " + location.node()));
    return lines;
  }

  private String instant(long ticks) {
    return Units.instant(
        timeline.trace().seconds(ticks), timeline.trace().seconds(geometry.ticksPerUnit()));
  }

  private String duration(long ticks) {
    return Units.seconds(timeline.trace().seconds(ticks));
  }
}
