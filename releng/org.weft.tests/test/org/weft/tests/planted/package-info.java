/** Generates runs with known patterns among unrelated traffic and near misses. */
package org.weft.tests.planted;
