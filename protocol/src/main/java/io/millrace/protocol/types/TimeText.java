package io.millrace.protocol.types;

import static java.time.temporal.ChronoField.HOUR_OF_DAY;
import static java.time.temporal.ChronoField.MINUTE_OF_HOUR;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;

import io.millrace.protocol.CqlException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.regex.Pattern;

/** Reads timestamps, dates and times, each written out or as the number that the wire carries. */
final class TimeText {
  private static final Pattern INTEGER = Pattern.compile("-?\\d+");
  private static final String USUAL_SHAPE = "9999-99-99 99:99:99.999";
  private static final int SECONDS_END = USUAL_SHAPE.indexOf('.');
  private static final long NANOSECONDS_PER_DAY = 86_400_000_000_000L;

  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .appendPattern("H:m:s")
          .appendFraction(NANO_OF_SECOND, 0, 9, true)
          .toFormatter(Locale.US)
          .withResolverStyle(ResolverStyle.STRICT);

  private static final DateTimeFormatter MINUTES =
      new DateTimeFormatterBuilder()
          .appendPattern("H:m[:s")
          .appendFraction(NANO_OF_SECOND, 0, 9, true)
          .toFormatter(Locale.US);

  // Offsets are tried before zone names, whose tables are slow to load.
  private static final DateTimeFormatter TIMESTAMP =
      new DateTimeFormatterBuilder()
          .appendPattern("['+']u-M-d")
          .optionalStart()
          .appendLiteral(' ')
          .append(MINUTES)
          .optionalEnd()
          .optionalStart()
          .appendLiteral('T')
          .append(MINUTES)
          .optionalEnd()
          .appendPattern("[XXX][X][ XXX][ X][ zzzz][ z]")
          .parseDefaulting(HOUR_OF_DAY, 0)
          .parseDefaulting(MINUTE_OF_HOUR, 0)
          .toFormatter(Locale.US);

  private TimeText() {}

  /** Milliseconds since the epoch. Text that names no zone is in this node's. */
  static long timestamp(String text) {
    if (text.equalsIgnoreCase("now")) {
      return System.currentTimeMillis();
    }
    try {
      if (isUsual(text)) {
        return usualTimestamp(text);
      }
      if (INTEGER.matcher(text).matches()) {
        return Long.parseLong(text);
      }
      TemporalAccessor parsed = TIMESTAMP.parse(text);
      ZoneId zone = parsed.query(TemporalQueries.zone());
      return LocalDateTime.from(parsed)
          .atZone(zone == null ? ZoneId.systemDefault() : zone)
          .toInstant()
          .toEpochMilli();
    } catch (DateTimeException | ArithmeticException | NumberFormatException e) {
      throw CqlException.invalid("Unable to parse a date/time from '" + text + "'");
    }
  }

  /**
   * Whether this is the form that programs write, in UTC to the second or the millisecond. Reading
   * it by position is many times quicker than the formatter.
   */
  private static boolean isUsual(String text) {
    int last = text.length() - 1;
    boolean usual = (last == SECONDS_END || last == USUAL_SHAPE.length()) && text.endsWith("Z");
    for (int i = 0; usual && i < last; i++) {
      char c = text.charAt(i);
      char wanted = USUAL_SHAPE.charAt(i);
      usual = wanted == '9' ? c >= '0' && c <= '9' : c == wanted || (wanted == ' ' && c == 'T');
    }
    // The formatter forgives hour 24 and a day past the month's end, so it must see those.
    return usual
        && number(text, 11, 13) < 24
        && number(text, 8, 10)
            <= Month.of(number(text, 5, 7)).length(Year.isLeap(number(text, 0, 4)));
  }

  private static long usualTimestamp(String text) {
    LocalDate date = LocalDate.of(number(text, 0, 4), number(text, 5, 7), number(text, 8, 10));
    LocalTime time = LocalTime.of(number(text, 11, 13), number(text, 14, 16), number(text, 17, 19));
    return 1000 * date.toEpochSecond(time, ZoneOffset.UTC)
        + number(text, SECONDS_END + 1, text.length() - 1);
  }

  private static int number(String digits, int from, int to) {
    int value = 0;
    for (int i = from; i < to; i++) {
      value = 10 * value + digits.charAt(i) - '0';
    }
    return value;
  }

  /** Days, unsigned, with the epoch at 2^31. */
  static int date(String text) {
    long days;
    try {
      days =
          INTEGER.matcher(text).matches()
              ? Long.parseLong(text)
              : LocalDate.parse(text).toEpochDay() - Integer.MIN_VALUE;
    } catch (DateTimeException | NumberFormatException e) {
      throw CqlException.invalid(
          "Unable to coerce '"
              + text
              + "' to a formatted date (long); write yyyy-mm-dd, or days as an unsigned int");
    }
    if (days >>> Integer.SIZE != 0) {
      throw CqlException.invalid(
          "Input date "
              + text
              + " is out of bounds: dates run from -5877641-06-23 (0) to +5881580-07-11"
              + " (4294967295), an unsigned int");
    }
    return (int) days;
  }

  /** Nanoseconds since midnight. */
  static long time(String text) {
    long nanoseconds;
    try {
      nanoseconds =
          text.contains(":")
              ? LocalTime.parse(text.trim(), TIME).toNanoOfDay()
              : Long.parseLong(text);
    } catch (DateTimeException | NumberFormatException e) {
      throw CqlException.invalid(
          "Unable to coerce '" + text + "' to a formatted time (long): write hh:mm:ss[.fffffffff]");
    }
    if (nanoseconds < 0 || nanoseconds >= NANOSECONDS_PER_DAY) {
      throw CqlException.invalid(
          "Input long out of bounds: " + text + " is not a number of nanoseconds within a day");
    }
    return nanoseconds;
  }
}
