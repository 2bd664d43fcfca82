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
        throw invalid("Unsupported \"!=\" relation: %s", relation);
      }
      if (operator == Operator.IS_NOT) {
        throw invalid("Unsupported restriction: %s", relation);
      }
      if (operator == Operator.LIKE) {
        throw invalid("LIKE is only supported on properly indexed columns: %s", relation);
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
      throw invalid("Slice restrictions are not supported on %s", Comparison.durations(type));
    }
    if (!contains && type instanceof UserType && type.isMultiCell()) {
      throw invalid(
          "Non-frozen UDT column '%s' (%s) cannot be restricted by any relation",
          name, type.cqlName());
    }
    if (!contains && type.isMultiCell()) {
      throw invalid(
          "Collection column '%s' (%s) cannot be restricted by a '%s' relation",
          name, type.cqlName(), operator);
    }
    Operand operand = Comparison.operand(expressions, operator, relation.value(), type, name);
    return new Restriction(List.of(column), false, new ColumnValue(column), operator, operand);
  }

  private Restriction plan(Relation.Element relation) {
    Column column = expressions.column(relation.column());
    String name = column.name();
    if (column.type() instanceof ListType) {
      throw invalid("Indexes on list entries (%s[index] = value) are not supported", name);
    }
    if (!(column.type() instanceof MapType map)) {
      throw invalid("Column %s cannot be used as a map", name);
    }
    if (map.frozen()) {
      throw invalid(
          "Map-entry equality predicates on frozen map column %s are not supported", name);
    }
    if (relation.operator() != Operator.EQ) {
      throw invalid("Only EQ relations are supported on map entries");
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
                + " %s",
            column.name());
      }
      if (columns.indexOf(column) < i) {
        throw invalid("Column \"%s\" appeared twice in a relation: %s", column.name(), relation);
      }
      if (column.position() != columns.getFirst().position() + i) {
        throw invalid(
            "Clustering columns must appear in the PRIMARY KEY order in multi-column relations: %s",
            relation);
      }
    }
    Term value = relation.value();
    List<Term> terms = value instanceof Term.ListLiteral list ? list.elements() : List.of(value);
    Expression subject =
        Expressions.tuple(columns.stream().<Expression>map(ColumnValue::new).toList());
    String name = "(" + String.join(",", relation.columns()) + ")";
    Operator operator = relation.operator();
    if (operator == Operator.IN && !(value instanceof Term.ListLiteral)) {
      return new Restriction(
          columns,
          true,
          subject,
          operator,
          Operand.plan(expressions, operator, value, subject.type(), name));
    }
    List<Expression> tuples = new ArrayList<>();
    for (Term each : terms) {
      tuples.add(
          each instanceof Term.TupleLiteral(var fields)
              ? tuple(columns, fields)
              : expressions.plan(each, subject.type(), name));
    }
    return new Restriction(columns, true, subject, operator, new Operand(tuples, false));
  }

  /** Each field stands for its column, and a marker there has the column's name. */
  private Expression tuple(List<Column> columns, List<Term> fields) {
    if (fields.size() != columns.size()) {
      throw invalid(
          "Expected %d elements in value tuple, but got %d: %s",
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
          "The token() function must be applied to all partition key components or none of them");
    }
    if (new HashSet<>(columns).size() < columns.size()) {
      throw invalid("The token() function contains duplicate partition key components");
    }
    if (columns.size() > key.size()) {
      throw invalid("The token() function must contains only partition key components");
    }
    if (!columns.equals(key)) {
      throw invalid(
          "The token function arguments must be in the partition key order: %s", Where.names(key));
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
          "%s cannot be restricted by more than one relation if it includes %s",
          name, earlier.operator() == Operator.EQ ? "an Equal" : "a IN");
    }
    if (earlier.isContains()) {
      if (!later.isContains()) {
        throw invalid(
            "Collection column %s can only be restricted by CONTAINS, CONTAINS KEY, or map-entry"
                + " equality",
            name);
      }
    } else if (!later.isSlice()) {
      throw invalid(
          "Column \"%s\" cannot be restricted by both an equality and an inequality relation",
          name);
    } else if (!earlier.first().equals(later.first())) {
      Column last =
          earlier.first().position() > later.first().position() ? earlier.first() : later.first();
      throw invalid(
          "Column \"%s\" cannot be restricted by two inequalities not starting with the same"
              + " column",
          last.name());
    } else if (earlier.isLower() == later.isLower()) {
      throw invalid(
          "More than one restriction was found for the %s bound on %s",
          later.isLower() ? "start" : "end", later.first().name());
    }
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
  private static CqlException invalid(String format, Object... arguments) {
    return CqlException.invalid(format.formatted(arguments));
  }
}
