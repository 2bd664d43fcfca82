package io.millrace.query.expression;

import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.wire.WireWriter;
import org.jspecify.annotations.Nullable;

/** A value that is known when the statement is planned. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
public record Constant(CqlType type, byte @Nullable [] value) implements Expression {
  @Override
  public int append(Scope scope, WireWriter out) {
    return append(out);
  }

  int append(WireWriter out) {
    if (value == null) {
      return NULL;
    }
    out.writeRaw(value);
    return value.length;
  }
}
