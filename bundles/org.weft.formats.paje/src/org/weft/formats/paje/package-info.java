/** Reads Pajé traces, as SimGrid, EZTrace and StarPU write them. */
@NullMarked
package org.weft.formats.paje;

import org.jspecify.annotations.NullMarked;
