package org.weft.model;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What stays the same between the events of one call site.
 *
 * @param subject what the {@link Kind} acts on, or {@link #NONE}
 * @param communicator a key of {@link Definitions#communicators()}, or {@link #NONE}
 * @param peer the other rank or the root, counted within the communicator, or {@link #NONE}
 * @param values how many values each event has: the kind's fields, then the importer's own
 * @param form whatever the format needs to write the record again; the model never reads it
 */
public record Signature(
    Kind kind, int subject, int communicator, int peer, int values, List<Integer> form) {
  public static final int NONE = -1;

  /** The most values that one event may have. */
  public static final int MAX_VALUES = 1 << 16;

  /** A signature with no communicator and nothing private. */
  public static Signature of(Kind kind, int subject) {
    return new Signature(kind, subject, NONE, NONE, kind.fields().size(), List.of());
  }

  public Signature between(int otherCommunicator, int otherPeer) {
    return new Signature(kind, subject, otherCommunicator, otherPeer, values, form);
  }

  // Written out, since linking a record's own two methods costs a short command a tenth of its
  // time.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Signature that
        && kind == that.kind
        && subject == that.subject
        && communicator == that.communicator
        && peer == that.peer
        && values == that.values
        && form.equals(that.form);
  }

  @Override
  public int hashCode() {
    return Objects.hash(kind, subject, communicator, peer, values, form);
  }
}
