package io.millrace.query.function;

import static io.millrace.protocol.types.NativeType.BLOB;
import static io.millrace.protocol.types.NativeType.FLOAT;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.cql.Term;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.types.VectorType;
import io.millrace.protocol.wire.BigEndian;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The similarity of two vectors of floats, scaled so that vectors of length one give 0 to 1. */
final class VectorFunctions {
  private enum Measure {
    COSINE,
    EUCLIDEAN,
    DOT_PRODUCT
  }

  private VectorFunctions() {}

  static void addTo(Map<String, Functions.Family> all) {
    for (Measure measure : Measure.values()) {
      all.put(
          "similarity_" + measure.name().toLowerCase(Locale.ROOT),
          call -> {
            VectorType type = vectorType(call);
            return List.of(
                Signature.Scalar.of(
                    FLOAT,
                    List.of(type, type),
                    (in, out) -> Numbers.append(FLOAT, similarity(measure, in), out)));
          });
    }
  }

  /** A marker takes the type of the other argument, and a list literal is a vector. */
  private static VectorType vectorType(CallSite call) {
    VectorType found = null;
    for (int i = 0; i < call.size(); i++) {
      CqlType type =
          call.term(i) instanceof Term.ListLiteral(List<Term> elements) && !elements.isEmpty()
              ? new VectorType(FLOAT, elements.size())
              : call.typeOr(i, BLOB);
      if (type instanceof VectorType vector && vector.element() == FLOAT) {
        if (found != null && !found.equals(vector)) {
          throw CqlException.invalid("Give both arguments the same vector dimensions");
        }
        found = vector;
      }
    }
    if (found == null) {
      throw call.requires("a float vector", 0);
    }
    return found;
  }

  private static float similarity(Measure measure, Arguments in) {
    float product = 0;
    float leftSquares = 0;
    float rightSquares = 0;
    float distance = 0;
    for (int at = 0; at < in.length(0); at += Float.BYTES) {
      float left = Float.intBitsToFloat(BigEndian.getInt(in.bytes(), in.offset(0) + at));
      float right = Float.intBitsToFloat(BigEndian.getInt(in.bytes(), in.offset(1) + at));
      product += left * right;
      leftSquares += left * left;
      rightSquares += right * right;
      distance += (left - right) * (left - right);
    }
    if (measure == Measure.COSINE && (leftSquares == 0 || rightSquares == 0)) {
      throw CqlException.invalid(
          "similarity_cosine is undefined for all-zero vectors; use another measure for them");
    }
    return switch (measure) {
      case COSINE -> (1 + (float) (product / Math.sqrt((double) leftSquares * rightSquares))) / 2;
      case EUCLIDEAN -> 1 / (1 + distance);
      case DOT_PRODUCT -> (1 + product) / 2;
    };
  }
}
