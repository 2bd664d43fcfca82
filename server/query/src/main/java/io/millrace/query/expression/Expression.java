package io.millrace.query.expression;

import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.wire.QueryOptions;
import io.millrace.protocol.wire.WireWriter;

/**
 * A planned term or selector. Immutable, so any thread may evaluate it: all that varies is in the
 * {@link Scope}.
 */
public interface Expression {
  int NULL = QueryOptions.NULL;
  int UNSET = QueryOptions.UNSET;

  CqlType type();

  /**
   * Appends the value, valid and canonical and with no length before it, and returns its length; or
   * appends nothing and returns {@link #NULL} or {@link #UNSET}. The end of the writer serves as
   * work space meanwhile.
   */
  int append(Scope scope, WireWriter out);

  /** Appends the value as [bytes], and returns what {@link #append} does. */
  default int appendSized(Scope scope, WireWriter out) {
    int at = out.extend(Integer.BYTES);
    int length = append(scope, out);
    out.putInt(at, length);
    return length;
  }
}
