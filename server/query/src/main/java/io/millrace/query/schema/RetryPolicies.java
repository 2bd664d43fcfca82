package io.millrace.query.schema;

import io.millrace.protocol.CqlException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The values of {@code speculative_retry} and {@code additional_write_policy}. */
final class RetryPolicies {
  private static final String NUMBER = "(\\d{1,9}(?:\\.\\d{0,20})?)";
  private static final Pattern PERCENTILE = Pattern.compile(NUMBER + "P(?:ERCENTILE)?");
  private static final Pattern FIXED = Pattern.compile(NUMBER + "MS");
  private static final Pattern HYBRID = Pattern.compile("(MIN|MAX)\\(([^,]*),([^,]*)\\)");

  private RetryPolicies() {}

  /** The policy as Cassandra prints it, or else a Config error. */
  static String normalize(String option, String text) {
    String policy = parse(text.toUpperCase(Locale.ROOT));
    if (policy == null) {
      throw CqlException.config(
          ("Invalid value %s for option '%s'; write NEVER, ALWAYS, a percentile between 0 and 100"
                  + " (99p), a time (50ms), or MIN or MAX of one of each (MIN(99p,50ms))")
              .formatted(text, option));
    }
    return policy;
  }

  private static @Nullable String parse(String text) {
    Matcher hybrid = HYBRID.matcher(text);
    if (hybrid.matches()) {
      String first = hybrid.group(2).strip();
      String second = hybrid.group(3).strip();
      boolean timeFirst = first.endsWith("MS");
      String percentile = percentile(timeFirst ? second : first);
      String fixed = fixed(timeFirst ? first : second);
      return percentile == null || fixed == null
          ? null
          : hybrid.group(1) + '(' + percentile + ',' + fixed + ')';
    }
    return switch (text) {
      case "NONE", "NEVER" -> "NEVER";
      case "ALWAYS" -> text;
      default -> text.endsWith("MS") ? fixed(text) : percentile(text);
    };
  }

  private static @Nullable String percentile(String text) {
    Matcher matcher = PERCENTILE.matcher(text);
    if (!matcher.matches()) {
      return null;
    }
    BigDecimal value = new BigDecimal(matcher.group(1)).setScale(4, RoundingMode.HALF_EVEN);
    return value.signum() > 0 && value.intValue() < 100
        ? value.stripTrailingZeros().toPlainString() + 'p'
        : null;
  }

  private static @Nullable String fixed(String text) {
    Matcher matcher = FIXED.matcher(text);
    return matcher.matches() ? new BigDecimal(matcher.group(1)).intValue() + "ms" : null;
  }
}
