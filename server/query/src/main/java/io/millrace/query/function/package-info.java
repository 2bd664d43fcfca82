/** CQL's native functions, operators, casts and aggregates, over values in wire form. */
@NullMarked
package io.millrace.query.function;

import org.jspecify.annotations.NullMarked;
