/** File I/O, at the layer of MPI-IO and at that of the system's calls under it. */
@NullMarked
package org.weft.diagnosis.io;

import org.jspecify.annotations.NullMarked;
