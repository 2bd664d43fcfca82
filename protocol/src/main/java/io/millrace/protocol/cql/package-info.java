/** CQL text to an immutable syntax tree. Start at {@link io.millrace.protocol.cql.Parser}. */
@NullMarked
package io.millrace.protocol.cql;

import org.jspecify.annotations.NullMarked;
