package org.weft.patterns;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.weft.analysis.Finding;
import org.weft.analysis.Messages;
import org.weft.analysis.Trace;
import org.weft.model.Progress;
import org.weft.model.Units;
import org.weft.patterns.PatternAnalysis.Row;

/**
 * Makes one finding for each kind of collective that a function writes by hand. It instructs only
 * if the trace shows no reason why an MPI collective might change the program; otherwise it asks.
 */
final class CollectiveFindings {
  private static final String RULE = "hand_written_collective";
  private static final int MAX_LISTED_PATTERNS = 3;

  /** For each kind, the question about the code that decides whether its MPI call fits. */
  private static final Map<String, String> QUESTIONS =
      Map.of(
          "broadcast", "Does every rank receive the root's data unchanged?",
          "scatter", "Does each rank receive just its block of the root's data?",
          "gather", "Does the root only collect one block from each rank?",
          "reduce", "Is the data only combined, by one associative operation, for the root?",
          "allgather", "Does every rank end up with every rank's block, unchanged?",
          "allreduce", "Does every rank end up with the same reduction of all ranks' data?",
          "alltoall", "Is each rank's data for all others ready before the first message arrives?",
          "reduce_scatter", "Does each rank end up with one block of a reduction over all ranks?",
          "scan", "Does each rank end up with the reduction over the ranks up to itself?",
          "barrier", "Do these messages only make each rank wait for all others?");

  private final Trace trace;
  private final Patterns patterns;
  private final Messages messages;

  CollectiveFindings(Trace trace, Patterns patterns, Progress progress) {
    this.trace = trace;
    this.patterns = patterns;
    messages = trace.messages(progress);
  }

  List<Finding> create(List<Row> rows) {
    return rows.stream()
        .filter(row -> row.pattern().shape().isCollective())
        .sorted(Comparator.comparingDouble(Row::mpiSeconds).reversed())
        .collect(
            Collectors.groupingBy(
                row -> List.of(row.pattern().name(), Iterables.getLast(row.place(), "")),
                LinkedHashMap::new,
                Collectors.toList()))
        .values()
        .stream()
        .map(this::createFinding)
        .toList();
  }

  /** Takes the rows of one kind and one function, the most costly first. */
  private Finding createFinding(List<Row> rows) {
    Row first = rows.getFirst();
    List<Pattern> members = rows.stream().map(Row::pattern).toList();
    boolean isOverlapped = members.stream().anyMatch(this::isOverlapped);
    List<String> doubts = listDoubts(members, isOverlapped);
    String summary =
        first.pattern().name()
            + " written by hand"
            + (first.place().isEmpty() ? "" : " in " + first.place().getLast());
    return new Finding(
        RULE,
        doubts.isEmpty() ? summary : summary + "?",
        rows.stream().mapToDouble(Row::mpiSeconds).sum(),
        patterns.scope(first.slowest()),
        first.place(),
        String.join(" ", Iterables.concat(describeRows(rows), doubts)),
        createRemedy(members, doubts.isEmpty(), isOverlapped));
  }

  private static List<String> describeRows(List<Row> rows) {
    List<String> sentences = new ArrayList<>();
    for (Row row : rows.subList(0, Math.min(rows.size(), MAX_LISTED_PATTERNS))) {
      Pattern pattern = row.pattern();
      sentences.add(
          "%s: %s on ranks %s%s, %s, with %s in all."
              .formatted(
                  pattern.id(),
                  pattern.title(),
                  pattern.groups().getFirst().ranks(),
                  pattern.groups().size() > 1 ? " and the other groups" : "",
                  Units.count(row.instances(), "time"),
                  Units.count(row.messages(), "point-to-point message")));
    }
    if (rows.size() > MAX_LISTED_PATTERNS) {
      sentences.add(
          "The cost includes %s."
              .formatted(Units.count(rows.size() - MAX_LISTED_PATTERNS, "further pattern")));
    }
    long callPathCount = rows.stream().map(Row::place).distinct().count();
    if (callPathCount > 1) {
      sentences.add("The function is reached by " + Units.count(callPathCount, "call path") + ".");
    }
    return sentences;
  }

  /** Returns a sentence for each reason why the patterns may be no blocking collective. */
  private List<String> listDoubts(List<Pattern> members, boolean isOverlapped) {
    List<String> doubts = new ArrayList<>();
    List<String> otherKinds =
        listKinds(members).stream()
            .filter(kind -> Shape.mpiCall(kind).isEmpty())
            .map(kind -> "a " + kind.replace('_', '-'))
            .toList();
    if (!otherKinds.isEmpty()) {
      doubts.add("The same messages also fit " + String.join(" or ", otherKinds) + " pattern.");
    }
    if (members.stream().anyMatch(CollectiveFindings::duplicatesContributions)) {
      doubts.add("Unless the rank count is a power of two, a sum would count some ranks twice.");
    }
    if (!members.getFirst().example().hasSizes()) {
      doubts.add("The trace has no message sizes, which tell the collectives apart.");
    }
    if (members.stream().anyMatch(CollectiveFindings::isSignal)) {
      doubts.add("The messages are empty, and a collective without data need not synchronise.");
    }
    if (members.stream().anyMatch(this::isLinearOnSubset)) {
      doubts.add("Only some ranks take part, and they may just be neighbours.");
    }
    if (members.stream().anyMatch(this::computesBeforeForwarding)) {
      doubts.add("Computation or I/O lies between its messages.");
    }
    if (isOverlapped) {
      doubts.add(
          "Ranks poll or handle other messages while it runs, so a blocking call could deadlock.");
    }
    return doubts;
  }

  private String createRemedy(List<Pattern> members, boolean isCertain, boolean isOverlapped) {
    List<String> calls =
        listKinds(members).stream()
            .flatMap(kind -> Shape.mpiCall(kind).stream())
            .map(call ->
                isOverlapped ? "MPI_I" + Ascii.toLowerCase(call.substring("MPI_".length())) : call)
            .toList();
    String call =
        calls.getFirst()
            + (members.stream()
                    .anyMatch(pattern -> BlockSizes.areUnequal(pattern.shape(), pattern.example()))
                ? "v"
                : "");
    String communicator =
        members.stream()
                .allMatch(pattern -> pattern.groups().getFirst().ranks().size() == trace.ranks())
            ? ""
            : ", on a communicator of the ranks that take part";
    String otherCalls = String.join(" or ", calls.subList(1, calls.size()));
    if (isCertain) {
      return otherCalls.isEmpty()
          ? "Call %s instead%s.".formatted(call, communicator)
          : "Call %s or %s instead%s, whichever fits what the code does with the data."
              .formatted(call, otherCalls, communicator);
    }
    return "%s If so, %s can replace the messages%s."
            .formatted(QUESTIONS.get(members.getFirst().shape().kind()), call, communicator)
        + (otherCalls.isEmpty() ? "" : " They would look the same for " + otherCalls + ".");
  }

  /** Returns the patterns' kind, and then those that the trace cannot rule out. */
  private static List<String> listKinds(List<Pattern> members) {
    return members.stream()
        .map(Pattern::shape)
        .flatMap(shape -> Stream.concat(Stream.of(shape.kind()), shape.couldBe().stream()))
        .distinct()
        .toList();
  }

  private boolean isOverlapped(Pattern pattern) {
    return pattern.instances().intStream().anyMatch(patterns::isInterleaved)
        || Arrays.stream(patterns.getExampleEndpoints(pattern))
            .mapToObj(endpoint -> messages.operations().path(messages.operation(endpoint)))
            .anyMatch(
                path -> path.depth() > 0 && trace.definitions().region(path.region()).polls());
  }

  private boolean isLinearOnSubset(Pattern pattern) {
    return pattern.shape().algorithm().equals("linear")
        && pattern.example().ranks() < trace.ranks();
  }

  private boolean computesBeforeForwarding(Pattern pattern) {
    return Forwarding.measure(
            trace, messages, pattern.example(), patterns.getExampleEndpoints(pattern))
        .isDelayed();
  }

  private static boolean duplicatesContributions(Pattern pattern) {
    return pattern.shape().kind().equals("allreduce")
        && pattern.shape().algorithm().equals("dissemination")
        && Integer.bitCount(pattern.example().ranks()) > 1;
  }

  private static boolean isSignal(Pattern pattern) {
    return !pattern.shape().kind().equals("barrier")
        && pattern.example().hasOneSize()
        && pattern.example().bytes(0) == 0;
  }
}
