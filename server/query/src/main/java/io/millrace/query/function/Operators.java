package io.millrace.query.function;

import static io.millrace.protocol.types.NativeType.ASCII;
import static io.millrace.protocol.types.NativeType.BIGINT;
import static io.millrace.protocol.types.NativeType.DATE;
import static io.millrace.protocol.types.NativeType.DECIMAL;
import static io.millrace.protocol.types.NativeType.DOUBLE;
import static io.millrace.protocol.types.NativeType.DURATION;
import static io.millrace.protocol.types.NativeType.FLOAT;
import static io.millrace.protocol.types.NativeType.INT;
import static io.millrace.protocol.types.NativeType.SMALLINT;
import static io.millrace.protocol.types.NativeType.TEXT;
import static io.millrace.protocol.types.NativeType.TIMESTAMP;
import static io.millrace.protocol.types.NativeType.TINYINT;
import static io.millrace.protocol.types.NativeType.VARINT;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.types.NativeType;
import io.millrace.protocol.wire.WireWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code + - * / %} and negation. Integers wrap around; a bad operand is a function failure. */
public final class Operators {
  private static final int LEAST_QUOTIENT_DIGITS = 32;
  private static final int MAX_QUOTIENT_SCALE = 1000;

  private static final Map<Character, List<Signature>> BINARY =
      Stream.of('+', '-', '*', '/', '%')
          .collect(Collectors.toUnmodifiableMap(symbol -> symbol, Operators::overloads));

  private Operators() {}

  public static List<Signature> binary(char symbol) {
    return Objects.requireNonNull(BINARY.get(symbol));
  }

  public static List<Signature> negation() {
    return MathFunctions.overloads(x -> -x, BigDecimal::negate, x -> -x);
  }

  private static List<Signature> overloads(char symbol) {
    List<Signature> all = new ArrayList<>();
    for (NativeType left : Numbers.TYPES) {
      for (NativeType right : Numbers.TYPES) {
        NativeType result = resultOf(left, right);
        Signature.Body body =
            (in, out) ->
                Numbers.append(result, apply(result, in.number(0), symbol, in.number(1)), out);
        all.add(operator(result, left, symbol, right, body));
      }
    }
    if (symbol == '+' || symbol == '-') {
      for (NativeType type : List.of(TIMESTAMP, DATE)) {
        all.add(
            operator(type, type, symbol, DURATION, Calendar.shift(type, symbol == '+' ? 1 : -1)));
      }
    }
    if (symbol == '+') {
      for (NativeType left : List.of(TEXT, ASCII)) {
        for (NativeType right : List.of(TEXT, ASCII)) {
          all.add(
              operator(left == right ? left : TEXT, left, symbol, right, Operators::concatenate));
        }
      }
    }
    return List.copyOf(all);
  }

  private static Signature operator(
      CqlType result, CqlType left, char symbol, CqlType right, Signature.Body body) {
    return Signature.Scalar.of(
        result,
        List.of(left, right),
        (in, out) -> {
          try {
            body.apply(in, out);
          } catch (ArithmeticException | DateTimeException e) {
            throw CqlException.functionFailure(
                Functions.KEYSPACE,
                String.valueOf(symbol),
                List.of(left.cqlName(), right.cqlName()),
                "the operation '%s %s %s' failed: %s"
                    .formatted(left.cqlName(), symbol, right.cqlName(), e.getMessage()));
          }
        });
  }

  private static void concatenate(Arguments in, WireWriter out) {
    in.copy(0, out);
    in.copy(1, out);
  }

  /** As wide as the wider operand, and with fractions if either has them. */
  private static NativeType resultOf(NativeType left, NativeType right) {
    boolean fractional =
        Numbers.isReal(left) || Numbers.isReal(right) || left == DECIMAL || right == DECIMAL;
    if (left.width() < 0 || right.width() < 0) {
      return fractional ? DECIMAL : VARINT;
    }
    return switch (Math.max(left.width(), right.width())) {
      case 1 -> TINYINT;
      case 2 -> SMALLINT;
      case 4 -> fractional ? FLOAT : INT;
      default -> fractional ? DOUBLE : BIGINT;
    };
  }

  private static Number apply(NativeType type, Number left, char symbol, Number right) {
    return switch (type) {
      case FLOAT -> reals(left.floatValue(), symbol, right.floatValue());
      case DOUBLE -> reals(left.doubleValue(), symbol, right.doubleValue());
      case VARINT -> varints(Numbers.varint(left), symbol, Numbers.varint(right));
      case DECIMAL -> decimals(decimalOperand(left), symbol, decimalOperand(right));
      default -> integers(left.longValue(), symbol, right.longValue());
    };
  }

  /** Cassandra takes a fixed-width operand through a double, which shows in the result's scale. */
  private static BigDecimal decimalOperand(Number value) {
    BigDecimal exact = Numbers.decimal(value instanceof Float ? value.doubleValue() : value);
    if (value instanceof BigDecimal || value instanceof BigInteger) {
      return exact;
    }
    BigDecimal throughDouble = BigDecimal.valueOf(value.doubleValue());
    return throughDouble.compareTo(exact) == 0 ? throughDouble : exact;
  }

  private static Long integers(long left, char symbol, long right) {
    if (right == 0 && (symbol == '/' || symbol == '%')) {
      // The JVM's own exception loses its message once the code is hot.
      throw new ArithmeticException("/ by zero");
    }
    return switch (symbol) {
      case '+' -> left + right;
      case '-' -> left - right;
      case '*' -> left * right;
      case '/' -> left / right;
      default -> left % right;
    };
  }

  private static Double reals(double left, char symbol, double right) {
    return switch (symbol) {
      case '+' -> left + right;
      case '-' -> left - right;
      case '*' -> left * right;
      case '/' -> left / right;
      default -> left % right;
    };
  }

  private static BigInteger varints(BigInteger left, char symbol, BigInteger right) {
    return switch (symbol) {
      case '+' -> left.add(right);
      case '-' -> left.subtract(right);
      case '*' -> left.multiply(right);
      case '/' -> left.divide(right);
      default -> left.remainder(right);
    };
  }

  private static BigDecimal decimals(BigDecimal left, char symbol, BigDecimal right) {
    return switch (symbol) {
      case '+' -> left.add(right, Numbers.PRECISION);
      case '-' -> left.subtract(right, Numbers.PRECISION);
      case '*' -> left.multiply(right, Numbers.PRECISION);
      case '/' -> quotient(Numbers.bounded(left), Numbers.bounded(right));
      default -> Numbers.bounded(left).remainder(Numbers.bounded(right));
    };
  }

  private static BigDecimal quotient(BigDecimal left, BigDecimal right) {
    int wholeDigits = (left.precision() - left.scale()) - (right.precision() - right.scale());
    int scale =
        Math.max(
            LEAST_QUOTIENT_DIGITS - Math.min(wholeDigits, 0),
            Math.max(left.scale(), right.scale()));
    return left.divide(right, Math.min(scale, MAX_QUOTIENT_SCALE), RoundingMode.HALF_UP)
        .stripTrailingZeros();
  }
}
