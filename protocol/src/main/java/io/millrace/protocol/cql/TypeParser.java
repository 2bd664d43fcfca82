package io.millrace.protocol.cql;

import io.millrace.protocol.types.LiteralKind;

/** Parses the names of types. */
final class TypeParser {
  private final Cursor in;
  private final ListStack lists;
  private final Depth depth;

  TypeParser(Cursor in, ListStack lists, Depth depth) {
    this.in = in;
    this.lists = lists;
    this.depth = depth;
  }

  /** Whether Cassandra keeps this name for a built-in type that it may add. */
  static boolean isReserved(String name) {
    return switch (name) {
      case "bitstring", "byte", "complex", "enum", "interval", "macaddr" -> true;
      default -> false;
    };
  }

  TypeName type() {
    if (in.at(Token.STRING_CONSTANT)) {
      TypeName custom = new TypeName.Custom(in.constant(LiteralKind.STRING).text());
      in.advance();
      return custom;
    }
    if (atParameterized()) {
      return parameterized();
    }
    return in.token().isNativeType() && in.next() != Token.DOT
        ? nativeType()
        : new TypeName.User(userTypeName());
  }

  TypeName.Native nativeType() {
    if (!in.token().isNativeType()) {
      throw in.expected("a native type, such as int or text");
    }
    return new TypeName.Native(in.takeWord());
  }

  QualifiedName userTypeName() {
    String keyspace = in.optionalKeyspace();
    if (!in.token().isUserTypeName()) {
      throw in.expectedName("a type name");
    }
    if (isReserved(in.spelling())) {
      throw in.errorAt(in.position(), "Invalid (reserved) user type name " + in.word());
    }
    return new QualifiedName(keyspace, in.takeWord());
  }

  /** Whether a type with angle brackets starts here. Without them most of these words are names. */
  boolean atParameterized() {
    return switch (in.token()) {
      case SET -> true;
      case LIST, MAP, TUPLE, VECTOR, FROZEN -> in.next() == Token.LESS;
      default -> false;
    };
  }

  private TypeName parameterized() {
    int outer = depth.enter();
    Token kind = in.token();
    in.advance();
    in.expect(Token.LESS);
    int position = in.position();
    TypeName first = type();
    TypeName type =
        switch (kind) {
          case LIST -> new TypeName.ListOf(first);
          case SET -> new TypeName.SetOf(first);
          case MAP -> {
            in.expect(Token.COMMA);
            yield new TypeName.MapOf(first, type());
          }
          case VECTOR -> {
            in.expect(Token.COMMA);
            yield new TypeName.VectorOf(first, (int) in.integer(Integer.SIZE));
          }
          case TUPLE -> tuple(first);
          default -> frozen(first, position);
        };
    in.expect(Token.GREATER);
    depth.leave(outer);
    return type;
  }

  private TypeName tuple(TypeName first) {
    int mark = lists.begin();
    lists.add(first);
    while (in.accept(Token.COMMA)) {
      lists.add(type());
    }
    return new TypeName.TupleOf(lists.finish(mark));
  }

  private TypeName frozen(TypeName type, int position) {
    if (type instanceof TypeName.Native || type instanceof TypeName.Custom) {
      throw in.errorAt(
          position,
          "frozen<> is only allowed on collections, tuples, and user-defined types (got "
              + type
              + ")");
    }
    return new TypeName.Frozen(type);
  }
}
