/** Schema statements to catalog commands, and the catalog back to CQL. None of it is a hot path. */
@NullMarked
package io.millrace.query.schema;

import org.jspecify.annotations.NullMarked;
