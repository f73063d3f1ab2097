/** What the user writes about a trace, and the file that keeps it. */
@NullMarked
package org.weft.render.notes;

import org.jspecify.annotations.NullMarked;
