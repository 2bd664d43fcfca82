package io.millrace.cli.stress;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.protocol.cql.CqlText;
import io.millrace.protocol.types.ContainerType;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.types.ElementReader;
import io.millrace.protocol.types.ListType;
import io.millrace.protocol.types.MapType;
import io.millrace.protocol.types.NativeType;
import io.millrace.protocol.types.SetType;
import io.millrace.protocol.types.TupleType;
import io.millrace.protocol.types.UserType;
import io.millrace.protocol.types.ValueText;
import io.millrace.protocol.types.VectorType;
import io.millrace.protocol.wire.WireWriter;
import java.util.HashMap;
import java.util.Map;

/** Spells the values of a {@link Generator}, which hold no quotes or nulls, as CQL literals. */
final class LiteralWriter {
  private final Map<String, byte[]> fieldPrefixes = new HashMap<>();

  void write(CqlType type, byte[] bytes, int offset, int length, WireWriter out) {
    if (!(type instanceof NativeType simple)) {
      writeContainer((ContainerType) type, bytes, offset, length, out);
    } else if (isQuoted(simple)) {
      out.writeByte('\'');
      ValueText.append(simple, bytes, offset, length, out);
      out.writeByte('\'');
    } else {
      ValueText.append(simple, bytes, offset, length, out);
    }
  }

  private void writeContainer(
      ContainerType type, byte[] bytes, int offset, int length, WireWriter out) {
    String brackets =
        switch (type) {
          case ListType _, VectorType _ -> "[]";
          case SetType _, MapType _, UserType _ -> "{}";
          case TupleType _ -> "()";
        };
    out.writeByte(brackets.charAt(0));
    ElementReader elements = new ElementReader().wrap(type, bytes, offset, length);
    while (elements.next()) {
      if (elements.index() > 0) {
        out.writeByte(type instanceof MapType && elements.index() % 2 == 1 ? ':' : ',');
        out.writeByte(' ');
      }
      if (type instanceof UserType user) {
        out.writeRaw(
            fieldPrefixes.computeIfAbsent(
                user.fieldNames().get(elements.index()),
                name -> (CqlText.identifier(name) + ": ").getBytes(UTF_8)));
      }
      write(elements.type(), bytes, elements.offset(), elements.length(), out);
    }
    out.writeByte(brackets.charAt(1));
  }

  private static boolean isQuoted(NativeType type) {
    return switch (type) {
      case ASCII, TEXT, INET, DATE, TIME, TIMESTAMP -> true;
      default -> false;
    };
  }
}
