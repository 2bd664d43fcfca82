package io.millrace.query.run;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.cql.Term;
import io.millrace.protocol.types.CqlDuration;
import io.millrace.protocol.types.NativeType;
import io.millrace.protocol.types.Values;
import io.millrace.protocol.wire.BigEndian;
import io.millrace.protocol.wire.WireWriter;
import io.millrace.query.expression.Expression;
import io.millrace.query.expression.Expressions;
import io.millrace.query.expression.Scope;
import org.jspecify.annotations.Nullable;

/** A number that a statement may give, such as its LIMIT or its TTL. */
public record Parameter(@Nullable Expression expression, String name) {
  public static final Parameter ABSENT = new Parameter(null, "");

  /** An anonymous marker is called {@code [name]}. */
  public static Parameter plan(
      Expressions expressions, @Nullable Term term, NativeType type, String name) {
    return term == null
        ? ABSENT
        : new Parameter(expressions.plan(term, type, "[" + name + "]"), name);
  }

  public boolean isGiven() {
    return expression != null;
  }

  /** The value of an int or a bigint, or the nanoseconds of a duration. Null is an error. */
  public long get(Scope scope, Workspace workspace, long ifAbsentOrUnset) {
    if (expression == null) {
      return ifAbsentOrUnset;
    }
    WireWriter value = workspace.freshValues();
    int length = expression.append(scope, value);
    if (length == Expression.UNSET) {
      return ifAbsentOrUnset;
    }
    if (length <= 0) {
      throw CqlException.invalid("Invalid null value of " + name);
    }
    if (expression.type() == NativeType.DURATION) {
      return nanoseconds(value.toByteArray());
    }
    return length == Long.BYTES
        ? BigEndian.getLong(value.array(), 0)
        : BigEndian.getInt(value.array(), 0);
  }

  public boolean isNull(Scope scope, Workspace workspace) {
    return expression != null
        && expression.append(scope, workspace.freshValues()) == Expression.NULL;
  }

  /** The deadline that this USING TIMEOUT sets, or else the call's own. */
  public long deadlineNs(Call call, ShardContext shard) {
    long timeoutNs = get(call.scope(), shard.workspace(), -1);
    return timeoutNs < 0 ? call.deadlineNs() : shard.scheduler().nowNs() + timeoutNs;
  }

  private long nanoseconds(byte[] value) {
    if (!(Values.decode(NativeType.DURATION, value) instanceof CqlDuration duration)
        || duration.months() != 0
        || duration.days() != 0
        || duration.nanoseconds() < 0) {
      throw CqlException.invalid("A " + name + " cannot be negative, or be in days or months");
    }
    return duration.nanoseconds();
  }
}
