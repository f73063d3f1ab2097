/** Reads and writes Trace Event JSON, the format of Perfetto and of PyTorch's profiler. */
@NullMarked
package org.weft.formats.traceevent;

import org.jspecify.annotations.NullMarked;
