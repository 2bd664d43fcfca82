package io.millrace.protocol.cql;

import java.util.List;

/** A statement that writes rows, and so can be part of a batch. */
public sealed interface Modification extends Statement {
  QualifiedName table();

  Using using();

  /** {@code INSERT ... VALUES}. There are as many values as columns. */
  record Insert(
      QualifiedName table,
      List<String> columns,
      List<Term> values,
      boolean ifNotExists,
      Using using)
      implements Modification {}

  /** {@code INSERT ... JSON}, where {@code json} is a string constant or a marker. */
  record InsertJson(
      QualifiedName table, Term json, boolean defaultUnset, boolean ifNotExists, Using using)
      implements Modification {}

  /** {@code UPDATE}. A column that is set as a whole has no other assignment. */
  record Update(
      QualifiedName table,
      Using using,
      List<Assignment> assignments,
      List<Relation> where,
      boolean ifExists,
      List<Condition> conditions)
      implements Modification {}

  /** {@code DELETE}: of whole rows if {@code deletions} is empty. It has no TTL. */
  record Delete(
      QualifiedName table,
      List<Deletion> deletions,
      Using using,
      List<Relation> where,
      boolean ifExists,
      List<Condition> conditions)
      implements Modification {}
}
