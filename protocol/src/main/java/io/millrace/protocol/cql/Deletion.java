package io.millrace.protocol.cql;

/** One item between {@code DELETE} and {@code FROM}. */
public sealed interface Deletion {
  String column();

  /** {@code c}. */
  record Column(String column) implements Deletion {}

  /** {@code c[key]}. */
  record Element(String column, Term key) implements Deletion {}

  /** {@code c.field}. */
  record Field(String column, String field) implements Deletion {}
}
