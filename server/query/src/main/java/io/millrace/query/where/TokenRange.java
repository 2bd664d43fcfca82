package io.millrace.query.where;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.cql.Operator;
import io.millrace.protocol.wire.BigEndian;
import io.millrace.protocol.wire.WireWriter;
import io.millrace.query.expression.Scope;
import java.util.List;

/** The tokens from the first to the last, both included. */
public record TokenRange(long first, long last) {
  public static final TokenRange ALL = new TokenRange(Long.MIN_VALUE, Long.MAX_VALUE);
  private static final TokenRange NONE = new TokenRange(Long.MAX_VALUE, Long.MIN_VALUE);

  static TokenRange of(List<Restriction> restrictions, Scope scope) {
    long first = Long.MIN_VALUE;
    long last = Long.MAX_VALUE;
    WireWriter value = new WireWriter();
    for (Restriction restriction : restrictions) {
      value.clear();
      if (restriction.operand().values().getFirst().append(scope, value) != Long.BYTES) {
        throw CqlException.invalid("Invalid null or unset value for partition key token");
      }
      long token = BigEndian.getLong(value.array(), 0);
      Operator operator = restriction.operator();
      // No key has the least token. As an end it stands for the end of the ring.
      if (token == Long.MIN_VALUE) {
        continue;
      }
      if (operator == Operator.GT && token == Long.MAX_VALUE) {
        return NONE;
      }
      if (operator == Operator.EQ || restriction.isLower()) {
        first = operator == Operator.GT ? token + 1 : token;
      }
      if (!restriction.isLower()) {
        last = operator == Operator.LT ? token - 1 : token;
      }
    }
    return new TokenRange(first, last);
  }

  public boolean isEmpty() {
    return first > last;
  }

  public boolean contains(long token) {
    return first <= token && token <= last;
  }
}
