package io.millrace.protocol.cql;

/** Reads types for tests. */
public final class TypeNames {
  private TypeNames() {}

  /** Parses a type alone, such as {@code map<text, frozen<address>>}. */
  public static TypeName parse(String text) {
    Statement statement = new Parser().parse("CREATE TYPE t (f " + text + ")").statement();
    return ((SchemaStatement.CreateType) statement).fields().getFirst().type();
  }
}
