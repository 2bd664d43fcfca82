package io.millrace.cli.stress;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A spread of whole numbers from {@code min} to {@code max}, both included. */
record Distribution(Shape shape, long min, long max) {
  private static final Pattern FORM = Pattern.compile("(\\w+)\\s*\\((.+?)\\.\\.(.+)\\)");

  /** The last number of an exponential range is e^7, about 1,000, times rarer than the first. */
  private static final double DECAY = 7;

  enum Shape {
    UNIFORM,
    GAUSSIAN,
    EXPONENTIAL,
    ZIPF
  }

  static Distribution fixed(long value) {
    return new Distribution(Shape.UNIFORM, value, value);
  }

  /** Reads {@code 100}, {@code 1..10} or {@code gaussian(1..10)}, within the given limits. */
  static Distribution parse(String text, long lowest, long highest) {
    if (!text.contains("..") && !text.contains("(")) {
      return fixed(Quantity.parse(text, lowest, highest));
    }
    Matcher form = FORM.matcher(text.contains("(") ? text.strip() : "uniform(" + text + ")");
    if (!form.matches()) {
      throw new StressException(
          "expected a number or a distribution such as uniform(1..10), not '" + text + "'");
    }
    long min = Quantity.parse(form.group(2), lowest, highest);
    return new Distribution(
        Quantity.choice(Shape.class, form.group(1)),
        min,
        Quantity.parse(form.group(3), min, highest));
  }

  /** The number that belongs to {@code key}: always the same one. */
  long sample(long key) {
    if (min == max) {
      return min;
    }
    long count = max - min + 1;
    long bits = Hash.mix(key);
    long offset = shape == Shape.UNIFORM ? Hash.below(count, bits) : (long) skewed(count, bits);
    return Math.min(max, min + offset);
  }

  private double skewed(long count, long bits) {
    double even = fraction(bits);
    return switch (shape) {
      case UNIFORM -> count * even;
      // The mean of three is a bell that ends three standard deviations from its middle.
      case GAUSSIAN -> count * (even + fraction(Hash.mix(bits)) + fraction(Hash.mix(~bits))) / 3;
      case EXPONENTIAL -> count * -Math.log1p(even * Math.expm1(-DECAY)) / DECAY;
      case ZIPF -> Math.expm1(even * Math.log1p((double) count));
    };
  }

  private static double fraction(long bits) {
    return (double) (bits >>> 11) * 0x1p-53;
  }
}
