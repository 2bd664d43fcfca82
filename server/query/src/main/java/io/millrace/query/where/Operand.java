package io.millrace.query.where;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.cql.Operator;
import io.millrace.protocol.cql.Term;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.types.ListType;
import io.millrace.protocol.wire.BigEndian;
import io.millrace.protocol.wire.WireWriter;
import io.millrace.query.expression.Expression;
import io.millrace.query.expression.Expressions;
import io.millrace.query.expression.Scope;
import java.util.List;

/**
 * The right side of a comparison: one value, or the alternatives of an IN.
 *
 * @param values each alternative, or if {@code packed} one marker for the list of them all
 */
public record Operand(List<Expression> values, boolean packed) {
  /** Plans the operand of an operator that compares with values of the given type. */
  public static Operand plan(
      Expressions expressions, Operator operator, Term term, CqlType type, String name) {
    if (operator != Operator.IN) {
      return new Operand(List.of(expressions.plan(term, type, name)), false);
    }
    if (term instanceof Term.ListLiteral(List<Term> alternatives)) {
      return new Operand(
          alternatives.stream().map(each -> expressions.plan(each, type, name)).toList(), false);
    }
    CqlType list = new ListType(type.freeze(), false);
    return new Operand(List.of(expressions.plan(term, list, "in(" + name + ")")), true);
  }

  /** Whether there is one value, whatever is bound. */
  public boolean isSingle() {
    return !packed && values.size() == 1;
  }

  /** Appends each value as [bytes], and returns how many there are. They may be null, not unset. */
  public int appendAll(Scope scope, WireWriter out, String name) {
    int start = out.length();
    for (int i = 0; i < values.size(); i++) {
      int length = values.get(i).appendSized(scope, out);
      if (length == Expression.UNSET || (packed && length == Expression.NULL)) {
        throw missing(length, name);
      }
    }
    if (!packed) {
      return values.size();
    }
    boolean empty = out.length() - start == Integer.BYTES;
    int count = empty ? 0 : BigEndian.getInt(out.array(), start + Integer.BYTES);
    out.remove(start, empty ? Integer.BYTES : 2 * Integer.BYTES);
    return count;
  }

  /** The error for a null or an unset value where a value is needed. */
  static CqlException missing(int length, String name) {
    return CqlException.invalid(
        length == Expression.UNSET
            ? "Invalid unset value for column " + name + "; bind a value to its marker"
            : "Invalid null value in condition for column "
                + name
                + "; give it a value, since null matches nothing");
  }
}
