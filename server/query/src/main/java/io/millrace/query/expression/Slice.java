package io.millrace.query.expression;

import io.millrace.protocol.types.ContainerType;
import io.millrace.protocol.types.ElementReader;
import io.millrace.protocol.types.ElementWriter;
import io.millrace.protocol.types.SetType;
import io.millrace.protocol.wire.WireWriter;

/** The part of a set or a map within a range. With no element it is null, unless it is frozen. */
record Slice(Expression collection, KeyRange range) implements Expression {
  @Override
  public ContainerType type() {
    return (ContainerType) collection.type();
  }

  @Override
  public int append(Scope scope, WireWriter out) {
    ContainerType type = type();
    KeyRange.Bound keys = range.bind(type.elementType(0), scope);
    int start = out.length();
    int length = collection.append(scope, out);
    if (length <= 0) {
      return NULL;
    }
    byte[] whole = out.array();
    ElementReader all = new ElementReader().wrap(type, whole, start, length);
    ElementWriter kept = new ElementWriter(type, out);
    boolean wanted = false;
    while (all.next()) {
      if (type instanceof SetType || all.index() % 2 == 0) {
        wanted = keys.contains(whole, all.offset(), all.length());
      }
      if (wanted) {
        kept.add(whole, all.offset(), all.length());
      }
    }
    kept.finish();
    out.remove(start, length);
    if (type.isMultiCell() && out.length() - start == Integer.BYTES) {
      out.truncate(start);
      return NULL;
    }
    return out.length() - start;
  }
}
