/**
 * Reads OTF2 archives of versions 1.4 to 3.1, and writes them back. Only a trace of another format
 * needs libotf2.
 */
@NullMarked
package org.weft.formats.otf2;

import org.jspecify.annotations.NullMarked;
