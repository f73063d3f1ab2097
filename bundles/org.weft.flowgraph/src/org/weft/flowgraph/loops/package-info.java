/**
 * A program's structure: its call sites, the order in which they follow each other, and their
 * loops.
 */
@NullMarked
package org.weft.flowgraph.loops;

import org.jspecify.annotations.NullMarked;
