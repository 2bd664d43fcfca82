/** The WHERE clause: which partitions, which slices of them, and which tests each row must pass. */
@NullMarked
package io.millrace.query.where;

import org.jspecify.annotations.NullMarked;
