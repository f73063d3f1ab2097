/**
 * The tests. They run from the project's root, against the bundles and against the built product.
 */
package org.weft.tests;
