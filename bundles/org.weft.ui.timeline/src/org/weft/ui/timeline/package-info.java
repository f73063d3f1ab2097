/** The upper tabs: a trace's loading and its timeline, and the comparison of runs. */
@NullMarked
package org.weft.ui.timeline;

import org.jspecify.annotations.NullMarked;
