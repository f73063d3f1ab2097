/** SCALEA's classes of overhead, and the POP efficiencies. */
@NullMarked
package org.weft.diagnosis.overheads;

import org.jspecify.annotations.NullMarked;
