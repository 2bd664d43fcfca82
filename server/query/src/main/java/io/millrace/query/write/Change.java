package io.millrace.query.write;

import io.millrace.catalog.Column;
import io.millrace.protocol.types.ListType;
import io.millrace.query.expression.Expression;
import org.jspecify.annotations.Nullable;

/**
 * What a statement does to one column.
 *
 * @param key the map key, list index or field number that it applies to
 * @param value null for a deletion; an unset value changes nothing
 */
record Change(Kind kind, Column column, @Nullable Expression key, Expression value) {
  enum Kind {
    SET,
    /** Unlike setting a collection to null, this also deletes elements of the same timestamp. */
    DELETE,
    /** Puts a map's entry, a user type's field or a list's element; null deletes it. */
    PUT,
    /** Deletes a map's entry or a set's or a list's element. */
    DELETE_ELEMENT,
    ADD,
    PREPEND,
    SUBTRACT
  }

  /** Whether the cells to write depend on those that are stored. */
  boolean readsFirst() {
    return column.type() instanceof ListType
        && (kind == Kind.PUT || kind == Kind.DELETE_ELEMENT || kind == Kind.SUBTRACT);
  }
}
