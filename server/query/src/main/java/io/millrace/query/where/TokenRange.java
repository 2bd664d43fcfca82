package io.millrace.query.where;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.cql.Operator;
import io.millrace.protocol.wire.BigEndian;
import io.millrace.protocol.wire.WireWriter;
import io.millrace.query.expression.Scope;
import java.util.List;

/**
 * The tokens from the first to the last, both included.
 *
 * @param wraps whether it runs past the end of the ring, so that the last is before the first
 */
public record TokenRange(long first, long last, boolean wraps) {
  public static final TokenRange ALL = new TokenRange(Long.MIN_VALUE, Long.MAX_VALUE, false);
  private static final TokenRange NONE = new TokenRange(Long.MAX_VALUE, Long.MIN_VALUE, false);

  /**
   * As in Cassandra, a scan takes the least token, which no key has, for an open end and never
   * wraps. A test of given keys takes it for a number, and wraps if the ends are the wrong way
   * round.
   */
  static TokenRange of(List<Restriction> restrictions, Scope scope, boolean ofScan) {
    long start = Long.MIN_VALUE;
    long end = Long.MAX_VALUE;
    boolean afterStart = false;
    boolean beforeEnd = false;
    WireWriter value = new WireWriter();
    for (Restriction restriction : restrictions) {
      value.clear();
      if (restriction.operand().values().getFirst().append(scope, value) != Long.BYTES) {
        throw CqlException.invalid("Invalid null or unset value for partition key token");
      }
      long token = BigEndian.getLong(value.array(), 0);
      Operator operator = restriction.operator();
      if (operator == Operator.EQ || restriction.isLower()) {
        start = token;
        afterStart = operator == Operator.GT;
      }
      if (!restriction.isLower() && !(ofScan && token == Long.MIN_VALUE)) {
        end = token;
        beforeEnd = operator == Operator.LT && token != Long.MIN_VALUE;
      }
    }
    boolean wraps = !ofScan && start > end;
    long last = beforeEnd ? end - 1 : end;
    if (afterStart && start == Long.MAX_VALUE) {
      return wraps ? new TokenRange(Long.MIN_VALUE, last, false) : NONE;
    }
    return new TokenRange(afterStart ? start + 1 : start, last, wraps);
  }

  public boolean isEmpty() {
    return first > last && !wraps;
  }

  public boolean contains(long token) {
    return wraps ? first <= token || token <= last : first <= token && token <= last;
  }
}
