package org.weft.formats.traceevent;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.weft.model.Collective;

/**
 * One rank's NCCL kernel, until it is matched with those of the other ranks.
 *
 * @param tie orders the end of the collective before the end of the kernel's slice
 * @param bytes 0 if unknown
 * @param sequenceNumber the argument {@code Seq}, or -1
 */
record CollectiveKernel(
    int stream,
    long startTicks,
    long endTicks,
    long tie,
    Collective operation,
    long bytes,
    ProcessGroup group,
    long sequenceNumber) {
  private static final Pattern KERNEL_NAME = Pattern.compile("Kernel_([A-Za-z]+)_");
  private static final Pattern NAME_AFFIXES =
      Pattern.compile("^_|_(base|oop|coalesced|tensor.*|into.*)$");
  private static final Interner<ProcessGroup> GROUPS = Interners.newWeakInterner();

  /** Returns the kernel of an event, or nothing if its operation is point-to-point or unknown. */
  static Optional<CollectiveKernel> parse(
      JsonEvent event, int stream, long startTicks, long endTicks, long tie) {
    Matcher kernelName = KERNEL_NAME.matcher(event.name);
    String name =
        event.arguments.getOrDefault(
            "Collective name",
            kernelName.find()
                ? kernelName.group(1).replace("ReduceScatter", "reduce_scatter")
                : "");
    String call =
        NAME_AFFIXES.matcher(name).replaceAll("").replace("all_", "all").replace("to_", "to");
    ProcessGroup group =
        new ProcessGroup(
            event.getText("Process Group Name"),
            event.getText("Process Group Ranks"),
            event.getNumber("Group size", 0));
    return Collective.ofCall("MPI_" + call)
        .map(operation ->
            new CollectiveKernel(
                stream,
                startTicks,
                endTicks,
                tie,
                operation,
                event.getNumber("In msg nelems", 0) * getElementBytes(event.getText("dtype")),
                GROUPS.intern(group),
                event.getNumber("Seq", -1)));
  }

  /** Returns whether the operation and the size allow both kernels to be one collective. */
  boolean isCompatible(CollectiveKernel other) {
    return operation == other.operation
        && (operation != Collective.ALLREDUCE || bytes == other.bytes);
  }

  /** Returns whether no rank's kernel can end before all have started. */
  boolean isSynchronizing() {
    return switch (operation) {
      case ALLREDUCE, ALLGATHER, REDUCE_SCATTER, BARRIER, ALLTOALL -> true;
      default -> false;
    };
  }

  private static int getElementBytes(String type) {
    return switch (type) {
      case "ComplexDouble" -> 16;
      case "Double", "Long", "ComplexFloat" -> 8;
      case "Float", "Int" -> 4;
      case "Half", "BFloat16", "Short" -> 2;
      default -> 1;
    };
  }
}
