/** The tests of the Trace Compass feature, which run only with {@code -Ptracecompass}. */
package org.weft.tests.tracecompass;
