package io.millrace.query.function;

import static io.millrace.protocol.types.NativeType.BIGINT;
import static io.millrace.protocol.types.NativeType.COUNTER;
import static io.millrace.protocol.types.NativeType.DECIMAL;
import static io.millrace.protocol.types.NativeType.DOUBLE;
import static io.millrace.protocol.types.NativeType.FLOAT;
import static io.millrace.protocol.types.NativeType.INT;
import static io.millrace.protocol.types.NativeType.SMALLINT;
import static io.millrace.protocol.types.NativeType.TINYINT;
import static io.millrace.protocol.types.NativeType.VARINT;

import io.millrace.protocol.types.NativeType;
import io.millrace.protocol.types.Values;
import io.millrace.protocol.wire.WireWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.List;

/** The numeric types, and conversions between them. */
final class Numbers {
  static final List<NativeType> TYPES =
      List.of(TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DECIMAL, VARINT, COUNTER);

  /** Sums and products of decimals are rounded to this many digits. */
  static final MathContext PRECISION = new MathContext(10_000);

  private Numbers() {}

  static boolean isReal(NativeType type) {
    return type == FLOAT || type == DOUBLE;
  }

  /** Appends a number as the type, dropping fractions and high bits as Java's casts do. */
  static void append(NativeType type, Number value, WireWriter out) {
    switch (type) {
      case FLOAT -> out.writeInt(Float.floatToIntBits(value.floatValue()));
      case DOUBLE -> out.writeLong(Double.doubleToLongBits(value.doubleValue()));
      case VARINT -> out.writeRaw(varint(value).toByteArray());
      case DECIMAL -> out.writeRaw(Values.encode(DECIMAL, decimal(value)));
      case BIGINT, COUNTER -> out.writeLong(value.longValue());
      case INT -> out.writeInt(value.intValue());
      case SMALLINT -> out.writeShort(value.intValue());
      case TINYINT -> out.writeByte(value.intValue());
      default -> throw new IllegalArgumentException("Not a numeric type: " + type);
    }
  }

  static BigInteger varint(Number value) {
    return switch (value) {
      case BigInteger integer -> integer;
      case BigDecimal decimal -> bounded(decimal).toBigInteger();
      case Float _, Double _ when Double.isFinite(value.doubleValue()) ->
          new BigDecimal(value.doubleValue()).toBigInteger();
      default -> BigInteger.valueOf(value.longValue());
    };
  }

  static BigDecimal decimal(Number value) {
    return switch (value) {
      case BigDecimal decimal -> decimal;
      case BigInteger integer -> new BigDecimal(integer);
      case Float _, Double _ -> {
        if (!Double.isFinite(value.doubleValue())) {
          throw new ArithmeticException(
              (Double.isNaN(value.doubleValue()) ? "A NaN" : "An infinite number")
                  + " cannot be converted into a decimal");
        }
        yield new BigDecimal(value.toString());
      }
      default -> BigDecimal.valueOf(value.longValue());
    };
  }

  /** A few bytes can hold an exponent that would take hours to write out as digits. */
  static BigDecimal bounded(BigDecimal value) {
    if (Math.abs((long) value.scale()) > PRECISION.getPrecision()) {
      throw new ArithmeticException(
          "the scale of a decimal is beyond the limit of " + PRECISION.getPrecision());
    }
    return value;
  }
}
