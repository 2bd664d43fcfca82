package io.millrace.query.expression;

import io.millrace.protocol.types.CanonicalForm;
import io.millrace.protocol.types.ContainerType;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.wire.WireWriter;

/** A value whose bytes are taken as another type, which may order or allow them differently. */
record Retyped(Expression value, CqlType type) implements Expression {
  @Override
  public int append(Scope scope, WireWriter out) {
    int start = out.length();
    int length = value.append(scope, out);
    if (length < 0) {
      return length;
    }
    type.validate(out.array(), start, length);
    if (type instanceof ContainerType) {
      CanonicalForm.append(type, out.array(), start, length, out);
      out.remove(start, length);
    }
    return out.length() - start;
  }
}
