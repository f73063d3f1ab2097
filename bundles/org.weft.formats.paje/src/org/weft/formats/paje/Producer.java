package org.weft.formats.paje;

import java.util.Set;
import java.util.regex.Pattern;
import org.weft.model.Category;

/** The tool that wrote a file. The format gives states and links no meaning; each tool does. */
enum Producer {
  /** SimGrid, or a tool that is not known. */
  GENERIC,
  EZTRACE,
  STARPU;

  private static final Pattern IDLE_STATES =
      Pattern.compile("(?i)idle|sleep(ing)?|suspend|nothing");

  /** The states of StarPU's threads and workers that are neither a task nor idle. */
  private static final Pattern STARPU_RUNTIME_STATES =
      Pattern.compile(
          "(De)?[Ii]nitializing|FetchingInput|PushingOutput|Overhead|Scheduling|Progressing"
              + "|Unpartitioning|Hypervisor|Parallel sync|(Building|Submitt?ing|Throttling) task.*"
              + "|(Decoding|Preparing|Post-processing) task for MPI");

  /** StarPU's state types of communication threads, memory nodes and application threads. */
  private static final Set<String> STARPU_RUNTIME_TYPES = Set.of("CtS", "MS", "US");

  /** SimGrid's links for the migration of an actor or a virtual machine. */
  private static final Pattern MIGRATION_LINKS =
      Pattern.compile("(MIGRATE|ACTOR|VM|VM_ACTOR)_LINK");

  /** Identifies the tool by the alias of the file's first type. */
  static Producer ofFirstType(String alias) {
    return switch (alias) {
      case "CT_Program" -> EZTRACE;
      case "MPIP" -> STARPU;
      default -> GENERIC;
    };
  }

  /** The format has no unit of time. */
  boolean countsMilliseconds() {
    return this != GENERIC;
  }

  /** Returns the category of a state that is no MPI call. */
  Category getCategory(String state, String typeAlias) {
    if (IDLE_STATES.matcher(state).matches()) {
      return Category.IDLE;
    }
    return switch (this) {
      case GENERIC -> state.startsWith("smpi_replay_run_") ? Category.MPI : Category.APPLICATION;
      case EZTRACE -> {
        if (state.startsWith("stdio_")) {
          yield Category.IO;
        }
        yield state.startsWith("EZTrace")
            ? Category.TRACER
            : state.equals("Blocked") ? Category.RUNTIME : Category.APPLICATION;
      }
      case STARPU ->
          STARPU_RUNTIME_TYPES.contains(typeAlias) || STARPU_RUNTIME_STATES.matcher(state).matches()
              ? Category.RUNTIME
              : Category.APPLICATION;
    };
  }

  /** Whether the links of a type are point-to-point messages between processes. */
  boolean isMessageType(String alias, String name) {
    return switch (this) {
      case GENERIC -> !MIGRATION_LINKS.matcher(name).matches();
      case EZTRACE -> !name.matches("MPI collective communication|MPI SPAWN|OpenMP.*");
      case STARPU -> alias.equals("MPIL");
    };
  }
}
