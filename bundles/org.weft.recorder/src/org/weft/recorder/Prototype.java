package org.weft.recorder;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A function that {@code mpi.h} declares and that returns an error code.
 *
 * @param name with its prefix, {@code MPI_} or {@code MPIX_}
 * @param parameterTypes in C, without qualifiers, and with arrays as pointers
 */
record Prototype(String name, List<String> parameterTypes) {
  private static final Pattern DECLARATION =
      Pattern.compile("\\bint\\s+(MPIX?_[A-Z]\\w*)\\s*\\(([^()]*)\\)");

  /** Returns the prototypes in a preprocessed header, sorted by name. */
  static List<Prototype> parseAll(String header) {
    Map<String, Prototype> prototypes = new TreeMap<>();
    for (Matcher declaration = DECLARATION.matcher(header); declaration.find(); ) {
      List<String> types =
          Splitter.on(',')
              .trimResults()
              .omitEmptyStrings()
              .splitToStream(declaration.group(2))
              .filter(parameter -> !parameter.equals("void"))
              .map(Prototype::parseType)
              .toList();
      prototypes.put(declaration.group(1), new Prototype(declaration.group(1), types));
    }
    return List.copyOf(prototypes.values());
  }

  /** Returns the name without its prefix and without the suffix of the large-count form. */
  String getBaseName() {
    return name.replaceAll("^MPIX?_|_c$", "");
  }

  private static String parseType(String parameter) {
    return parameter.replaceAll("\\bconst\\b", "").strip().replaceFirst("(?s)\\W.*", "")
        + "*".repeat(CharMatcher.anyOf("*[").countIn(parameter));
  }
}
