package io.millrace.query.function;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/**
 * Exponentials and logarithms of decimals, to as many digits as the argument has, from 32 to 100.
 */
final class DecimalMath {
  private static final int LEAST_DIGITS = 32;
  private static final int MOST_DIGITS = 100;
  private static final MathContext WORKING = new MathContext(MOST_DIGITS + 30);

  /** The result then has under 9,000 digits before or after the point. */
  private static final BigDecimal MAX_EXPONENT = BigDecimal.valueOf(20_000);

  /** After so many halvings any exponent is small enough for a short series. */
  private static final int HALVINGS = 24;

  private static final int SERIES_TERMS = 40;

  /** Each step triples the 15 digits that the first guess has. */
  private static final int REFINEMENTS = 2;

  private DecimalMath() {}

  static BigDecimal exp(BigDecimal x) {
    if (Numbers.bounded(x).abs().compareTo(MAX_EXPONENT) > 0) {
      throw new ArithmeticException("the exponent is beyond the limit of " + MAX_EXPONENT);
    }
    return x.signum() == 0 ? BigDecimal.ONE : rounded(exponential(x), x);
  }

  static BigDecimal log(BigDecimal x) {
    return rounded(logarithm(x), x);
  }

  static BigDecimal log10(BigDecimal x) {
    return rounded(logarithm(x).divide(logarithm(BigDecimal.TEN), WORKING), x);
  }

  private static BigDecimal rounded(BigDecimal result, BigDecimal x) {
    int digits = Math.clamp(x.precision(), LEAST_DIGITS, MOST_DIGITS);
    return result.round(new MathContext(digits, RoundingMode.HALF_EVEN));
  }

  private static BigDecimal exponential(BigDecimal x) {
    BigDecimal small = x.divide(BigDecimal.TWO.pow(HALVINGS), WORKING);
    BigDecimal sum = BigDecimal.ONE;
    for (int n = SERIES_TERMS; n > 0; n--) {
      sum = sum.multiply(small).divide(BigDecimal.valueOf(n), WORKING).add(BigDecimal.ONE, WORKING);
    }
    return sum.pow(1 << HALVINGS, WORKING);
  }

  private static BigDecimal logarithm(BigDecimal x) {
    if (x.signum() <= 0) {
      throw new ArithmeticException("only a positive number has a logarithm");
    }
    if (Numbers.bounded(x).compareTo(BigDecimal.ONE) == 0) {
      return BigDecimal.ZERO;
    }
    BigDecimal target = x.round(WORKING);
    int tens = target.precision() - target.scale() - 1;
    BigDecimal y =
        BigDecimal.valueOf(
            Math.log(target.scaleByPowerOfTen(-tens).doubleValue()) + tens * Math.log(10));
    // Halley's method, on exp(y) = x.
    for (int step = 0; step <= REFINEMENTS; step++) {
      BigDecimal power = exponential(y);
      BigDecimal error = target.subtract(power).divide(target.add(power), WORKING);
      y = y.add(error.multiply(BigDecimal.TWO), WORKING);
    }
    return y;
  }
}
