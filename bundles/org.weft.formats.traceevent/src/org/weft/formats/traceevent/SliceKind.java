package org.weft.formats.traceevent;

import com.google.common.base.Enums;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.weft.model.Category;
import org.weft.model.Location;
import org.weft.model.Region;

/** What a producer means by a slice's category and name: the type of its track, and its region. */
record SliceKind(Location.Type trackType, Region region) {
  private static final Pattern NCCL_KERNEL =
      Pattern.compile("(?i)(void )?(nccl|rccl|msccl)\\w*kernel.*");

  /** TAU writes {@code MPI_Send()}, with trailing spaces or the language. */
  private static final Pattern DECORATED_MPI_CALL = Pattern.compile("(P?MPI_\\w+)\\(\\) *C? *");

  /** Calls that wait for a device, or that only enqueue a collective. */
  private static final Pattern RUNTIME_CALL =
      Pattern.compile(
          "(cuda|cu|hip)(\\w*Synchronize|Memcpy)\\w*|nccl:.*|c10d::.*|record_param_comms");

  /** PyTorch's backends that communicate on a CPU thread. */
  private static final Pattern HOST_COLLECTIVE = Pattern.compile("(gloo|mpi|ucc):\\w+");

  private static final Pattern RUNTIME_CATEGORY =
      Pattern.compile("((cuda|hip|xpu|mtia|glow|privateuse1)_)?runtime|\\w+_driver");

  /** Classifies a slice of any producer but Weft. */
  static SliceKind classify(String category, String name) {
    if (NCCL_KERNEL.matcher(name).matches()) {
      return create(Location.Type.DEVICE, name, Category.COLLECTIVE);
    }
    if (category.equals("Trace") && name.matches(".* \\(\\d+\\)")) {
      return create(Location.Type.AUXILIARY, name, Category.IDLE);
    }
    String key = category.toLowerCase(Locale.ROOT);
    return switch (key) {
      case "kernel", "mtia_ccp_events" -> create(Location.Type.DEVICE, name, Category.APPLICATION);
      case "gpu_memcpy", "gpu_memset", "memcpy", "memset" ->
          create(Location.Type.DEVICE, name, Category.RUNTIME);
      case "gpu_user_annotation", "cuda_profiler_range" ->
          create(Location.Type.AUXILIARY, name, Category.IDLE);
      case "cuda_sync", "cuda_event", "xpu_sync" ->
          create(Location.Type.AUXILIARY, name, Category.RUNTIME);
      case "overhead" -> create(Location.Type.AUXILIARY, name, Category.TRACER);
      default -> classifyHostSlice(key, name);
    };
  }

  /** Classifies a slice that Weft has exported, whose category is a {@link Category}. */
  static SliceKind restore(Location.Type trackType, String category, String name) {
    return create(
        trackType,
        name,
        Enums.getIfPresent(Category.class, category.toUpperCase(Locale.ROOT))
            .or(Category.APPLICATION));
  }

  /** Returns whether the slice is a kernel of NCCL or a library like it. */
  boolean isCollectiveKernel() {
    return trackType == Location.Type.DEVICE && region.category() == Category.COLLECTIVE;
  }

  private static SliceKind classifyHostSlice(String category, String name) {
    if (RUNTIME_CATEGORY.matcher(category).matches() || RUNTIME_CALL.matcher(name).matches()) {
      return create(Location.Type.THREAD, name, Category.RUNTIME);
    }
    if (HOST_COLLECTIVE.matcher(name).matches()) {
      return create(Location.Type.THREAD, name, Category.COLLECTIVE);
    }
    Matcher call = DECORATED_MPI_CALL.matcher(name);
    String plainName = call.matches() ? call.group(1) : name;
    return create(
        Location.Type.THREAD,
        plainName,
        Category.ofMpiCall(plainName).orElse(Category.APPLICATION));
  }

  private static SliceKind create(Location.Type trackType, String name, Category category) {
    return new SliceKind(trackType, new Region(name, category, "", 0));
  }
}
