package io.millrace.query.where;

import io.millrace.catalog.Column;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.cql.Operator;
import io.millrace.protocol.cql.Relation;
import io.millrace.protocol.cql.Term;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.types.ListType;
import io.millrace.protocol.types.MapType;
import io.millrace.protocol.types.NativeType;
import io.millrace.protocol.types.UserType;
import io.millrace.query.expression.ColumnValue;
import io.millrace.query.expression.Expression;
import io.millrace.query.expression.Expressions;
import io.millrace.query.expression.Part;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;

/** Plans relations one at a time, and refuses those that make no sense alone or together. */
final class Relations {
  private final Expressions expressions;
  private final List<Restriction> planned = new ArrayList<>();
  private final List<Restriction> tokens = new ArrayList<>();

  Relations(Expressions expressions, List<Relation> relations) {
    this.expressions = expressions;
    for (Relation relation : relations) {
      Operator operator = relation.operator();
      if (operator == Operator.NEQ) {
        throw invalid("Unsupported \"!=\" relation: %s; ask for < and > in two queries", relation);
      }
      if (operator == Operator.IS_NOT) {
        throw invalid("Unsupported restriction: %s; filter out nulls in the client", relation);
      }
      if (operator == Operator.LIKE) {
        throw invalid(
            "%s needs an index that serves LIKE, and there is none; use a range with >= and <",
            relation);
      }
      switch (relation) {
        case Relation.Column column -> add(plan(column), planned);
        case Relation.Element element -> add(plan(element), planned);
        case Relation.Tuple tuple -> add(plan(tuple), planned);
        case Relation.Token token -> add(plan(token), tokens);
      }
    }
  }

  /** All but the restrictions of the token. */
  List<Restriction> ofColumns() {
    return planned;
  }

  List<Restriction> ofToken() {
    return tokens;
  }

  private Restriction plan(Relation.Column relation) {
    Column column = expressions.column(relation.column());
    Operator operator = relation.operator();
    CqlType type = column.type();
    String name = column.name();
    boolean contains = operator == Operator.CONTAINS || operator == Operator.CONTAINS_KEY;
    if (operator.isSlice() && type.contains(NativeType.DURATION)) {
      throw invalid(
          "Slice restrictions are not supported on %s, which have no order; use =",
          Comparison.durations(type));
    }
    if (!contains && type instanceof UserType && type.isMultiCell()) {
      throw invalid(
          "Non-frozen UDT column '%s' (%s) cannot be restricted by WHERE; declare it frozen to"
              + " compare it",
          name, type.cqlName());
    }
    if (!contains && type.isMultiCell()) {
      throw invalid(
          "'%s' (%s) is not frozen, so it cannot be restricted by a '%s' relation; use CONTAINS, or"
              + " declare it frozen",
          name, type.cqlName(), operator);
    }
    Operand operand = Comparison.operand(expressions, operator, relation.value(), type, name);
    return new Restriction(List.of(column), false, new ColumnValue(column), operator, operand);
  }

  private Restriction plan(Relation.Element relation) {
    Column column = expressions.column(relation.column());
    String name = column.name();
    if (column.type() instanceof ListType) {
      throw invalid("WHERE cannot pick list entries of %s by position; use CONTAINS", name);
    }
    if (!(column.type() instanceof MapType map)) {
      throw invalid(
          "%s cannot be used as a map, since it is not one; compare its whole value", name);
    }
    if (map.frozen()) {
      throw invalid(
          "Map-entry equality predicates on frozen map column %s are not supported; compare the"
              + " whole map, or use CONTAINS KEY",
          name);
    }
    if (relation.operator() != Operator.EQ) {
      throw invalid("Compare map entries with = alone");
    }
    Expression key = expressions.plan(relation.key(), map.key(), "key(" + name + ")");
    Operand value =
        Operand.plan(
            expressions, Operator.EQ, relation.value(), map.value(), "value(" + name + ")");
    return new Restriction(
        List.of(column), false, Part.element(new ColumnValue(column), key), Operator.EQ, value);
  }

  private Restriction plan(Relation.Tuple relation) {
    List<Column> columns = relation.columns().stream().map(expressions::column).toList();
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      if (!column.isClustering()) {
        throw invalid(
            "Multi-column relations can only be applied to clustering columns but was applied to:"
                + " %s; restrict that column by itself",
            column.name());
      }
      if (columns.indexOf(column) < i) {
        throw invalid(
            "\"%s\" appeared twice in %s; name each column once", column.name(), relation);
      }
      if (column.position() != columns.getFirst().position() + i) {
        throw invalid(
            "List the columns of the multi-column relation %s in the PRIMARY KEY order, with none"
                + " left out between them",
            relation);
      }
    }
    Term value = relation.value();
    List<Term> terms = value instanceof Term.ListLiteral list ? list.elements() : List.of(value);
    Expression subject =
        Expressions.tuple(columns.stream().<Expression>map(ColumnValue::new).toList());
    String names = String.join(",", relation.columns());
    Operator operator = relation.operator();
    if (operator == Operator.IN && !(value instanceof Term.ListLiteral)) {
      return new Restriction(
          columns,
          true,
          subject,
          operator,
          Operand.plan(expressions, operator, value, subject.type(), names));
    }
    List<Expression> tuples = new ArrayList<>();
    for (Term each : terms) {
      tuples.add(
          each instanceof Term.TupleLiteral(var fields)
              ? tuple(columns, fields)
              : expressions.plan(each, subject.type(), "(" + names + ")"));
    }
    return new Restriction(columns, true, subject, operator, new Operand(tuples, false));
  }

  /** Each field stands for its column, and a marker there has the column's name. */
  private Expression tuple(List<Column> columns, List<Term> fields) {
    if (fields.size() != columns.size()) {
      throw invalid(
          "Give %d elements in value tuple, one for each column, not %d: %s",
          columns.size(), fields.size(), new Term.TupleLiteral(fields));
    }
    List<Expression> values = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      values.add(expressions.plan(fields.get(i), columns.get(i).type(), columns.get(i).name()));
    }
    return Expressions.tuple(values);
  }

  private Restriction plan(Relation.Token relation) {
    List<Column> key = expressions.table().partitionKey();
    List<Column> columns = relation.columns().stream().map(expressions::column).toList();
    if (!columns.containsAll(key)) {
      throw invalid(
          "token() must be applied to all partition key components or none of them; add those that"
              + " are missing");
    }
    if (new HashSet<>(columns).size() < columns.size()) {
      throw invalid("token() has duplicate partition key components; name each once");
    }
    if (columns.size() > key.size()) {
      throw invalid("token() takes only partition key components; remove the other columns");
    }
    if (!columns.equals(key)) {
      throw invalid("Give token() its columns in the partition key order: %s", Where.names(key));
    }
    Operator operator = relation.operator();
    Operand operand =
        Operand.plan(
            expressions, operator, relation.value(), NativeType.BIGINT, "partition key token");
    return new Restriction(key, false, new ColumnValue(key.getFirst()), operator, operand);
  }

  private static void add(Restriction added, List<Restriction> others) {
    for (Restriction other : others) {
      if (!Collections.disjoint(other.columns(), added.columns())) {
        checkTogether(other, added);
      }
    }
    others.add(added);
  }

  /** A column takes one choice, or one bound on each side, or any number of looks inside. */
  private static void checkTogether(Restriction earlier, Restriction later) {
    String name = Where.names(earlier.columns());
    if (earlier.isChoice()) {
      throw invalid(
          "%s cannot be restricted by more than one relation when one is %s; keep just one",
          name, earlier.operator() == Operator.EQ ? "an Equal" : "a IN");
    }
    if (earlier.isContains()) {
      if (!later.isContains()) {
        throw invalid(
            "Do not mix other relations on %s with CONTAINS, CONTAINS KEY, or map-entry equality",
            name);
      }
    } else if (!later.isSlice()) {
      throw invalid(
          "\"%s\" cannot be restricted by both a value and a range; keep one of them", name);
    } else if (!earlier.first().equals(later.first())) {
      Column last =
          earlier.first().position() > later.first().position() ? earlier.first() : later.first();
      throw invalid(
          "\"%s\" cannot be restricted by two inequalities that start at different columns; start"
              + " both at the same one",
          last.name());
    } else if (earlier.isLower() == later.isLower()) {
      throw invalid(
          "More than one restriction was found for the %s bound on %s; keep the tighter one",
          later.isLower() ? "start" : "end", later.first().name());
    }
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
  private static CqlException invalid(String format, Object... arguments) {
    return CqlException.invalid(format.formatted(arguments));
  }
}
