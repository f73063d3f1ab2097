/** Reads Paraver traces, as Extrae writes them. */
@NullMarked
package org.weft.formats.paraver;

import org.jspecify.annotations.NullMarked;
