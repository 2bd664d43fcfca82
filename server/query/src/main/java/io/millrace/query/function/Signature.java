package io.millrace.query.function;

import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.wire.WireWriter;
import java.util.List;
import java.util.function.Supplier;

/** One overload of a function. Immutable; any thread may call. */
public sealed interface Signature {
  CqlType result();

  List<CqlType> parameters();

  /** What a scalar function does. */
  @FunctionalInterface
  interface Body {
    /** Appends the result, which is null instead if this calls {@link Arguments#returnNull}. */
    void apply(Arguments in, WireWriter out);
  }

  /**
   * A function of one row's values.
   *
   * @param strict whether an argument that is {@link Arguments#isMissing missing} makes the result
   *     null, without a call of the body
   */
  record Scalar(CqlType result, List<CqlType> parameters, boolean strict, Body body)
      implements Signature {
    static Scalar of(CqlType result, CqlType parameter, Body body) {
      return of(result, List.of(parameter), body);
    }

    static Scalar of(CqlType result, List<CqlType> parameters, Body body) {
      return new Scalar(result, parameters, true, body);
    }
  }

  /** A function of a group's rows. */
  record Aggregate(CqlType result, List<CqlType> parameters, Supplier<Accumulator> accumulators)
      implements Signature {}
}
