package io.millrace.query.expression;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.wire.WireWriter;
import org.jspecify.annotations.Nullable;

/** The keys from one to another, both included. A missing or unset bound leaves that end open. */
record KeyRange(@Nullable Expression from, @Nullable Expression to) {
  /** A range with its bounds evaluated. */
  interface Bound {
    boolean contains(byte[] key, int offset, int length);
  }

  Bound bind(CqlType keyType, Scope scope) {
    byte[] least = evaluate(from, scope);
    byte[] greatest = evaluate(to, scope);
    return (key, offset, length) ->
        (least == null || keyType.compare(key, offset, length, least, 0, least.length) >= 0)
            && (greatest == null
                || keyType.compare(key, offset, length, greatest, 0, greatest.length) <= 0);
  }

  private static byte @Nullable [] evaluate(@Nullable Expression bound, Scope scope) {
    if (bound == null) {
      return null;
    }
    WireWriter value = new WireWriter();
    int length = bound.append(scope, value);
    if (length == Expression.NULL) {
      throw CqlException.invalid("Invalid null value for a bound of a slice: leave it unset");
    }
    return length == Expression.UNSET ? null : value.toByteArray();
  }
}
