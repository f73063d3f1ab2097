/** The format-neutral vocabulary of a trace, and the contracts of importers and exporters. */
@NullMarked
package org.weft.model;

import org.jspecify.annotations.NullMarked;
