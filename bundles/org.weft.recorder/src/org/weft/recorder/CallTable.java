package org.weft.recorder;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.weft.model.Collective;
import org.weft.model.Interner;
import org.weft.model.WeftException;

/** Joins {@code calls.txt} with the functions of one MPI, and generates their C wrappers. */
final class CallTable {
  private static final Splitter WORDS = Splitter.on(' ').omitEmptyStrings();
  private static final String LOCAL = "local ";
  private static final String COLLECTIVE_MACRO = "COLLECTIVE_CALL(";

  private record Row(List<String> parameters, String after, String before, boolean looksInside) {}

  private static final Row REGION_ONLY = new Row(List.of(), "", "", false);

  private final Map<String, Row> rowsByName = new HashMap<>();

  /** The recorded functions, by call index. */
  private final List<Prototype> functions;

  CallTable(String table, List<Prototype> declared) {
    List<String> localPatterns = new ArrayList<>();
    for (String line : table.lines().filter(text -> !text.matches("#.*|\\s*")).toList()) {
      if (line.startsWith(LOCAL)) {
        localPatterns.addAll(WORDS.splitToList(line.substring(LOCAL.length())));
      } else {
        addRows(line);
      }
    }
    Pattern local = Pattern.compile(String.join("|", localPatterns));
    functions =
        declared.stream()
            .filter(function -> !local.matcher(function.getBaseName()).matches())
            .toList();
  }

  /** Returns the recorded functions' names, by call index. */
  List<String> getNames() {
    return functions.stream().map(Prototype::name).toList();
  }

  /** Returns the untyped entry points of the preloaded library. */
  String generateEntryPoints() {
    StringBuilder source = new StringBuilder();
    for (int index = 0; index < functions.size(); index++) {
      Prototype function = functions.get(index);
      int count = function.parameterTypes().size();
      String signature =
          "(%s), (%s)"
              .formatted(declareParameters(count, i -> "word a" + i), join(count, i -> "a" + i));
      for (String prefix : List.of("", "P")) {
        source.append(
            "INTERPOSE(" + prefix + function.name() + ", " + index + ", " + signature + ")\n");
      }
    }
    return source.toString();
  }

  /** Returns the module's wrappers, and their table by call index. Equal ones are defined once. */
  String generateWrappers() {
    Interner<String> definitions = new Interner<>();
    StringJoiner table = new StringJoiner(", ", "PUBLIC void *const weft_wrappers[] = {", "};\n");
    for (Prototype function : functions) {
      Row row = rowsByName.getOrDefault(function.getBaseName(), REGION_ONLY);
      table.add("wrap_" + definitions.id(generateDefinition(function, row)));
    }
    return IntStream.range(0, definitions.size())
        .mapToObj(id -> "static int wrap_" + id + definitions.get(id))
        .collect(Collectors.joining("", "", table.toString()));
  }

  private void addRows(String line) {
    List<String> cells = Splitter.on('|').trimResults().splitToList(line + "|||");
    for (String name : WORDS.split(cells.get(0).replace("*", ""))) {
      addRow(name, cells, "", "COLLECTIVE", name, line.startsWith("*"));
      if (cells.get(2).startsWith(COLLECTIVE_MACRO)) {
        addRow("I" + name.toLowerCase(Locale.ROOT), cells, " request", "ICOLLECTIVE", name, false);
        addRow(name + "_init", cells, " info request", "COLLECTIVE_INIT", name, false);
      }
    }
  }

  /** Adds one form of a row; {@code entryType} and {@code blockingName} concern collectives. */
  private void addRow(
      String name,
      List<String> cells,
      String extraParameters,
      String entryType,
      String blockingName,
      boolean looksInside) {
    int operation = Collective.ofCall("MPI_" + blockingName).orElse(Collective.OTHER).ordinal();
    String request = extraParameters.isEmpty() ? "0" : "*request";
    String after =
        cells
            .get(2)
            .replace(
                COLLECTIVE_MACRO,
                COLLECTIVE_MACRO + entryType + ", " + operation + ", " + request + ", ");
    rowsByName.put(
        name,
        new Row(
            WORDS.splitToList(cells.get(1) + extraParameters), after, cells.get(3), looksInside));
  }

  /** Returns the parameter list and the body of a wrapper. */
  private static String generateDefinition(Prototype function, Row row) {
    List<String> types = function.parameterTypes();
    int count = types.size();
    if (!row.parameters.isEmpty() && row.parameters.size() != count) {
      throw new WeftException(
          "mpi.h declares %s with %s parameters, and the MPI standard with %s"
              .formatted(function.name(), count, row.parameters.size()));
    }
    IntFunction<String> names = row.parameters.isEmpty() ? i -> "a" + i : row.parameters::get;
    boolean doesIo = row.looksInside && function.getBaseName().matches("File_(?!open|set_view).*");
    return """
    ($PARAMETERS) {
      $FLAGS
      $BEFORE;
      int result = ((int (*)($PARAMETERS))call.function)($ARGUMENTS);
      if (finish_call(result)) { $AFTER; }
      return leave_call(result);
    }
    """
        .replace(
            "$PARAMETERS",
            declareParameters(
                count,
                i -> (row.parameters.isEmpty() ? "word" : types.get(i)) + " " + names.apply(i)))
        .replace(
            "$FLAGS",
            (row.looksInside ? "call.looks_inside = 1;" : "") + (doesIo ? "call.does_io = 1;" : ""))
        .replace("$BEFORE", row.before)
        .replace("$ARGUMENTS", join(count, names))
        .replace("$AFTER", row.after);
  }

  private static String declareParameters(int count, IntFunction<String> declaration) {
    return count == 0 ? "void" : join(count, declaration);
  }

  private static String join(int count, IntFunction<String> element) {
    return IntStream.range(0, count).mapToObj(element).collect(Collectors.joining(", "));
  }
}
