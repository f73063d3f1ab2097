/** The flow graph as a picture: what is folded, where ELK puts the rest, and how it is painted. */
@NullMarked
package org.weft.render.graph;

import org.jspecify.annotations.NullMarked;
