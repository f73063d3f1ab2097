/** Iterations and ranks that differ from the rest. */
@NullMarked
package org.weft.diagnosis.outliers;

import org.jspecify.annotations.NullMarked;
