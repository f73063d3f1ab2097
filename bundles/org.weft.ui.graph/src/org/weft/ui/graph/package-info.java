/** The parts that show the flow graph and the communication matrix. */
@NullMarked
package org.weft.ui.graph;

import org.jspecify.annotations.NullMarked;
