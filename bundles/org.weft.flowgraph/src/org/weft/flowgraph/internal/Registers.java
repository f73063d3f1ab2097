package org.weft.flowgraph.internal;

import java.util.List;
import org.weft.flowgraph.FlowGraph;
import org.weft.model.Interner;
import org.weft.model.Kind;
import org.weft.model.Signature;

/**
 * The earlier values that a slot's next value may be told relative to: its own last, the last of
 * its role (any tag, any size, the same counter), or the last of the role that goes with it (a
 * completion follows the newest request).
 */
final class Registers {
  static final int NONE = 0;
  static final int OWN = 1;
  static final int ROLE = 2;
  static final int PARTNER = 3;
  static final int REFERENCES = 4;

  private static final int FIELDS = Kind.Field.values().length;

  /** Register 0 always holds 0; the roles follow, then the slots. */
  private final int[] roleOf;

  private final int firstOwn;

  Registers(FlowGraph graph, int nodes) {
    roleOf = new int[graph.firstSlot(nodes)];
    Interner<List<?>> privateRoles = new Interner<>();
    for (int node = 0; node < nodes; node++) {
      Signature signature = graph.signature(node);
      List<Kind.Field> fields = signature.kind().fields();
      int subject = signature.kind() == Kind.COUNTERS ? signature.subject() : 0;
      for (int i = 0; i < signature.values(); i++) {
        roleOf[graph.firstSlot(node) + i] =
            i < fields.size()
                ? register(fields.get(i))
                : 1 + FIELDS + privateRoles.id(List.of(signature.form(), subject, i));
      }
    }
    firstOwn = 1 + FIELDS + privateRoles.size();
  }

  int slots() {
    return roleOf.length;
  }

  int count() {
    return firstOwn + roleOf.length;
  }

  int role(int slot) {
    return roleOf[slot];
  }

  int own(int slot) {
    return firstOwn + slot;
  }

  /** The {@link Predictor} group of a slot: one for each field, and one for all private roles. */
  int group(int slot) {
    return Math.min(roleOf[slot], 1 + FIELDS);
  }

  int of(int slot, int reference) {
    return switch (reference) {
      case NONE -> 0;
      case OWN -> own(slot);
      case ROLE -> roleOf[slot];
      default ->
          roleOf[slot] == register(Kind.Field.REQUEST)
              ? register(Kind.Field.NEW_REQUEST)
              : roleOf[slot] == register(Kind.Field.NEW_REQUEST)
                  ? register(Kind.Field.REQUEST)
                  : register(Kind.Field.BYTES);
    };
  }

  private static int register(Kind.Field field) {
    return 1 + field.ordinal();
  }
}
