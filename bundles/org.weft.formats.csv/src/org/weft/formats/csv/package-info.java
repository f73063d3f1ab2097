/** Writes events as CSV. */
@NullMarked
package org.weft.formats.csv;

import org.jspecify.annotations.NullMarked;
