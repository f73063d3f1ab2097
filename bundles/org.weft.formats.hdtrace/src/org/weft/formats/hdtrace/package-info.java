/** Reads HDTrace projects: a {@code .proj} file, and one XML file of calls for each thread. */
@NullMarked
package org.weft.formats.hdtrace;

import org.jspecify.annotations.NullMarked;
