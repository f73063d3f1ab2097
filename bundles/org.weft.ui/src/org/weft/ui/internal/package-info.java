/** The window's start-up, its menus' handlers and its welcome page. */
@NullMarked
package org.weft.ui.internal;

import org.jspecify.annotations.NullMarked;
