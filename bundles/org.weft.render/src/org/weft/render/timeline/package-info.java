/** The timeline's geometry and its layers. */
@NullMarked
package org.weft.render.timeline;

import org.jspecify.annotations.NullMarked;
