/**
 * Recovers the repeating communication patterns of a run in their calling context, and lets {@link
 * org.weft.patterns.Recognizer}s name them.
 */
@NullMarked
package org.weft.patterns;

import org.jspecify.annotations.NullMarked;
