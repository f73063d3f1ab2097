/** Analyses of where a run's time goes. */
@NullMarked
package org.weft.diagnosis;

import org.jspecify.annotations.NullMarked;
