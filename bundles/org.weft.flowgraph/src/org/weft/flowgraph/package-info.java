/**
 * The store: each location's events as a walk over its event flow graph, in a {@code .weft} file
 * that can be read at any point. {@code docs/weft-format.md} specifies the bytes.
 */
@NullMarked
package org.weft.flowgraph;

import org.jspecify.annotations.NullMarked;
