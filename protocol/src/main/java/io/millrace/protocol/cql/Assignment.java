package io.millrace.protocol.cql;

/** One item of an update's {@code SET} clause. */
public sealed interface Assignment {
  String column();

  Term value();

  /** {@code c = value}. */
  record SetValue(String column, Term value) implements Assignment {}

  /** {@code c[key] = value}. */
  record SetElement(String column, Term key, Term value) implements Assignment {}

  /** {@code c.field = value}. */
  record SetField(String column, String field, Term value) implements Assignment {}

  /** {@code c = c + value} or {@code c += value}; also {@code c = c -1}, which adds -1. */
  record Add(String column, Term value) implements Assignment {}

  /** {@code c = c - value} or {@code c -= value}. */
  record Subtract(String column, Term value) implements Assignment {}

  /** {@code c = value + c}. */
  record Prepend(String column, Term value) implements Assignment {}
}
