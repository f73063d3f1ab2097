/**
 * Pictures. A {@link org.weft.render.Scene} paints on Java2D, so the screen, PNG, SVG and PDF share
 * all drawing code.
 */
@NullMarked
package org.weft.render;

import org.jspecify.annotations.NullMarked;
