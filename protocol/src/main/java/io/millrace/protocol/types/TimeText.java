package io.millrace.protocol.types;

import static java.time.temporal.ChronoField.HOUR_OF_DAY;
import static java.time.temporal.ChronoField.MINUTE_OF_HOUR;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;

import io.millrace.protocol.CqlException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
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

  /** Days, unsigned, with the epoch at 2^31. */
  static int date(String text) {
    long days;
    try {
      days =
          INTEGER.matcher(text).matches()
              ? Long.parseLong(text)
              : LocalDate.parse(text).toEpochDay() - Integer.MIN_VALUE;
    } catch (DateTimeException | NumberFormatException e) {
      throw CqlException.invalid("Unable to coerce '" + text + "' to a formatted date (long)");
    }
    if (days >>> Integer.SIZE != 0) {
      throw CqlException.invalid(
          "Input date "
              + text
              + " is out of bounds: dates run from -5877641-06-23 (0) to +5881580-07-11"
              + " (4294967295)");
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
