/** From a client's statement to its reply: planning, prepared statements and execution. */
@NullMarked
package io.millrace.query;

import org.jspecify.annotations.NullMarked;
