/** Reads CTF traces, as LTTng writes them, through Trace Compass's decoder. */
@NullMarked
package org.weft.formats.ctf;

import org.jspecify.annotations.NullMarked;
