/** Pictures of patterns and of who sends to whom. */
@NullMarked
package org.weft.render.patterns;

import org.jspecify.annotations.NullMarked;
