package io.millrace.query.function;

import static io.millrace.protocol.types.NativeType.DECIMAL;
import static io.millrace.protocol.types.NativeType.VARINT;

import io.millrace.protocol.types.NativeType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** {@code abs}, {@code exp}, {@code log}, {@code log10} and {@code round}: each keeps its type. */
final class MathFunctions {
  private MathFunctions() {}

  static void addTo(Map<String, Functions.Family> all) {
    all.put("abs", _ -> overloads(Math::abs, BigDecimal::abs, Math::abs));
    all.put("exp", _ -> overloads(Math::exp, DecimalMath::exp, null));
    all.put("log", _ -> overloads(Math::log, DecimalMath::log, null));
    all.put("log10", _ -> overloads(Math::log10, DecimalMath::log10, null));
    all.put(
        "round",
        _ ->
            overloads(
                // From 2^52 on every double is whole, and may not fit in a long.
                x -> Math.abs(x) < 0x1p52 ? (double) Math.round(x) : x,
                x -> Numbers.bounded(x).setScale(0, RoundingMode.HALF_UP),
                x -> x));
  }

  /** Without {@code onInteger}, integers are computed as doubles and truncated. */
  static List<Signature> overloads(
      DoubleUnaryOperator onReal,
      UnaryOperator<BigDecimal> onDecimal,
      @Nullable LongUnaryOperator onInteger) {
    List<Signature> overloads = new ArrayList<>();
    for (NativeType type : Numbers.TYPES) {
      Signature.Body body;
      if (type == DECIMAL || type == VARINT) {
        body =
            (in, out) -> Numbers.append(type, onDecimal.apply(Numbers.decimal(in.number(0))), out);
      } else if (onInteger == null || Numbers.isReal(type)) {
        body =
            (in, out) ->
                Numbers.append(type, onReal.applyAsDouble(in.number(0).doubleValue()), out);
      } else {
        body = (in, out) -> Numbers.append(type, onInteger.applyAsLong(in.bits(0)), out);
      }
      overloads.add(Signature.Scalar.of(type, type, body));
    }
    return overloads;
  }
}
