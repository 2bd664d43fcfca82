package io.millrace.query.expression;

import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.wire.WireWriter;
import io.millrace.query.function.Accumulator;
import java.util.List;
import java.util.function.Supplier;

/** What a group has folded from its rows; where rows are not grouped, just the row's input. */
record Folded(int index, CqlType type, Expression input, Supplier<Accumulator> accumulators)
    implements Expression {
  @Override
  public int append(Scope scope, WireWriter out) {
    List<Accumulator> group = scope.finishedGroup();
    if (group == null) {
      return input.append(scope, out);
    }
    int start = out.length();
    return group.get(index).append(out) ? out.length() - start : NULL;
  }
}
