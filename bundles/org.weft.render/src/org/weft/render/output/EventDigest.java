package org.weft.render.output;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.weft.model.Communicator;
import org.weft.model.Counter;
import org.weft.model.Definitions;
import org.weft.model.EventSink;
import org.weft.model.Progress;
import org.weft.model.Signature;
import org.weft.model.TraceSource;

/**
 * Hashes a location's events, independently of how they are encoded. Definitions count by name,
 * since a parallel import assigns their ids in any order.
 */
final class EventDigest implements EventSink {
  private final Hasher hasher = Hashing.murmur3_128().newHasher();
  private final List<Signature> signatures = new ArrayList<>();
  private final List<byte[]> signatureHashes = new ArrayList<>();
  private final Definitions definitions;
  private final boolean withTimes;

  private EventDigest(Definitions definitions, boolean withTimes) {
    this.definitions = definitions;
    this.withTimes = withTimes;
  }

  static HashCode compute(TraceSource source, int location, boolean withTimes, Progress progress) {
    EventDigest digest = new EventDigest(source.definitions(), withTimes);
    source.read(location, digest, progress);
    return digest.hasher.hash();
  }

  @Override
  public int declare(Signature signature) {
    Communicator communicator = definitions.communicators().get(signature.communicator());
    signatures.add(signature);
    signatureHashes.add(
        Hashing.murmur3_128()
            .newHasher()
            .putInt(signature.kind().ordinal())
            .putUnencodedChars(getSubjectName(signature))
            .putInt(signature.peer())
            .putUnencodedChars(communicator == null ? "" : communicator.name())
            .hash()
            .asBytes());
    return signatures.size() - 1;
  }

  @Override
  public void event(long ticks, int signatureId, long[] values) {
    hasher.putLong(withTimes ? ticks : 0).putBytes(signatureHashes.get(signatureId));
    for (int i = 0; i < signatures.get(signatureId).values(); i++) {
      hasher.putLong(values[i]);
    }
  }

  /** A region's category and a counter's unit are left out, since they vary with the importer. */
  private String getSubjectName(Signature signature) {
    int subject = signature.subject();
    return switch (signature.kind()) {
      case ENTER, LEAVE -> definitions.region(subject).name();
      case READ, WRITE, IO_END -> definitions.files().getOrDefault(subject, "");
      case COUNTERS ->
          definitions.counters().getOrDefault(subject, List.of()).stream()
              .map(Counter::name)
              .collect(Collectors.joining("\n"));
      default -> Integer.toString(subject);
    };
  }
}
