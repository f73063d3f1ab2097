/** A plug-in that is no part of the product. */
@NullMarked
package org.weft.example;

import org.jspecify.annotations.NullMarked;
