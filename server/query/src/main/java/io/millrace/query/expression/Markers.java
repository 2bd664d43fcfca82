package io.millrace.query.expression;

import io.millrace.catalog.Table;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.cql.Term;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.wire.ColumnSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The bind markers of one statement, which get their names and types as it is planned. */
public final class Markers {
  private final @Nullable ColumnSpec[] specs;

  private int added;
  private boolean allPlain = true;

  public Markers(int count) {
    specs = new ColumnSpec[count];
  }

  Marker add(Term.Marker term, Table table, String defaultName, CqlType type) {
    String name = Objects.requireNonNullElse(term.name(), defaultName);
    specs[term.index()] = new ColumnSpec(table.keyspace(), table.name(), name, type);
    added++;
    return new Marker(term.index(), type);
  }

  int added() {
    return added;
  }

  /** Notes that any markers added since there were so many are selectors or operands. */
  void computedSince(int count) {
    allPlain &= added == count;
  }

  /** Notes a null in a collection, which beside a marker is refused only when it is evaluated. */
  void nullElement() {
    allPlain = false;
  }

  /**
   * Whether each marker means what a constant in its place would. A selector or an operand does
   * not: a constant there names a column of the result, or picks a type or a function by its value.
   */
  public boolean areAllPlain() {
    return allPlain;
  }

  public boolean isEmpty() {
    return specs.length == 0;
  }

  /** Call when the whole statement is planned. */
  public List<ColumnSpec> specs() {
    List<ColumnSpec> all = new ArrayList<>(specs.length);
    for (ColumnSpec spec : specs) {
      if (spec == null) {
        throw CqlException.invalid("Bind variable " + all.size() + " has no effect where it is");
      }
      all.add(spec);
    }
    return all;
  }
}
