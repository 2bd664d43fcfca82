package io.millrace.protocol.cql;

import io.millrace.protocol.cql.Statement.Describe;
import io.millrace.protocol.cql.Statement.Describe.Target;

/** Parses DESCRIBE. */
final class DescribeParser {
  private final Cursor in;
  private final TypeParser types;
  private final TermParser terms;

  DescribeParser(Cursor in, TypeParser types, TermParser terms) {
    this.in = in;
    this.types = types;
    this.terms = terms;
  }

  Describe describe() {
    in.advance();
    Target target = target();
    if (target == Target.KEYSPACE || target == Target.ONLY_KEYSPACE) {
      return new Describe(target, in.token().isName() ? in.keyspace() : null, null, internals());
    }
    QualifiedName name =
        switch (target) {
          case TABLE, INDEX, MATERIALIZED_VIEW -> in.qualifiedName("a name");
          case ANY -> in.qualifiedName("a keyspace or table name");
          case TYPE -> types.userTypeName();
          case FUNCTION, AGGREGATE -> terms.functionName();
          default -> null;
        };
    return name == null
        ? new Describe(target, null, null, internals())
        : new Describe(target, name.keyspace(), name.name(), internals());
  }

  private Target target() {
    if (in.acceptPhrase(Token.FULL, Token.SCHEMA)) {
      return Target.FULL_SCHEMA;
    }
    if (in.acceptPhrase(Token.MATERIALIZED, Token.VIEW)) {
      return Target.MATERIALIZED_VIEW;
    }
    if (in.accept(Token.ONLY, Token.KEYSPACE)) {
      return Target.ONLY_KEYSPACE;
    }
    // The unreserved among these words can also be what is described, or its keyspace.
    Token next = in.next();
    boolean isKeyword =
        switch (in.token()) {
          case SCHEMA, KEYSPACE, TABLE, INDEX -> true;
          case CLUSTER, KEYSPACES, TABLES, TYPES, FUNCTIONS, AGGREGATES -> next != Token.DOT;
          case TYPE, FUNCTION, AGGREGATE -> next.isName() || next == Token.TOKEN;
          default -> false;
        };
    if (!isKeyword) {
      return Target.ANY;
    }
    Target target = Target.valueOf(in.token().name());
    in.advance();
    return target;
  }

  private boolean internals() {
    return in.acceptPhrase(Token.WITH, Token.INTERNALS);
  }
}
