/** Tables as JSON and CSV, and a whole run as one HTML page. */
@NullMarked
package org.weft.render.report;

import org.jspecify.annotations.NullMarked;
