package org.weft.formats.ctf;

import org.eclipse.tracecompass.ctf.core.event.types.ICompositeDefinition;
import org.eclipse.tracecompass.ctf.core.event.types.IDefinition;
import org.eclipse.tracecompass.ctf.core.event.types.IntegerDefinition;
import org.eclipse.tracecompass.ctf.core.event.types.StringDefinition;
import org.eclipse.tracecompass.internal.ctf.core.event.types.ByteArrayDefinition;
import org.jspecify.annotations.Nullable;

/** The fields of a header, a context or a payload, any of which a trace may lack. */
record Fields(@Nullable ICompositeDefinition struct) {
  long number(String name, long otherwise) {
    return get(name) instanceof IntegerDefinition number ? number.getValue() : otherwise;
  }

  String text(String name) {
    return get(name) instanceof StringDefinition text ? text.getValue() : "";
  }

  byte[] bytes(String name) {
    if (!(get(name) instanceof ByteArrayDefinition array)) {
      return new byte[0];
    }
    byte[] bytes = new byte[array.getLength()];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = array.getByte(i);
    }
    return bytes;
  }

  /** Metadata may put an underscore before any name. */
  private @Nullable IDefinition get(String name) {
    ICompositeDefinition fields = struct;
    if (fields == null) {
      return null;
    }
    IDefinition escaped = fields.getDefinition("_" + name);
    return escaped != null ? escaped : fields.getDefinition(name);
  }
}
