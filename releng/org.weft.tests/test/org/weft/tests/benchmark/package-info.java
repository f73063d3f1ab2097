/** The benchmark that {@code releng/benchmark} runs, and the inputs that it generates. */
package org.weft.tests.benchmark;
