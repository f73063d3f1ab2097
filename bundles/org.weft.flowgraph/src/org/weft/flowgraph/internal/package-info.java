/**
 * The coders of the {@code .weft} format. Each model is written once against {@link
 * org.weft.flowgraph.internal.Coder}, and so both writes and reads.
 */
@NullMarked
package org.weft.flowgraph.internal;

import org.jspecify.annotations.NullMarked;
