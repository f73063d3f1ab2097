package org.weft.diagnosis.waits;

import java.util.stream.IntStream;
import org.weft.analysis.Trace;
import org.weft.flowgraph.CallPath;
import org.weft.model.Location;

/**
 * Says what counts as a rank's work when ranks are compared. What a hybrid rank loses among its own
 * threads and devices does, since that is not MPI's loss.
 *
 * @param hybrid whether the rank has several threads or devices
 */
public record RankWork(Trace trace, boolean hybrid) {
  public static RankWork of(Trace trace, int rank) {
    return new RankWork(
        trace,
        IntStream.range(trace.firstLocation(rank), trace.firstLocation(rank + 1))
                .filter(index -> trace.walk(index).location().type() != Location.Type.AUXILIARY)
                .limit(2)
                .count()
            > 1);
  }

  public boolean includes(CallPath path) {
    return trace.mpiCall(path).depth() == 0
        && switch (trace.definitions().region(path.region()).category()) {
          case APPLICATION -> true;
          case RUNTIME, IDLE -> hybrid;
          default -> false;
        };
  }
}
