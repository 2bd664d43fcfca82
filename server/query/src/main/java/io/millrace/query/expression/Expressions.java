package io.millrace.query.expression;

import io.millrace.catalog.Column;
import io.millrace.catalog.Keyspace;
import io.millrace.catalog.Table;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.cql.CqlText;
import io.millrace.protocol.cql.Term;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.types.Literals;
import io.millrace.protocol.types.NativeType;
import io.millrace.protocol.types.TupleType;
import io.millrace.protocol.wire.WireWriter;
import java.util.List;

/** Plans the terms of one statement on one table. */
public final class Expressions {
  private final Keyspace keyspace;
  private final Table table;
  private final Markers markers;

  public Expressions(Keyspace keyspace, Table table, Markers markers) {
    this.keyspace = keyspace;
    this.table = table;
    this.markers = markers;
  }

  public Keyspace keyspace() {
    return keyspace;
  }

  public Table table() {
    return table;
  }

  /** The column of this name, or else an Invalid error. */
  public Column column(String name) {
    Column column = table.column(name);
    if (column == null) {
      throw CqlException.invalid(
          "Undefined column name %s in table %s".formatted(CqlText.identifier(name), table));
    }
    return column;
  }

  /**
   * Plans a term whose value must be of the given type.
   *
   * @param name what receives the value, for messages and as the name of an anonymous marker
   */
  public Expression plan(Term term, CqlType type, String name) {
    return switch (term) {
      case Term.Constant constant -> constant(constant, type, name);
      case Term.Null _ -> new Constant(type, null);
      case Term.Marker marker -> markers.add(marker, table, name, type);
      case Term.TupleLiteral(List<Term> elements)
          when elements.size() == 1 && !(type instanceof TupleType) ->
          plan(elements.getFirst(), type, name);
      case Term.ListLiteral _,
          Term.SetLiteral _,
          Term.MapLiteral _,
          Term.TupleLiteral _,
          Term.UserTypeLiteral _ ->
          new ContainerLiterals(this, name).plan(term, type);
      default -> throw CqlException.unsupported("The expression " + term);
    };
  }

  /** Plans a selector that holds no aggregate. */
  public Expression select(Term term) {
    if (term instanceof Term.Column(String name)) {
      return new ColumnValue(column(name));
    }
    throw CqlException.unsupported("The selector " + term);
  }

  /** Plans an INSERT JSON: the value of each of the table's columns, in their order. */
  public List<Expression> jsonColumns(Term json, boolean defaultUnset) {
    throw CqlException.unsupported("INSERT JSON");
  }

  /** The tuple of some values. */
  public static Expression tuple(List<Expression> fields) {
    return new ContainerValue(
        new TupleType(fields.stream().map(Expression::type).toList()), fields);
  }

  private static Expression constant(Term.Constant constant, CqlType type, String name) {
    if (!(type instanceof NativeType target) || !Literals.accepts(target, constant.kind())) {
      throw CqlException.invalid(
          "Invalid %s constant (%s) for \"%s\" of type %s"
              .formatted(constant.kind(), constant.text(), name, type.cqlName()));
    }
    WireWriter value = new WireWriter(constant.length() + Long.BYTES);
    Literals.append(target, constant.bytes(), constant.offset(), constant.length(), value);
    return new Constant(type, value.toByteArray());
  }
}
