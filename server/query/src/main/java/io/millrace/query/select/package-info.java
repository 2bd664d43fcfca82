/** SELECT: its plan, and the reading of one page of its result. */
@NullMarked
package io.millrace.query.select;

import org.jspecify.annotations.NullMarked;
