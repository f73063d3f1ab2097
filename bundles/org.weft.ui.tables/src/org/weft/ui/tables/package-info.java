/** The parts that show the tables, charts and findings of the current trace. */
@NullMarked
package org.weft.ui.tables;

import org.jspecify.annotations.NullMarked;
