/** The e4 application, and what its parts share: sessions, background work, tables and canvases. */
@NullMarked
package org.weft.ui;

import org.jspecify.annotations.NullMarked;
