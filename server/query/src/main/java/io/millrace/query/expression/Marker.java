package io.millrace.query.expression;

import io.millrace.protocol.types.CanonicalForm;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.wire.QueryOptions;
import io.millrace.protocol.wire.WireWriter;

/** A bind marker. This is where a client's bytes are checked. */
public final class Marker implements Expression {
  private final int index;
  private final CqlType type;
  private final boolean needsSorting;

  Marker(int index, CqlType type) {
    this.index = index;
    this.type = type;
    this.needsSorting = CanonicalForm.isNeeded(type);
  }

  public int index() {
    return index;
  }

  @Override
  public CqlType type() {
    return type;
  }

  @Override
  public int append(Scope scope, WireWriter out) {
    QueryOptions options = scope.options();
    int length = options.valueLength(scope.firstValue() + index);
    if (length < 0) {
      return length;
    }
    int offset = options.valueOffset(scope.firstValue() + index);
    type.validate(options.valueBytes(), offset, length);
    if (needsSorting && length > 0) {
      int start = out.length();
      CanonicalForm.append(type, options.valueBytes(), offset, length, out);
      return out.length() - start;
    }
    out.writeRaw(options.valueBytes(), offset, length);
    return length;
  }
}
