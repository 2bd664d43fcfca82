package io.millrace.protocol.cql;

/** One test of an {@code IF} clause. */
public sealed interface Condition {
  String column();

  Operator operator();

  Term value();

  /** {@code column op value}, with a comparison, {@code IN} or {@code CONTAINS [KEY]}. */
  record Column(String column, Operator operator, Term value) implements Condition {}

  /** {@code column[key] op value}, with a comparison or {@code IN}. */
  record Element(String column, Term key, Operator operator, Term value) implements Condition {}

  /** {@code column.field op value}, with a comparison or {@code IN}. */
  record Field(String column, String field, Operator operator, Term value) implements Condition {}
}
