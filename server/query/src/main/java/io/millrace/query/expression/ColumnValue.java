package io.millrace.query.expression;

import io.millrace.catalog.Column;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.wire.WireWriter;

/** A column of the scope's row. */
public record ColumnValue(Column column) implements Expression {
  @Override
  public CqlType type() {
    return column.type();
  }

  @Override
  public int append(Scope scope, WireWriter out) {
    return scope.row().append(column, out);
  }
}
