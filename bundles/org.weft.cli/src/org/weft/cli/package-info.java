/**
 * The {@code weft} command. It runs on a plain class path, and starts OSGi only for the workbench.
 */
@NullMarked
package org.weft.cli;

import org.jspecify.annotations.NullMarked;
