/** The system keyspaces: their definitions, and their rows, which are made on demand. */
@NullMarked
package io.millrace.query.system;

import org.jspecify.annotations.NullMarked;
