/** Summaries of runs, their comparison, and the repository that keeps them. */
@NullMarked
package org.weft.experiments;

import org.jspecify.annotations.NullMarked;
