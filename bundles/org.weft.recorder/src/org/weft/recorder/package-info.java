/**
 * Records an MPI run: a preloaded C library logs each thread, and the logs become one OTF2 archive.
 */
@NullMarked
package org.weft.recorder;

import org.jspecify.annotations.NullMarked;
