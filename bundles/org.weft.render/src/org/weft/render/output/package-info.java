/**
 * Decides whether an output may replace an existing file, for the command line and the workbench.
 */
@NullMarked
package org.weft.render.output;

import org.jspecify.annotations.NullMarked;
