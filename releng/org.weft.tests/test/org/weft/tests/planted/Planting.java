package org.weft.tests.planted;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.weft.tests.support.Run;

/**
 * A run on 64 ranks that holds the whole {@link Catalogue}. Each pattern has its own function, a
 * random set and order of ranks, and a random style of calls, with one tag or a tag per round.
 * Unrelated messages pass between the functions and, from a helper, in the middle of them.
 */
public final class Planting {
  private static final int WORLD = 64;
  private static final int REPEATS = 3;

  /** A planted pattern; {@code members} are the world ranks of its own. */
  public record Truth(String function, Schedule schedule, int[] members, int instances) {
    public boolean isNearMiss() {
      return schedule.kind().equals(Catalogue.NEAR_MISS);
    }
  }

  private enum Style {
    BLOCKING,
    WRAPPED,
    NON_BLOCKING,
    ANY_ORDER
  }

  private final Random random;
  private final Run run = new Run(WORLD);
  private final List<Truth> truths = new ArrayList<>();

  public Planting(long seed) {
    random = new Random(new Random(seed).nextLong());
    List<Runnable> body = new ArrayList<>();
    for (Schedule schedule : Catalogue.all(random)) {
      List<Integer> ranks = new ArrayList<>(IntStream.range(0, WORLD).boxed().toList());
      Collections.shuffle(ranks, random);
      List<Integer> members = ranks.subList(0, schedule.size);
      if (schedule.ordered || random.nextBoolean()) {
        Collections.sort(members);
        Collections.rotate(
            members,
            schedule.ordered || !schedule.grid().isEmpty() ? 0 : random.nextInt(schedule.size));
      }
      Truth truth =
          new Truth(
              "f" + truths.size(),
              schedule,
              Ints.toArray(members),
              REPEATS * schedule.iterationCount);
      truths.add(truth);
      Style style = Style.values()[random.nextInt(Style.values().length)];
      int communicator = random.nextBoolean() ? Run.WORLD : run.communicator(truth.members);
      boolean disturbed = random.nextInt(3) == 0;
      IntUnaryOperator tags =
          schedule.tagOfRound.orElse(random.nextInt(3) == 0 ? round -> round : _ -> 0);
      body.add(
          () -> run.in(truth.function, () -> plant(truth, style, communicator, disturbed, tags)));
      body.add(() -> noise("between", random.nextInt(3) * 10));
    }
    Collections.shuffle(body, random);
    run.in("main", () -> IntStream.range(0, REPEATS).forEach(_ -> body.forEach(Runnable::run)));
  }

  public Run run() {
    return run;
  }

  public List<Truth> truths() {
    return truths;
  }

  private void plant(
      Truth truth, Style style, int communicator, boolean disturbed, IntUnaryOperator tags) {
    int disturbance = disturbed ? random.nextInt(truth.schedule.rounds.size()) : -1;
    List<List<Schedule.Message>> rounds = truth.schedule.rounds;
    for (int index = 0; index < rounds.size() * truth.schedule.iterationCount; index++) {
      List<Schedule.Message> round = rounds.get(index % rounds.size());
      int tag = tags.applyAsInt(index);
      if (truth.schedule.computes) {
        IntStream.of(truth.members).forEach(member -> run.rank(member).compute(Run.MS));
      }
      run.each(rank -> rank.using(communicator));
      List<Schedule.Message> arrivals = new ArrayList<>(round);
      if (style == Style.ANY_ORDER) {
        Collections.shuffle(arrivals, random);
      }
      round.forEach(message ->
          call(
              truth.members[message.from()],
              style,
              "put",
              rank -> rank.send(truth.members[message.to()], tag, message.bytes()),
              rank -> rank.isend(truth.members[message.to()], tag, message.bytes())));
      arrivals.forEach(message ->
          call(
              truth.members[message.to()],
              style,
              "get",
              rank -> rank.receive(truth.members[message.from()], tag, message.bytes()),
              rank -> rank.ireceive(truth.members[message.from()], tag, message.bytes())));
      if (style == Style.NON_BLOCKING) {
        round.stream()
            .flatMap(message -> Stream.of(message.from(), message.to()))
            .distinct()
            .forEach(own -> run.rank(truth.members[own]).waitAll());
      }
      if (disturbance-- == 0) {
        noise("report", 12);
      }
    }
  }

  private void call(
      int id,
      Style style,
      String wrapper,
      Consumer<Run.Rank> blocking,
      Consumer<Run.Rank> immediate) {
    Run.Rank rank = run.rank(id);
    switch (style) {
      case NON_BLOCKING -> immediate.accept(rank);
      case WRAPPED -> {
        blocking.accept(rank.enter(wrapper));
        rank.leave(wrapper);
      }
      default -> blocking.accept(rank);
    }
  }

  private void noise(String function, int messages) {
    run.each(rank -> rank.using(Run.WORLD))
        .in(
            function,
            () -> {
              for (int i = 0; i < messages; i++) {
                int from = random.nextInt(WORLD);
                int to = (from + 1 + random.nextInt(WORLD - 1)) % WORLD;
                long bytes = 8L * random.nextInt(50);
                run.rank(from).send(to, 0, bytes);
                run.rank(to).receive(from, 0, bytes);
              }
            });
  }
}
