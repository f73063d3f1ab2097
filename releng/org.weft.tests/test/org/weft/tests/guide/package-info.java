/** Makes the pictures of the guide. */
package org.weft.tests.guide;
