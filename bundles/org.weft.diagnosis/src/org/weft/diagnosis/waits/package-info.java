/** Who waits, for whom, what caused it, and what the run's length depends on. */
@NullMarked
package org.weft.diagnosis.waits;

import org.jspecify.annotations.NullMarked;
