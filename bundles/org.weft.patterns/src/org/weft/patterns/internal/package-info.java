/** The built-in recognizers, one per file, and the trees, rounds and grids that they share. */
@NullMarked
package org.weft.patterns.internal;

import org.jspecify.annotations.NullMarked;
