/** CQL types: their names, values, order, literals and tokens. */
@NullMarked
package io.millrace.protocol.types;

import org.jspecify.annotations.NullMarked;
