package org.weft.model;

import com.google.common.base.Enums;
import java.util.Locale;
import java.util.Optional;

/** A collective operation. The order of the constants is part of the {@code .weft} format. */
public enum Collective {
  BARRIER,
  BROADCAST,
  GATHER,
  GATHERV,
  SCATTER,
  SCATTERV,
  ALLGATHER,
  ALLGATHERV,
  ALLTOALL,
  ALLTOALLV,
  ALLTOALLW,
  ALLREDUCE,
  REDUCE,
  REDUCE_SCATTER,
  SCAN,
  EXSCAN,
  REDUCE_SCATTER_BLOCK,
  /** Making or freeing a communicator, window or file handle, and whatever else is collective. */
  OTHER;

  /** The operation of a blocking MPI call, by its name. */
  public static Optional<Collective> ofCall(String name) {
    return ofBaseName(MpiNames.getBaseName(name));
  }

  /** The operation that a non-blocking call such as {@code MPI_Ibcast} starts, by its name. */
  public static Optional<Collective> ofNonBlockingCall(String name) {
    String call = MpiNames.getBaseName(name);
    return call.startsWith("i") ? ofBaseName(call.substring(1)) : Optional.empty();
  }

  private static Optional<Collective> ofBaseName(String call) {
    return Enums.getIfPresent(
            Collective.class, call.replace("bcast", "broadcast").toUpperCase(Locale.ROOT))
        .toJavaUtil();
  }
}
