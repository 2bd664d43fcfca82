package io.millrace.query.expression;

import io.millrace.protocol.json.JsonWriter;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.types.NativeType;
import io.millrace.protocol.wire.ColumnSpec;
import io.millrace.protocol.wire.WireWriter;
import java.util.Arrays;
import java.util.List;

/** The one column of a SELECT JSON: an object with a member for each selector. */
final class JsonObject implements Expression {
  private final Expression[] values;
  private final byte[][] prefixes;

  JsonObject(Expression[] values, List<ColumnSpec> specs) {
    this.values = values;
    this.prefixes = new byte[values.length][];
    Arrays.setAll(prefixes, i -> JsonWriter.memberPrefix(i, specs.get(i).name()));
  }

  @Override
  public CqlType type() {
    return NativeType.TEXT;
  }

  @Override
  public int append(Scope scope, WireWriter out) {
    int start = out.length();
    out.writeByte('{');
    for (int i = 0; i < values.length; i++) {
      out.writeRaw(prefixes[i]);
      int at = out.length();
      int length = values[i].append(scope, out);
      JsonWriter.append(values[i].type(), out.array(), at, length, out);
      out.remove(at, Math.max(length, 0));
    }
    out.writeByte('}');
    return out.length() - start;
  }
}
