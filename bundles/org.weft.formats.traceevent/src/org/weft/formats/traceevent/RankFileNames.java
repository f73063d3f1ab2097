package org.weft.formats.traceevent;

import com.google.common.base.Strings;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.weft.model.input.Inputs;

/** What the names of files say about their being the ranks of one job. */
final class RankFileNames {
  private static final Pattern NUMBER = Pattern.compile("\\d+");
  private static final Pattern RANK = Pattern.compile("(?i)rank[-_.]?(\\d{1,7})(?!\\d)");

  /** A number after one of these words counts repetitions, not processes. */
  private static final Pattern REPETITION =
      Pattern.compile("(?i)(?<![a-z])(run|trial|step|iter|iteration|epoch|v)[-_.]?\\d+");

  private RankFileNames() {}

  /** Returns what the names of a job's files share: all but numbers and PyTorch's host name. */
  static String getTemplate(Path file) {
    return NUMBER
        .matcher(Inputs.plainName(file).toLowerCase(Locale.ROOT))
        .replaceAll("0")
        .replaceFirst("^[^.]*(?=\\..*\\.pt\\.trace)", "");
  }

  /** Returns whether the names alone allow {@code files} to be the ranks of one job. */
  static boolean canBeOneJob(List<Path> files) {
    return files.stream().map(RankFileNames::getTemplate).distinct().count() == 1
        && files.stream().map(file -> findAll(REPETITION, file)).distinct().count() == 1;
  }

  /** Returns the number after the word "rank" in the name of {@code file}. */
  static Optional<Integer> parseRank(Path file) {
    return RANK.matcher(Inputs.name(file))
        .results()
        .findFirst()
        .map(match -> Integer.parseInt(match.group(1)));
  }

  /**
   * Returns a rank for each of {@code files}, which have one template: the number that is labelled
   * so, or else the one that counts from 0, or else the index in the order of the names' numbers.
   */
  static int[] inferRanks(List<Path> files) {
    if (files.stream().allMatch(file -> parseRank(file).isPresent())) {
      return files.stream().mapToInt(file -> parseRank(file).orElse(0)).toArray();
    }
    List<List<String>> numbers = files.stream().map(file -> findAll(NUMBER, file)).toList();
    for (int i = 0; i < numbers.getFirst().size(); i++) {
      int field = i;
      int[] ranks =
          numbers.stream()
              .filter(list -> field < list.size() && list.get(field).length() < 8)
              .mapToInt(list -> Integer.parseInt(list.get(field)))
              .distinct()
              .toArray();
      if (ranks.length == files.size()
          && IntStream.of(ranks).anyMatch(rank -> rank == 0)
          && IntStream.of(ranks).allMatch(rank -> rank < 2 * files.size())) {
        return ranks;
      }
    }
    List<String> keys = files.stream().map(RankFileNames::getSortKey).toList();
    List<String> sortedKeys = keys.stream().sorted().toList();
    return keys.stream().mapToInt(key -> Collections.binarySearch(sortedKeys, key)).toArray();
  }

  private static String getSortKey(Path file) {
    return NUMBER
        .matcher(Inputs.name(file))
        .replaceAll(number -> Strings.padStart(number.group(), 20, '0'));
  }

  private static List<String> findAll(Pattern pattern, Path file) {
    return pattern.matcher(Inputs.plainName(file)).results().map(MatchResult::group).toList();
  }
}
