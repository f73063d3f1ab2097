/** What a run's flow graphs say: its loops, its classes of ranks, and stretches that repeat. */
@NullMarked
package org.weft.analysis.structure;

import org.jspecify.annotations.NullMarked;
