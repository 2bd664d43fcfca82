package io.millrace.cli.stress;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the numbers and words that users write in profiles and options. */
final class Quantity {
  /** Large enough for any load, and small enough that sums of a few never overflow. */
  static final long MAX = 1_000_000_000_000_000L;

  private static final Pattern NUMBER = Pattern.compile("(-?\\d[\\d_]{0,24})([kKMB]?)");

  private Quantity() {}

  static long parse(String text, long min, long max) {
    Matcher number = NUMBER.matcher(text.strip());
    if (!number.matches()) {
      throw new StressException(
          "expected a whole number such as 250, 10k or 5M, not '" + text + "'");
    }
    int zeros =
        switch (number.group(2)) {
          case "k", "K" -> 3;
          case "M" -> 6;
          case "B" -> 9;
          default -> 0;
        };
    BigDecimal value = new BigDecimal(number.group(1).replace("_", "")).movePointRight(zeros);
    if (value.compareTo(BigDecimal.valueOf(min)) < 0
        || value.compareTo(BigDecimal.valueOf(max)) > 0) {
      throw new StressException("expected a number from " + min + " to " + max + ", not " + text);
    }
    return value.longValueExact();
  }

  static <E extends Enum<E>> E choice(Class<E> type, String text) {
    List<String> names =
        Stream.of(type.getEnumConstants()).map(e -> e.name().toLowerCase(Locale.ROOT)).toList();
    int index = names.indexOf(text.strip().toLowerCase(Locale.ROOT));
    if (index < 0) {
      throw new StressException(
          "expected one of " + String.join(", ", names) + ", not '" + text + "'");
    }
    return type.getEnumConstants()[index];
  }
}
