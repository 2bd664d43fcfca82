package io.millrace.protocol.types;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.millrace.protocol.wire.WireWriter;
import java.util.HexFormat;

/** Names of types. Drivers know a type that has no [option] id by its class name in Cassandra. */
final class TypeNames {
  static final String PACKAGE = "org.apache.cassandra.db.marshal.";

  private TypeNames() {}

  static String frozenIf(boolean frozen, String name) {
    return frozen ? "frozen<" + name + ">" : name;
  }

  static void writeCustomOption(CqlType type, WireWriter out) {
    out.writeShort(0);
    out.writeString(className(type));
  }

  private static String className(CqlType type) {
    return PACKAGE
        + switch (type) {
          case NativeType simple -> simple.className();
          case ListType list -> "ListType" + parameters(list);
          case SetType set -> "SetType" + parameters(set);
          case MapType map -> "MapType" + parameters(map);
          case TupleType tuple -> "TupleType" + parameters(tuple);
          case UserType user -> "UserType" + fields(user);
          case VectorType vector ->
              "VectorType(" + className(vector.element()) + " , " + vector.dimension() + ")";
        };
  }

  private static String parameters(ContainerType type) {
    return type.parts().stream().map(TypeNames::className).collect(joining(",", "(", ")"));
  }

  private static String fields(UserType type) {
    StringBuilder text = new StringBuilder("(" + type.keyspace() + "," + hex(type.name()));
    for (int i = 0; i < type.fieldNames().size(); i++) {
      text.append(',')
          .append(hex(type.fieldNames().get(i)))
          .append(':')
          .append(className(type.elementType(i)));
    }
    return text.append(')').toString();
  }

  private static String hex(String name) {
    return HexFormat.of().formatHex(name.getBytes(UTF_8));
  }
}
