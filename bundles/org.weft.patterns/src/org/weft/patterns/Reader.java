package org.weft.patterns;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.weft.analysis.RankSet;
import org.weft.model.Extensions;
import org.weft.model.Progress;

/** Reads an exchange as instances of patterns. A structure that recurs is remembered. */
final class Reader {
  private final List<Recognizer> recognizers =
      Extensions.of(Recognizer.POINT, Recognizer.class).stream()
          .sorted(
              Comparator.comparingInt(extension ->
                  Objects.requireNonNullElse(Ints.tryParse(extension.attribute("order")), 0)))
          .map(Extensions.Extension::create)
          .toList();
  private final Memo<Optional<Shape>> shapes = new Memo<>(1 << 24);
  private final Memo<List<Claim>> readings = new Memo<>(1 << 23);
  private final Progress progress;

  Reader(Progress progress) {
    this.progress = progress;
  }

  /** Claims that cover each step once. */
  List<Claim> read(Exchange exchange) {
    return readings.get(
        exchange.key(),
        exchange.steps(),
        () -> {
          int[] all = new int[exchange.steps()];
          Arrays.setAll(all, step -> step);
          List<int[]> components = exchange.components(all);
          return components.size() == 1
              ? readConnected(exchange, all)
              : readApart(exchange, components);
        });
  }

  /** What the first recognizer that knows a connected exchange says of it. */
  Optional<Shape> recognize(Exchange exchange) {
    progress.advance(0);
    return shapes.get(
        exchange.key(),
        exchange.steps(),
        () ->
            first(recognizer -> recognizer.recognize(exchange))
                .map(shape -> exchange.hasSizes() ? shape : shape.withUnknownSizes()));
  }

  /** Reads each of the {@link Halves} of a claim by itself, or else each of its rounds. */
  List<Claim> readRounds(Exchange exchange, Claim claim) {
    Exchange part = exchange.part(claim.steps());
    List<int[]> rounds =
        Halves.find(claim.shape(), part).map(Halves::toList).orElseGet(part::splitIntoRounds);
    return readApart(part, rounds).stream().map(round -> round.within(claim.steps())).toList();
  }

  Optional<Shape> recognizeTogether(Shape each, List<RankSet> groups, int worldRanks) {
    return first(recognizer -> recognizer.recognizeTogether(each, groups, worldRanks));
  }

  private Optional<Shape> first(Function<Recognizer, Optional<Shape>> question) {
    return recognizers.stream().map(question).flatMap(Optional::stream).findFirst();
  }

  /**
   * Tries the whole, its periods, one round after another, and each tag by itself; fewer instances
   * break a tie.
   */
  private List<Claim> readConnected(Exchange exchange, int[] all) {
    Shape whole = recognize(exchange).orElse(Claim.UNNAMED);
    List<List<Claim>> options = new ArrayList<>();
    options.add(List.of(new Claim(whole, all)));
    // Single messages explain no more than any name that two have together.
    if (whole.partial() && (exchange.messages() > 2 || whole.equals(Claim.UNNAMED))) {
      Optional<Periods> periods = Periods.find(exchange);
      if (periods.isPresent()) {
        return periods.get().read(this);
      }
      List<Claim> rounds = new RoundParser(exchange, this).parse();
      if (rounds.stream().noneMatch(claim -> claim.shape().partial())) {
        return rounds;
      }
      options.add(rounds);
      List<int[]> byTag = Exchange.split(all, exchange::tag);
      if (byTag.size() > 1) {
        options.add(
            readApart(exchange, byTag).stream()
                .flatMap(claim -> rejectTagArtifacts(exchange, claim).stream())
                .toList());
      }
    }
    return Collections.max(
        options, Comparator.comparingLong(Claim::score).thenComparingInt(claims -> -claims.size()));
  }

  private List<Claim> readApart(Exchange exchange, List<int[]> parts) {
    List<Claim> claims = new ArrayList<>();
    for (int[] part : parts) {
      read(exchange.part(part)).forEach(claim -> claims.add(claim.within(part)));
    }
    return claims;
  }

  /**
   * Replaces a collective that only the split by tag produces. Where the tag is the sender's or the
   * receiver's rank, any traffic falls into stars; where it is the direction, the shifts of a loop
   * join into rings across the other messages of their iterations.
   */
  private List<Claim> rejectTagArtifacts(Exchange exchange, Claim claim) {
    if (!claim.shape().isCollective()) {
      return List.of(claim);
    }
    Exchange part = exchange.part(claim.steps());
    if (part.isRepeatedShift() && claim.isInterleaved(exchange)) {
      return readRounds(exchange, claim);
    }
    boolean isStar = part.messages() == part.ranks() - 1 && part.flow().depth() == 1;
    return List.of(
        isStar && part.ranks() < exchange.ranks()
            ? new Claim(Claim.UNNAMED, claim.steps())
            : claim);
  }
}
