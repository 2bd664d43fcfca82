package io.millrace.query.write;

import io.millrace.catalog.Column;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.cql.Condition;
import io.millrace.protocol.cql.Operator;
import io.millrace.protocol.cql.Term;
import io.millrace.protocol.types.ListType;
import io.millrace.protocol.types.MapType;
import io.millrace.protocol.types.NativeType;
import io.millrace.protocol.types.SetType;
import io.millrace.protocol.types.UserType;
import io.millrace.protocol.wire.BigEndian;
import io.millrace.protocol.wire.WireWriter;
import io.millrace.query.expression.ColumnValue;
import io.millrace.query.expression.Expression;
import io.millrace.query.expression.Expressions;
import io.millrace.query.expression.Part;
import io.millrace.query.expression.Scope;
import io.millrace.query.where.Comparison;
import io.millrace.query.where.Operand;
import java.util.ArrayList;
import java.util.List;

/** The IF clause of a statement. Immutable. */
record Conditions(Existence existence, List<Test> tests) {
  static final Conditions NONE = new Conditions(Existence.EITHER, List.of());
  static final Conditions NOT_EXISTS = new Conditions(Existence.NOT_EXISTS, List.of());

  enum Existence {
    EITHER,
    EXISTS,
    NOT_EXISTS
  }

  record Test(Column column, Expression subject, Operator operator, Operand operand) {}

  static Conditions plan(Expressions expressions, boolean ifExists, List<Condition> conditions) {
    if (conditions.isEmpty()) {
      return ifExists ? new Conditions(Existence.EXISTS, List.of()) : NONE;
    }
    return new Conditions(
        Existence.EITHER, conditions.stream().map(each -> plan(expressions, each)).toList());
  }

  private static Test plan(Expressions expressions, Condition condition) {
    Column column = expressions.column(condition.column());
    String name = column.name();
    if (column.isPrimaryKey()) {
      throw CqlException.invalid(
          "'%s' is in the primary key and cannot have IF conditions; restrict it in WHERE"
              .formatted(name));
    }
    if (column.type() == NativeType.COUNTER) {
      throw CqlException.invalid(
          "Conditions on counters cannot be decided; remove the IF, or use a bigint column");
    }
    Expression subject = new ColumnValue(column);
    if (condition instanceof Condition.Element element) {
      if (!(column.type() instanceof ListType || column.type() instanceof MapType)) {
        throw CqlException.invalid(
            "Invalid element access for %s column %s; use CONTAINS, or compare its whole value"
                .formatted(column.type() instanceof SetType ? "set" : "non-collection", name));
      }
      subject = Part.element(subject, elementKey(expressions, column, element.key()));
      name = "value(" + name + ")";
    } else if (condition instanceof Condition.Field field) {
      int index =
          column.type() instanceof UserType type ? type.fieldNames().indexOf(field.field()) : -1;
      if (index < 0) {
        throw CqlException.invalid(
            "Unknown field %s in the type of %s; check the name".formatted(field.field(), name));
      }
      subject = Part.field(subject, index);
      name = name + "." + field.field();
    }
    Operator operator = condition.operator();
    if (isInequality(operator) && subject.type().contains(NativeType.DURATION)) {
      throw CqlException.invalid(
          "Slice conditions ( %s ) need an order, and %s have none; use =, != or IN"
              .formatted(operator, Comparison.durations(subject.type())));
    }
    return new Test(
        column,
        subject,
        operator,
        Comparison.operand(expressions, operator, condition.value(), subject.type(), name));
  }

  /** Plans what stands in brackets after a collection. */
  static Expression elementKey(Expressions expressions, Column collection, Term key) {
    String name = collection.name();
    return switch (collection.type()) {
      case MapType map -> expressions.plan(key, map.key(), "key(" + name + ")");
      case SetType set -> expressions.plan(key, set.element(), "value(" + name + ")");
      default -> expressions.plan(key, NativeType.INT, "idx(" + name + ")");
    };
  }

  private static boolean isInequality(Operator operator) {
    return switch (operator) {
      case LT, LTE, GT, GTE -> true;
      default -> false;
    };
  }

  boolean isEmpty() {
    return existence == Existence.EITHER && tests.isEmpty();
  }

  boolean tests(Column.Kind kind) {
    return tests.stream().anyMatch(test -> test.column.kind() == kind);
  }

  /** Evaluates the operands, so that a bad one is refused whatever the row holds. */
  List<Comparison> bind(Scope scope) {
    List<Comparison> bound = new ArrayList<>(tests.size());
    for (Test test : tests) {
      Comparison comparison =
          new Comparison(test.subject, test.operator, test.operand, scope, test.column.name());
      Operator operator = test.operator;
      boolean takesNull =
          operator == Operator.EQ || operator == Operator.NEQ || operator == Operator.IN;
      if (!takesNull && comparison.hasNullOperand()) {
        throw CqlException.invalid(
            "Invalid comparison with null: \"%s\" needs a value; test for null with = or !="
                .formatted(operator));
      }
      if (isInequality(operator) && comparison.hasEmptyCollectionOperand()) {
        throw CqlException.invalid(
            "Invalid comparison with an empty %s for operator \"%s\""
                .formatted(test.subject.type().cqlName().replaceAll("<.*", ""), operator));
      }
      if (test.subject instanceof Part part && part.container().type() instanceof ListType) {
        checkIndex(part.key(), scope);
      }
      bound.add(comparison);
    }
    return bound;
  }

  private static void checkIndex(Expression index, Scope scope) {
    WireWriter value = new WireWriter();
    if (index.append(scope, value) == Integer.BYTES && BigEndian.getInt(value.array(), 0) < 0) {
      throw CqlException.invalid(
          "Invalid negative list index " + BigEndian.getInt(value.array(), 0) + "; count from 0");
    }
  }
}
