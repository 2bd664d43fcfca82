/** Makes the tarball. None of this is in it. */
@NullMarked
package io.millrace.dist;

import org.jspecify.annotations.NullMarked;
