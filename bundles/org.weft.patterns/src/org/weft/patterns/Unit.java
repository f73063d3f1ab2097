package org.weft.patterns;

import java.util.Set;
import org.weft.flowgraph.CallPath;

/**
 * Contexts whose messages are read together.
 *
 * @param path the call path, one invocation of which holds an instance
 */
record Unit(CallPath path, Set<CallPath> contexts) {
  static Unit of(CallPath context) {
    return new Unit(context, Set.of(context));
  }
}
