package io.millrace.protocol.cql;

import java.util.List;

/** A type as a statement spells it. Its {@code toString} is CQL. */
public sealed interface TypeName {

  /** A built-in type without parameters, in lower case: {@code int}, {@code varchar}. */
  record Native(String name) implements TypeName {
    @Override
    public String toString() {
      return name;
    }
  }

  /** {@code list<element>}. */
  record ListOf(TypeName element) implements TypeName {
    @Override
    public String toString() {
      return "list<" + element + ">";
    }
  }

  /** {@code set<element>}. */
  record SetOf(TypeName element) implements TypeName {
    @Override
    public String toString() {
      return "set<" + element + ">";
    }
  }

  /** {@code map<key, value>}. */
  record MapOf(TypeName key, TypeName value) implements TypeName {
    @Override
    public String toString() {
      return "map<" + key + ", " + value + ">";
    }
  }

  /** {@code tuple<a, b>}. */
  record TupleOf(List<TypeName> elements) implements TypeName {
    @Override
    public String toString() {
      return CqlText.join("tuple<", elements, ">");
    }
  }

  /** {@code vector<element, dimensions>}; the number may still be zero or negative. */
  record VectorOf(TypeName element, int dimensions) implements TypeName {
    @Override
    public String toString() {
      return "vector<" + element + ", " + dimensions + ">";
    }
  }

  /** {@code frozen<type>}, never of a native or custom type. */
  record Frozen(TypeName type) implements TypeName {
    @Override
    public String toString() {
      return "frozen<" + type + ">";
    }
  }

  /** A user-defined type. */
  record User(QualifiedName name) implements TypeName {
    @Override
    public String toString() {
      String keyspace = name.keyspace();
      return (keyspace == null ? "" : CqlText.identifier(keyspace) + '.')
          + CqlText.typeIdentifier(name.name());
    }
  }

  /** A type given as a string that names one of Cassandra's classes. */
  record Custom(String className) implements TypeName {
    @Override
    public String toString() {
      return CqlText.string(className);
    }
  }
}
