package org.weft.diagnosis.overheads;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.weft.analysis.Placed;
import org.weft.analysis.RankSet;
import org.weft.analysis.Scope;

/** Time, split into useful work and the classes of overhead, with the counts of the useful part. */
public final class Account implements Placed {
  private static final int CLASSES = Overhead.values().length;

  private final double[] seconds = new double[CLASSES];
  private final double[] waiting = new double[CLASSES];
  private final Map<String, Double> counts = new TreeMap<>();
  private double useful;
  private long calls;
  private Scope longest = new Scope(0, 0, RankSet.of(0));

  public double usefulSeconds() {
    return useful;
  }

  public double seconds(Overhead overhead) {
    return seconds[overhead.ordinal()];
  }

  public double waitingSeconds(Overhead overhead) {
    return waiting[overhead.ordinal()];
  }

  public double overheadSeconds() {
    return Arrays.stream(seconds).sum();
  }

  public double waitingSeconds() {
    return Arrays.stream(waiting).sum();
  }

  /** Returns the analysed time of data movement and barriers that is not waiting. */
  double getTransferSeconds() {
    return Stream.of(Overhead.values())
        .filter(Overhead::hasTransfer)
        .mapToDouble(overhead -> seconds(overhead) - waitingSeconds(overhead))
        .sum();
  }

  /** Returns {@link #getTransferSeconds} without file access. */
  double getCommunicationTransferSeconds() {
    return getTransferSeconds() - seconds(Overhead.IO) + waitingSeconds(Overhead.IO);
  }

  /** Returns the class of overhead that has the most time. */
  Overhead getLargestClass() {
    return Stream.of(Overhead.values())
        .max(Comparator.comparingDouble(this::seconds))
        .orElseThrow();
  }

  public double totalSeconds() {
    return useful + overheadSeconds();
  }

  public long calls() {
    return calls;
  }

  /** By counter. */
  public Map<String, Double> counts() {
    return counts;
  }

  /** The instructions of the useful work, or 0 if they were not counted. */
  public double instructions() {
    return count("(?i)(PAPI_TOT_INS|instructions|PERF_COUNT_HW_INSTRUCTIONS)\\b.*");
  }

  public double cycles() {
    return count("(?i)(PAPI_TOT_CYC|(cpu-)?cycles|PERF_COUNT_HW_CPU_CYCLES)\\b.*");
  }

  /** Instructions per cycle, if both were counted. */
  public @Nullable Double ipc() {
    return instructions() > 0 && cycles() > 0 ? Double.valueOf(instructions() / cycles()) : null;
  }

  /** The longest stretch of overhead, or of useful work if there is none. */
  @Override
  public Scope place() {
    return longest;
  }

  void spend(Optional<Overhead> overhead, double time, double waited, Scope place) {
    overhead.ifPresentOrElse(
        own -> {
          seconds[own.ordinal()] += time;
          waiting[own.ordinal()] += Math.min(time, waited);
        },
        () -> useful += time);
    longest = place;
  }

  void count(String counter, double amount) {
    counts.merge(counter, amount, Double::sum);
  }

  void call(long times) {
    calls += times;
  }

  /** Adds all but the calls. */
  void add(Account other) {
    boolean mine = overheadSeconds() > 0;
    if (mine == other.overheadSeconds() > 0 ? other.longest.ticks() > longest.ticks() : !mine) {
      longest = other.longest;
    }
    useful += other.useful;
    Arrays.setAll(seconds, i -> seconds[i] + other.seconds[i]);
    Arrays.setAll(waiting, i -> waiting[i] + other.waiting[i]);
    other.counts.forEach(this::count);
  }

  private double count(String name) {
    return counts.entrySet().stream()
        .filter(own -> own.getKey().matches(name))
        .mapToDouble(Map.Entry::getValue)
        .findFirst()
        .orElse(0);
  }
}
