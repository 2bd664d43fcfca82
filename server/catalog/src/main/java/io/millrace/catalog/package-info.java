/** The schema and the ring: an immutable snapshot, the commands that change it, and its file. */
@NullMarked
package io.millrace.catalog;

import org.jspecify.annotations.NullMarked;
