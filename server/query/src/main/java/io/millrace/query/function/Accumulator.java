package io.millrace.query.function;

import io.millrace.protocol.wire.WireWriter;

/** Folds values into one. Reusable; for one thread at a time. */
public interface Accumulator {
  /** Adds a value; a negative length is a null. */
  void add(byte[] bytes, int offset, int length);

  /** Appends the result so far, or returns false if it is null. */
  boolean append(WireWriter out);

  /** Forgets all values. */
  void reset();
}
