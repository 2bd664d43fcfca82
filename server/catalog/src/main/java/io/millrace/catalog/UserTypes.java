package io.millrace.catalog;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.types.ContainerType;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.types.ListType;
import io.millrace.protocol.types.MapType;
import io.millrace.protocol.types.NativeType;
import io.millrace.protocol.types.SetType;
import io.millrace.protocol.types.TupleType;
import io.millrace.protocol.types.UserType;
import io.millrace.protocol.types.VectorType;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Keeps user types consistent. A type holds a copy of each user type inside it, and in a catalog
 * every copy equals its keyspace's definition.
 */
public final class UserTypes {
  // A type that names another twice doubles in size at each level, and results spell all of it out.
  private static final int MAX_PARTS = 10_000;
  private static final int MAX_DEPTH = 64;

  private UserTypes() {}

  /** The keyspace's definition of a type, frozen if asked; an Invalid error if it has none. */
  public static UserType lookUp(
      Map<String, UserType> definitions, String keyspace, String name, boolean frozen) {
    UserType definition = definitions.get(name);
    if (definition == null) {
      throw CqlException.invalid("Unknown type " + keyspace + '.' + name);
    }
    return frozen ? definition.freeze() : definition;
  }

  /** Throws an Invalid error if the type, with its user types written out, is past the limits. */
  public static void checkSize(CqlType type, String owner) {
    if (countParts(type) > MAX_PARTS || depth(type) > MAX_DEPTH) {
      throw CqlException.invalid(
          ("The type of %s is too large: with its user types written out, a type may have at most"
                  + " %d parts, nested at most %d deep")
              .formatted(owner, MAX_PARTS, MAX_DEPTH));
    }
  }

  /** The type, with the present definition in place of each user type. */
  static CqlType bind(CqlType type, Map<String, UserType> definitions) {
    return replace(type, user -> lookUp(definitions, user.keyspace(), user.name(), user.frozen()));
  }

  static List<Column> bind(List<Column> columns, Map<String, UserType> definitions) {
    return columns.stream()
        .map(column -> column.withType(bind(column.type(), definitions)))
        .toList();
  }

  /** A definition, with the present definition in place of each user type in its fields. */
  static UserType bindFields(UserType type, Map<String, UserType> definitions) {
    List<CqlType> fields = each(type.fieldTypes(), field -> bind(field, definitions));
    return new UserType(type.keyspace(), type.name(), type.fieldNames(), fields, false);
  }

  /** The type, with a tuple in place of each user type. Its values have the same bytes. */
  static CqlType asTuples(CqlType type) {
    return replace(type, user -> new TupleType(each(user.fieldTypes(), UserTypes::asTuples)));
  }

  static boolean isUnfrozenUserType(CqlType type) {
    return type instanceof UserType && type.isMultiCell();
  }

  /** Whether the type is the user type of this name, or holds it at any depth. */
  static boolean uses(CqlType type, String name) {
    return (type instanceof UserType user && user.name().equals(name))
        || parts(type).stream().anyMatch(part -> uses(part, name));
  }

  /** Whether cells that were written with one type, free of user types, are right for another. */
  static boolean canRead(CqlType reader, CqlType writer) {
    if (reader instanceof TupleType longer && writer instanceof TupleType shorter) {
      int size = shorter.elements().size();
      return size <= longer.elements().size()
          && longer.elements().subList(0, size).equals(shorter.elements());
    }
    if (!(reader instanceof NativeType simple)) {
      // Elements must also keep their order, which only text for ascii does.
      return reader.equals(writer) || reader.equals(asciiAsText(writer));
    }
    return simple == writer
        || switch (simple) {
          case TEXT -> writer == NativeType.ASCII;
          case UUID -> writer == NativeType.TIMEUUID;
          case BIGINT -> writer == NativeType.TIMESTAMP;
          case TIMESTAMP -> writer == NativeType.BIGINT;
          case BLOB -> writer instanceof NativeType && writer.packedLength() < 0;
          default -> false;
        };
  }

  private static CqlType asciiAsText(CqlType type) {
    return switch (type) {
      case ListType list -> new ListType(asciiAsText(list.element()), list.frozen());
      case SetType set -> new SetType(asciiAsText(set.element()), set.frozen());
      case MapType map ->
          new MapType(asciiAsText(map.key()), asciiAsText(map.value()), map.frozen());
      default -> type == NativeType.ASCII ? NativeType.TEXT : type;
    };
  }

  static int depth(CqlType type) {
    int deepest = 0;
    for (CqlType part : parts(type)) {
      deepest = Math.max(deepest, depth(part));
    }
    return deepest + 1;
  }

  /** Stops counting once past the limit. */
  private static int countParts(CqlType type) {
    int count = 1;
    for (CqlType part : parts(type)) {
      count += countParts(part);
      if (count > MAX_PARTS) {
        break;
      }
    }
    return count;
  }

  private static List<CqlType> parts(CqlType type) {
    return type instanceof ContainerType container ? container.parts() : List.of();
  }

  /** Replaces the outermost user types. */
  private static CqlType replace(CqlType type, Function<UserType, CqlType> with) {
    return switch (type) {
      case NativeType simple -> simple;
      case UserType user -> with.apply(user);
      case ListType list -> new ListType(replace(list.element(), with), list.frozen());
      case SetType set -> new SetType(replace(set.element(), with), set.frozen());
      case MapType map ->
          new MapType(replace(map.key(), with), replace(map.value(), with), map.frozen());
      case TupleType tuple -> new TupleType(each(tuple.elements(), part -> replace(part, with)));
      case VectorType vector -> new VectorType(replace(vector.element(), with), vector.dimension());
    };
  }

  private static List<CqlType> each(List<CqlType> types, UnaryOperator<CqlType> change) {
    return types.stream().map(change).toList();
  }
}
