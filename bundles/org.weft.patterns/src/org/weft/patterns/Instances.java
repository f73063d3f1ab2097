package org.weft.patterns;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.lang.foreign.MemorySegment;
import org.weft.analysis.Endpoints;
import org.weft.analysis.Messages;
import org.weft.analysis.Rows;
import org.weft.analysis.Selection;
import org.weft.model.Parallel;
import org.weft.model.Progress;

/** The instances of all patterns, and the instance of each endpoint, in mapped memory. */
public final class Instances {
  /** The instance of an endpoint that has no partner. */
  public static final int NONE = -1;

  private static final int START = 0;
  private static final int END = 8;
  private static final int MPI_TICKS = 16;
  private static final int BYTES = 24;
  private static final int ENDPOINTS = 32;
  private static final int RUNS = 36;

  private final Messages messages;

  /** Each endpoint's instance plus one. */
  private final Rows ofEndpoint;

  private Rows rows = new Rows(MemorySegment.NULL, 0);
  private final IntList series = new IntArrayList();

  Instances(Messages messages) {
    this.messages = messages;
    ofEndpoint = Rows.scratch(messages.endpoints(), 4);
  }

  /** The instance that an endpoint is part of, or {@link #NONE}. */
  public int of(int endpoint) {
    return ofEndpoint.getInt(endpoint, 0) - 1;
  }

  /** When the first of its MPI calls began. */
  public long startTicks(int instance) {
    return rows.getLong(instance, START);
  }

  /** When the last of its MPI calls ended. */
  public long endTicks(int instance) {
    return rows.getLong(instance, END);
  }

  public long durationTicks(int instance) {
    return endTicks(instance) - startTicks(instance);
  }

  /** The time, over all ranks, in the calls that start, post, poll for or complete its messages. */
  public long mpiTicks(int instance) {
    return Math.round(rows.getDouble(instance, MPI_TICKS));
  }

  public long bytes(int instance) {
    return rows.getLong(instance, BYTES);
  }

  public long messages(int instance) {
    return rows.getInt(instance, ENDPOINTS) / 2;
  }

  /** Returns the number of runs of consecutive endpoints in an instance, over all its ranks. */
  int getRunCount(int instance) {
    return rows.getInt(instance, RUNS);
  }

  int series(int instance) {
    return series.getInt(instance);
  }

  /** Adds the instance that is made of the given steps, and returns its number. */
  int add(int ownSeries, int[] endpoints, int[] steps) {
    series.add(ownSeries);
    for (int step : steps) {
      ofEndpoint.setInt(endpoints[step], 0, series.size());
    }
    return series.size() - 1;
  }

  /** Measures the instances, once all are added. */
  void measure(int ranks, CallTimes callTimes, Progress progress) {
    rows = Rows.scratch(series.size(), 40);
    for (int instance = 0; instance < series.size(); instance++) {
      rows.setLong(instance, START, Long.MAX_VALUE);
      rows.setLong(instance, END, Long.MIN_VALUE);
    }
    progress.begin("Measuring the patterns", messages.endpoints());
    Parallel.run(
        ranks,
        rank -> {
          messages.batches(rank).forEach(batch -> measure(batch, messages.first(rank), callTimes));
          progress.advance(messages.first(rank + 1) - messages.first(rank));
        });
  }

  /** Adds each run of endpoints to its instance; {@code rankStart} is the rank's first endpoint. */
  private void measure(Selection batch, int rankStart, CallTimes callTimes) {
    Endpoints endpoints = messages.many(batch);
    int[] instances = batch.ints(ofEndpoint, 0);
    Selection operations = Selection.of(endpoints.operations());
    long[] starts = messages.operations().enterTicks(operations);
    long[] ends = messages.operations().leaveTicks(operations);
    long[] sizes = endpoints.bytes();
    double[] callTicks = callTimes.getTicks(endpoints, starts, ends);
    int continued = batch.row(0) == rankStart ? NONE : of(batch.row(0) - 1);
    synchronized (this) {
      for (int i = 0, first = 0; first < instances.length; first = i) {
        long start = Long.MAX_VALUE;
        long end = Long.MIN_VALUE;
        double ticks = 0;
        long bytes = 0;
        for (; i < instances.length && instances[i] == instances[first]; i++) {
          start = Math.min(start, starts[i]);
          end = Math.max(end, ends[i]);
          ticks += callTicks[i];
          bytes += endpoints.isSend(i) ? sizes[i] : 0;
        }
        int instance = instances[first] - 1;
        if (instance != NONE) {
          include(instance, start, end, ticks, bytes, i - first);
          rows.setInt(
              instance,
              RUNS,
              getRunCount(instance) + (first == 0 && instance == continued ? 0 : 1));
        }
      }
    }
  }

  private void include(
      int instance, long start, long end, double ticks, long bytes, int endpoints) {
    rows.setLong(instance, START, Math.min(start, startTicks(instance)));
    rows.setLong(instance, END, Math.max(end, endTicks(instance)));
    rows.addDouble(instance, MPI_TICKS, ticks);
    rows.setLong(instance, BYTES, bytes + bytes(instance));
    rows.setInt(instance, ENDPOINTS, endpoints + rows.getInt(instance, ENDPOINTS));
  }
}
