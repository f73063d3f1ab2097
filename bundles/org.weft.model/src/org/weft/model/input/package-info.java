/**
 * What importers of text formats share: reading lines, sorting records by location and time, and
 * naming.
 */
@NullMarked
package org.weft.model.input;

import org.jspecify.annotations.NullMarked;
