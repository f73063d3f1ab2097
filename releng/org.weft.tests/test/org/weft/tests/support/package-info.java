/** What the tests share: simulated runs, libotf2, the product's commands and a real display. */
package org.weft.tests.support;
