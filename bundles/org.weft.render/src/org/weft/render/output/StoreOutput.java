package org.weft.render.output;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.weft.analysis.Trace;
import org.weft.flowgraph.Compressor;
import org.weft.flowgraph.Sizes;
import org.weft.flowgraph.Store;
import org.weft.model.Anomaly;
import org.weft.model.Parallel;
import org.weft.model.Progress;
import org.weft.model.TraceSource;
import org.weft.model.WeftException;

/**
 * A {@code .weft} file to be written. Without confirmation, it replaces only a file of which it
 * keeps every event, with its time if the file has that.
 */
public record StoreOutput(Path path, Compressor.Mode mode, OutputGuard guard) {
  private static final String DAMAGED = "it is a .weft file that cannot be read";

  /** Makes the checks that do not need the new content, so that a refusal comes early. */
  public void check() {
    guard.check(path, this::findFormatLoss);
  }

  /** Compresses {@code source}; {@code review} sees its anomalies and may refuse by throwing. */
  public Sizes write(TraceSource source, Consumer<List<Anomaly>> review, Progress progress) {
    return Compressor.compress(
        source,
        path,
        mode,
        review,
        draft -> guard.check(path, file -> findLoss(file, draft, progress)),
        progress);
  }

  private Optional<String> findFormatLoss(Path file) {
    if (!Store.isStore(file)) {
      return Optional.of("it exists and is not a .weft file");
    }
    try (Store store = Store.open(file)) {
      return store.timed() && mode == Compressor.Mode.ORDER_ONLY
          ? Optional.of("it has the time of each event, which an order-only file lacks")
          : Optional.empty();
    } catch (WeftException _) {
      return Optional.of(DAMAGED);
    }
  }

  private Optional<String> findLoss(Path file, Path draft, Progress progress) throws IOException {
    Optional<String> formatLoss = findFormatLoss(file);
    if (formatLoss.isPresent() || Files.mismatch(file, draft) < 0) {
      return formatLoss;
    }
    try (Trace existing = Trace.open(file, progress);
        Trace replacement = Trace.open(draft, progress)) {
      if (hasSameEvents(existing, replacement, progress)) {
        return Optional.empty();
      }
      return Optional.of(
          replacement.store().anomalies().stream().anyMatch(Anomaly::damage)
              ? "it holds another run, or events that the damaged input has lost"
              : "it holds another run, or other events of this run");
    } catch (WeftException _) {
      return Optional.of(DAMAGED);
    }
  }

  /** A fingerprint covers only counts and end times, so equal ones do not imply equal events. */
  private static boolean hasSameEvents(Trace existing, Trace replacement, Progress progress) {
    if (!existing.fingerprint().equals(replacement.fingerprint())) {
      return false;
    }
    boolean withTimes = existing.store().timed();
    TraceSource before = existing.store().source();
    TraceSource after = replacement.store().source();
    progress.begin("Comparing with the existing file", before.work() + after.work());
    return !Parallel.map(
            existing.locations(),
            location ->
                EventDigest.compute(before, location, withTimes, progress)
                    .equals(EventDigest.compute(after, location, withTimes, progress)))
        .contains(false);
  }
}
