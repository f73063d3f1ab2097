package org.weft.model.input;

import it.unimi.dsi.fastutil.ints.IntList;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.weft.model.Anomaly;
import org.weft.model.Definitions;
import org.weft.model.EventSink;
import org.weft.model.Location;
import org.weft.model.Progress;
import org.weft.model.TraceSource;
import org.weft.model.WeftException;

/** A trace that has been parsed into a {@link Spool}. */
public final class SpooledSource implements TraceSource {
  /** Turns one location's records into events. */
  public interface Decoder {
    void accept(Spool.Entry entry);

    void finish();

    /** Returns a decoder that reads all of the location's records before this one does. */
    default Optional<Decoder> getFirstPass() {
      return Optional.empty();
    }
  }

  /** A location, and the streams that hold its records. */
  public record Strand(Location location, IntList streams) {}

  private final Spool spool;
  private final List<Strand> strands;
  private final Supplier<Definitions> definitions;
  private final List<Anomaly> anomalies;
  private final BiFunction<Strand, Emitter, Decoder> decoders;

  /**
   * Ends the spool's writing.
   *
   * @param strands sorted by rank, then thread
   * @param definitions is asked again after the locations are read, which may add names
   */
  public SpooledSource(
      Spool spool,
      List<Strand> strands,
      Function<List<Location>, Definitions> definitions,
      List<Anomaly> anomalies,
      BiFunction<Strand, Emitter, Decoder> decoders)
      throws IOException {
    spool.finish();
    if (spool.longs() == 0 || strands.isEmpty()) {
      throw new WeftException(
          anomalies.stream()
              .filter(Anomaly::damage)
              .map(Anomaly::example)
              .findFirst()
              .orElse("it holds no events"));
    }
    Inputs.checkLocations(strands.size());
    this.spool = spool;
    this.strands = strands;
    this.definitions = () -> definitions.apply(strands.stream().map(Strand::location).toList());
    this.anomalies = anomalies;
    this.decoders = decoders;
  }

  @Override
  public Definitions definitions() {
    return definitions.get();
  }

  @Override
  public byte[] kept() {
    return new byte[0];
  }

  @Override
  public List<Anomaly> anomalies() {
    return anomalies;
  }

  @Override
  public long work() {
    return spool.longs();
  }

  @Override
  public void read(int location, EventSink sink, Progress progress) {
    Decoder decoder = decoders.apply(strands.get(location), new Emitter(sink));
    IntList streams = strands.get(location).streams;
    decoder.getFirstPass().ifPresent(firstPass -> decode(streams, firstPass, Progress.NONE));
    decode(streams, decoder, progress);
  }

  private void decode(IntList streams, Decoder decoder, Progress progress) {
    spool.read(streams, decoder, progress);
    decoder.finish();
  }
}
