package org.weft.diagnosis;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import java.util.Locale;
import java.util.Optional;
import java.util.function.DoublePredicate;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import org.weft.analysis.RankSet;
import org.weft.model.Units;

/**
 * What calls to look for, as in {@code MPI_Send rank:0-3 duration>1ms bytes>=4k tag:7 comm:world
 * pattern:halo}. A bare word is part of a region's name, and all terms must hold.
 */
public final class Query {
  public static final String EXAMPLE =
      "MPI_Send rank:0-3 duration>1ms bytes>=4k tag:7 comm:world pattern:halo";
  private static final java.util.regex.Pattern TERM =
      java.util.regex.Pattern.compile("(?i)([a-z]+)(:(?!:)|[<>]=?|=)(.+)");
  private static final java.util.regex.Pattern SIZE =
      java.util.regex.Pattern.compile("(?i)(-?\\d+(?:\\.\\d+)?)([kmg]?)b?");

  Predicate<String> region = _ -> true;
  IntPredicate rank = _ -> true;
  DoublePredicate seconds = _ -> true;
  DoublePredicate bytes = _ -> true;
  Optional<DoublePredicate> tag = Optional.empty();
  Predicate<String> communicator = _ -> true;
  Optional<String> pattern = Optional.empty();
  boolean needsTraffic;

  /** Throws an {@link IllegalArgumentException} that says what is wrong. */
  public Query(String text) {
    for (String word : Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().split(text)) {
      Matcher term = TERM.matcher(word);
      if (term.matches()) {
        add(Ascii.toLowerCase(term.group(1)), term.group(2), term.group(3));
      } else {
        add("region", ":", word);
      }
    }
  }

  /** The text, if it makes sense; else as the constructor. */
  public static String checked(String text) {
    return Optional.of(new Query(text)).map(_ -> text).orElseThrow();
  }

  private void add(String key, String relation, String value) {
    Preconditions.checkArgument(
        relation.matches("[:=]") || !key.matches("region|comm|communicator|pattern"),
        "a %s has a name and no size; write %s:%s",
        key,
        key,
        value);
    Preconditions.checkArgument(
        pattern.isEmpty() || !key.equals("pattern"), "give only one pattern");
    Predicate<String> holds =
        name -> name.toLowerCase(Locale.ROOT).contains(value.toLowerCase(Locale.ROOT));
    switch (key) {
      case "region" -> region = region.and(holds);
      case "rank", "ranks" ->
          rank =
              rank.and(
                  relation.matches("[:=]")
                      ? RankSet.parse(value)::contains
                      : compared(relation, number(value))::test);
      case "duration" -> seconds = seconds.and(compared(relation, Units.parseSeconds(value)));
      case "bytes" -> bytes = bytes.and(compared(relation, number(value)));
      case "tag" -> tag = Optional.of(tag.orElse(_ -> true).and(compared(relation, number(value))));
      case "comm", "communicator" ->
          communicator = communicator.and(value.matches("\\d+") ? value::equals : holds);
      case "pattern" -> pattern = Optional.of(value);
      default ->
          throw new IllegalArgumentException(
              "'" + key + "' is nothing to search by; try " + EXAMPLE);
    }
    needsTraffic |= !key.matches("region|ranks?|duration");
  }

  private static double number(String text) {
    Matcher size = SIZE.matcher(text);
    Preconditions.checkArgument(size.matches(), "'%s' is not a number, such as 512 or 4k", text);
    return Double.parseDouble(size.group(1))
        * Math.pow(
            1000,
            size.group(2).isEmpty() ? 0 : 1 + "kmg".indexOf(Ascii.toLowerCase(size.group(2))));
  }

  private static DoublePredicate compared(String relation, double limit) {
    boolean below = relation.startsWith("<");
    boolean above = relation.startsWith(">");
    boolean equal = !relation.matches("[<>]");
    return value -> value < limit ? below : value > limit ? above : equal;
  }
}
