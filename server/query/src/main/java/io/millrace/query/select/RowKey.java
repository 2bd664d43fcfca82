package io.millrace.query.select;

import io.millrace.protocol.types.ComparableForm;
import io.millrace.protocol.wire.WireWriter;
import io.millrace.query.expression.Expression;
import io.millrace.query.expression.Scope;
import java.util.Arrays;

/** The comparable form of some values of a row, by which rows are grouped or sorted. */
final class RowKey {
  private final WireWriter value = new WireWriter(32);
  private final WireWriter form = new WireWriter(32);

  void clear() {
    form.clear();
  }

  /** False sorts first. */
  void append(boolean flag) {
    form.writeByte(flag ? 1 : 0);
  }

  void append(Expression expression, boolean descending, Scope scope) {
    value.clear();
    int length = expression.append(scope, value);
    ComparableForm.append(expression.type(), descending, value.array(), 0, length, form);
  }

  boolean is(byte[] other) {
    return Arrays.equals(form.array(), 0, form.length(), other, 0, other.length);
  }

  byte[] toArray() {
    return form.toByteArray();
  }
}
