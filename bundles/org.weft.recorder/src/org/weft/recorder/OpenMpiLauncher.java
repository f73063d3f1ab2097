package org.weft.recorder;

import com.google.common.base.Splitter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.weft.model.input.Inputs;
import org.weft.model.input.Tool;

/**
 * Makes Open MPI's {@code mpirun} forward environment variables to the ranks on other nodes. It has
 * two ways, {@code -x} and the parameter {@value #LIST}, and refuses a job that uses both.
 */
final class OpenMpiLauncher {
  private static final String LIST = "mca_base_env_list";
  private static final String DELIMITER = LIST + "_delimiter";
  private static final String VARIABLE_PREFIX = "OMPI_MCA_";

  /** The options that name parameter files, and the parameters that they stand for. */
  private static final Map<String, String> FILE_OPTIONS =
      Map.of("--?tune", "mca_base_envar_file_prefix", "--?am", "mca_base_param_file_prefix");

  private OpenMpiLauncher() {}

  static boolean isLauncher(Path program) {
    return Inputs.name(program).matches("(mpirun|mpiexec|orterun)(\\.openmpi)?")
        && Tool.output(List.of(program.toString(), "--version")).orElse("").contains("Open");
  }

  /**
   * Changes the command or the environment of {@code job} so that it forwards {@code variables}.
   * Where the user assigns one of them for the ranks, its function updates that value.
   */
  static void forwardVariables(
      Path launcher, ProcessBuilder job, Map<String, UnaryOperator<String>> variables) {
    List<String> words = new ArrayList<>(job.command());
    String parameters = queryParameters(launcher, words);
    String delimiter =
        findParameter(DELIMITER, job, parameters).filter(text -> text.length() == 1).orElse(";");
    Optional<String> list = findParameter(LIST, job, parameters);
    // Of two entries for one variable the later counts, so the added ones come first.
    if (list.isPresent()) {
      String extended =
          Stream.concat(
                  variables.keySet().stream(),
                  Splitter.on(delimiter)
                      .omitEmptyStrings()
                      .splitToStream(list.get())
                      .map(entry -> updateAssignment(entry, variables)))
              .collect(Collectors.joining(delimiter));
      int index = findValueIndex(words, LIST);
      if (index >= 0) {
        words.set(index, extended);
      }
      job.environment().put(VARIABLE_PREFIX + LIST, extended);
    } else {
      List<String> options =
          variables.keySet().stream().flatMap(name -> Stream.of("-x", name)).toList();
      for (int i = words.size() - 1; i >= 0; i--) {
        if (i == 0 || words.get(i).equals(":")) {
          // Each program of an MPMD command has its own options.
          words.addAll(i + 1, options);
        } else if (words.get(i - 1).equals("-x")) {
          words.set(i, updateAssignment(words.get(i), variables));
        }
      }
    }
    job.command(words);
  }

  private static String updateAssignment(
      String entry, Map<String, UnaryOperator<String>> variables) {
    List<String> parts = Splitter.on('=').limit(2).splitToList(entry);
    UnaryOperator<String> update = variables.get(parts.getFirst());
    return update == null || parts.size() == 1
        ? entry
        : parts.getFirst() + "=" + update.apply(parts.getLast());
  }

  /** Returns a parameter from the command line, else the environment, else a parameter file. */
  private static Optional<String> findParameter(
      String name, ProcessBuilder job, String parameters) {
    int index = findValueIndex(job.command(), name);
    if (index >= 0) {
      return Optional.of(job.command().get(index));
    }
    Matcher value = Pattern.compile("(?m):" + name + ":value:(\"?)(.+)\\1$").matcher(parameters);
    return Optional.ofNullable(job.environment().get(VARIABLE_PREFIX + name))
        .or(() -> value.find() ? Optional.of(value.group(2)) : Optional.empty());
  }

  /** Returns the index of the value in {@code --mca name value}, or -1. */
  private static int findValueIndex(List<String> words, String name) {
    for (int i = 1; i + 2 < words.size(); i++) {
      if (words.get(i).matches("--?(g|o)?mca") && words.get(i + 1).equals(name)) {
        return i + 2;
      }
    }
    return -1;
  }

  /** Returns what {@code ompi_info} reads from the parameter files that the job would read. */
  private static String queryParameters(Path launcher, List<String> words) {
    List<String> command = new ArrayList<>(List.of("env"));
    for (int i = 1; i + 1 < words.size(); i++) {
      for (Map.Entry<String, String> option : FILE_OPTIONS.entrySet()) {
        if (words.get(i).matches(option.getKey())) {
          command.add(VARIABLE_PREFIX + option.getValue() + "=" + words.get(i + 1));
        }
      }
      if (words.get(i).matches("mca_(base_)?param_files|mca_base_\\w+_file_prefix")) {
        command.add(VARIABLE_PREFIX + words.get(i) + "=" + words.get(i + 1));
      }
    }
    command.add(launcher.resolveSibling("ompi_info").toString());
    command.addAll(List.of("--param", "mca", "base", "--level", "9", "--parsable"));
    return Tool.output(command).orElse("");
  }
}
