/**
 * An opened trace with what is derived from it, and the tables and findings that analyses return.
 */
@NullMarked
package org.weft.analysis;

import org.jspecify.annotations.NullMarked;
