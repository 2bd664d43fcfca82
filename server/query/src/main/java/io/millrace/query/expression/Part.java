package io.millrace.query.expression;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.types.ContainerType;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.types.ElementReader;
import io.millrace.protocol.types.MapType;
import io.millrace.protocol.types.NativeType;
import io.millrace.protocol.types.SetType;
import io.millrace.protocol.types.Values;
import io.millrace.protocol.wire.BigEndian;
import io.millrace.protocol.wire.WireWriter;
import org.jspecify.annotations.Nullable;

/** One element of a collection, or one field of a user type; null where there is none. */
public record Part(Expression container, Expression key, CqlType type) implements Expression {
  /** A map's value for a key, a list's element at an index, or a set's element if it is there. */
  public static Part element(Expression collection, Expression key) {
    ContainerType type = (ContainerType) collection.type();
    return new Part(collection, key, type.elementType(type instanceof MapType ? 1 : 0));
  }

  public static Part field(Expression value, int index) {
    return new Part(
        value,
        new Constant(NativeType.INT, Values.encode(NativeType.INT, index)),
        ((ContainerType) value.type()).elementType(index));
  }

  @Override
  public int append(Scope scope, WireWriter out) {
    int start = out.length();
    int keyLength = key.append(scope, out);
    if (keyLength < 0) {
      throw CqlException.invalid(
          "Invalid %s value for element access on %s"
              .formatted(keyLength == NULL ? "null" : "unset", container.type().cqlName()));
    }
    int length = container.append(scope, out);
    ElementReader found = length <= 0 ? null : find(out.array(), start, keyLength, length);
    if (found == null || found.isNull()) {
      out.truncate(start);
      return NULL;
    }
    out.truncate(found.offset() + found.length());
    out.remove(start, found.offset() - start);
    return found.length();
  }

  /** The container's value follows the key's. */
  private @Nullable ElementReader find(byte[] bytes, int keyAt, int keyLength, int length) {
    ContainerType of = (ContainerType) container.type();
    boolean byKey = of instanceof MapType || of instanceof SetType;
    int index = byKey || keyLength == 0 ? -1 : BigEndian.getInt(bytes, keyAt);
    ElementReader reader = new ElementReader().wrap(of, bytes, keyAt + keyLength, length);
    while (reader.next()) {
      boolean matches =
          byKey
              ? reader
                      .type()
                      .compare(bytes, reader.offset(), reader.length(), bytes, keyAt, keyLength)
                  == 0
              : reader.index() == index;
      if (of instanceof MapType) {
        reader.next();
      }
      if (matches) {
        return reader;
      }
    }
    return null;
  }
}
