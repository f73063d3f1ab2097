package org.weft.formats.otf2;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.weft.model.Category;
import org.weft.model.Collective;
import org.weft.model.MpiNames;
import org.weft.model.Region;

/** Converts between OTF2's region definitions, with their roles and paradigms, and regions. */
final class Regions {
  /** The source file by which Score-P marks, and Scalasca recognises, a function of MPI. */
  private static final String MPI_FILE = "MPI";

  /** The description that holds the call site of an MPI call, whose source file is taken. */
  private static final Pattern CALL_SITE = Pattern.compile("(?s)Called at (.*):(\\d{1,9})");

  private static final int PARADIGM_UNKNOWN = 0;
  private static final int PARADIGM_USER = 1;
  private static final int PARADIGM_COMPILER = 2;
  private static final int PARADIGM_MEASUREMENT_SYSTEM = 6;
  private static final int PARADIGM_PTHREAD = 7;
  private static final int PARADIGM_OPENACC = 18;
  private static final int PARADIGM_SAMPLING = 21;
  private static final int PARADIGM_NONE = 22;

  private static final int FUNCTION = 1;
  private static final int WRAPPER = 2;
  private static final int BARRIER = 15;
  private static final int ONE_TO_ALL = 23;
  private static final int ALL_TO_ONE = 24;
  private static final int ALL_TO_ALL = 25;
  private static final int OTHER_COLLECTIVE = 26;
  private static final int FILE_IO = 27;
  private static final int POINT_TO_POINT = 28;
  private static final int RMA = 29;
  private static final int ARTIFICIAL = 31;
  private static final int FILE_IO_METADATA = 38;

  /** The paradigms of the program's own code and of the libraries that compute for it. */
  private static final Set<Integer> PROGRAM_PARADIGMS =
      Set.of(PARADIGM_UNKNOWN, PARADIGM_USER, PARADIGM_COMPILER, PARADIGM_SAMPLING, PARADIGM_NONE);

  /**
   * The roles that are no useful work in any paradigm: barriers, task wait, collectives,
   * point-to-point, RMA, data transfer, thread creation and thread wait.
   */
  private static final Set<Integer> SYNCHRONIZING_ROLES =
      Set.of(
          BARRIER,
          16,
          22,
          ONE_TO_ALL,
          ALL_TO_ONE,
          ALL_TO_ALL,
          OTHER_COLLECTIVE,
          POINT_TO_POINT,
          RMA,
          30,
          32,
          33);

  /**
   * The roles that are no useful work in a runtime's paradigm: wrapper, critical, atomic, flush,
   * ordered, task creation and the three of memory management.
   */
  private static final Set<Integer> RUNTIME_ROLES = Set.of(WRAPPER, 12, 14, 17, 18, 21, 35, 36, 37);

  /** Tracers give these the same role as the program's own outermost region. */
  private static final Map<String, Category> TRACER_REGIONS =
      Map.of(
          "TRACE BUFFER FLUSH", Category.TRACER,
          "BUFFER FLUSH", Category.TRACER,
          "flush_cupti_activity_buffer", Category.TRACER,
          "EZTrace finalize", Category.TRACER,
          "MEASUREMENT OFF", Category.UNANALYSED,
          "COMPUTE IDLE", Category.IDLE,
          "!$omp idle", Category.IDLE,
          "WAIT FOR COMMAND QUEUE", Category.RUNTIME);

  private final GlobalDefinitions definitions;

  /** Whether any region has the paradigm MPI. EZTrace gives all of them the paradigm USER. */
  private final boolean marksMpi;

  Regions(GlobalDefinitions definitions) {
    this.definitions = definitions;
    marksMpi =
        definitions.functions.values().stream()
            .anyMatch(function -> function.paradigm() == GlobalDefinitions.MPI);
  }

  Region toRegion(GlobalDefinitions.Function function) {
    String name = definitions.string(function.name());
    String file = definitions.string(function.file());
    String description = definitions.string(function.description());
    Category category =
        findMpiCategory(name, function).orElseGet(() -> getCategory(name, description, function));
    Matcher callSite = CALL_SITE.matcher(description);
    if (!file.equals(MPI_FILE)) {
      return new Region(name, category, file, Math.max(0, function.line()));
    }
    return callSite.matches()
        ? new Region(name, category, callSite.group(1), Integer.parseInt(callSite.group(2)))
        : new Region(name, category, "", 0);
  }

  private Optional<Category> findMpiCategory(String name, GlobalDefinitions.Function function) {
    if (function.paradigm() == GlobalDefinitions.MPI) {
      // Score-P's region PARALLEL lasts from MPI_Init to MPI_Finalize.
      return function.role() == ARTIFICIAL || name.equals("PARALLEL")
          ? Optional.empty()
          : Category.ofMpiCall(name).or(() -> Optional.of(Category.MPI));
    }
    boolean nameDecides =
        function.paradigm() == PARADIGM_UNKNOWN
            || !marksMpi && function.paradigm() != PARADIGM_COMPILER;
    return nameDecides ? Category.ofMpiCall(name) : Optional.empty();
  }

  private static Category getCategory(
      String name, String description, GlobalDefinitions.Function function) {
    int role = function.role();
    int paradigm = function.paradigm();
    if (role == FILE_IO || role == FILE_IO_METADATA) {
      return Category.IO;
    }
    if (SYNCHRONIZING_ROLES.contains(role)
        || RUNTIME_ROLES.contains(role) && !PROGRAM_PARADIGMS.contains(paradigm)
        || paradigm == PARADIGM_OPENACC && name.startsWith("acc_")) {
      return Category.RUNTIME;
    }
    return Stream.of(Category.TRACER, Category.UNANALYSED, Category.IDLE)
        .filter(category -> role == ARTIFICIAL && category.title().equals(description))
        .findFirst()
        .orElse(TRACER_REGIONS.getOrDefault(name, Category.APPLICATION));
  }

  static String getSourceFile(Region region) {
    return region.isMpi() ? MPI_FILE : region.file();
  }

  static int getSourceLine(Region region) {
    return region.isMpi() ? 0 : region.line();
  }

  /** Returns the description that lets {@link #toRegion} restore what no other field holds. */
  static String getDescription(Region region) {
    if (region.isMpi()) {
      return region.line() == 0 ? "" : "Called at " + region.file() + ":" + region.line();
    }
    return getRole(region) == ARTIFICIAL ? region.category().title() : "";
  }

  static int getParadigm(Region region) {
    return switch (region.category()) {
      case APPLICATION -> PARADIGM_COMPILER;
      case SEND, RECEIVE, WAIT, COLLECTIVE, MPI -> GlobalDefinitions.MPI;
      case IO -> region.isMpi() ? GlobalDefinitions.MPI : PARADIGM_NONE;
      case RUNTIME -> PARADIGM_PTHREAD;
      case TRACER, UNANALYSED, IDLE -> PARADIGM_MEASUREMENT_SYSTEM;
    };
  }

  static int getRole(Region region) {
    String call = MpiNames.getBaseName(region.name());
    if (region.isMpi()
        && call.matches("r?(put|get|(get_)?accumulate)|fetch_and_op|compare_and_swap")) {
      return RMA;
    }
    return switch (region.category()) {
      case APPLICATION, WAIT, MPI -> FUNCTION;
      case SEND, RECEIVE -> POINT_TO_POINT;
      case COLLECTIVE ->
          Collective.ofCall(region.name())
              .or(() -> Collective.ofNonBlockingCall(region.name()))
              .map(Regions::getRole)
              .orElse(OTHER_COLLECTIVE);
      case IO -> call.matches("file_(?!i?read|i?write|sync).*") ? FILE_IO_METADATA : FILE_IO;
      case RUNTIME -> WRAPPER;
      case TRACER, UNANALYSED, IDLE -> ARTIFICIAL;
    };
  }

  private static int getRole(Collective operation) {
    return switch (operation) {
      case BARRIER -> BARRIER;
      case BROADCAST, SCATTER, SCATTERV -> ONE_TO_ALL;
      case GATHER, GATHERV, REDUCE -> ALL_TO_ONE;
      case SCAN, EXSCAN, OTHER -> OTHER_COLLECTIVE;
      default -> ALL_TO_ALL;
    };
  }
}
