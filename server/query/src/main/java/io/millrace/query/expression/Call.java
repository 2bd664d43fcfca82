package io.millrace.query.expression;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.wire.WireWriter;
import io.millrace.query.function.Arguments;
import io.millrace.query.function.Functions;
import io.millrace.query.function.Signature;
import java.time.DateTimeException;
import java.util.List;

/** A call of a scalar function, an operator or a cast. */
record Call(String name, Signature.Scalar function, List<Expression> arguments)
    implements Expression {
  @Override
  public CqlType type() {
    return function.result();
  }

  @Override
  public int append(Scope scope, WireWriter out) {
    int start = out.length();
    int[] spans = new int[2 * arguments.size()];
    for (int i = 0; i < arguments.size(); i++) {
      spans[2 * i] = out.length();
      spans[2 * i + 1] = argument(name, arguments.get(i), scope, out);
    }
    int argumentBytes = out.length() - start;
    // The arguments are read from the writer's array as it is now, which stays whole if it grows.
    Arguments values = new Arguments(scope, function.parameters(), out.array(), spans);
    try {
      if (!values.applyTo(function, out)) {
        out.truncate(start);
        return NULL;
      }
    } catch (ArithmeticException | DateTimeException e) {
      throw CqlException.functionFailure(
          Functions.KEYSPACE,
          name,
          function.parameters().stream().map(CqlType::cqlName).toList(),
          "execution of '%s' failed: %s".formatted(name, e.getMessage()));
    }
    out.remove(start, argumentBytes);
    return out.length() - start;
  }

  /** Appends an argument, which must not be unset. */
  static int argument(String function, Expression argument, Scope scope, WireWriter out) {
    int length = argument.append(scope, out);
    if (length == UNSET) {
      throw CqlException.invalid(
          "Invalid unset value for argument of " + function + "; bind a value or null");
    }
    return length;
  }
}
