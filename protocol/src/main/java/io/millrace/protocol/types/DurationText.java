package io.millrace.protocol.types;

import io.millrace.protocol.CqlException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as text. */
final class DurationText {
  private static final Pattern TERM =
      Pattern.compile("(\\d+)(y|mo|w|d|h|s|ms|us|µs|ns|m)", Pattern.CASE_INSENSITIVE);

  // In both ISO 8601 forms, a group's number is one more than the index of its unit.
  private static final Pattern DESIGNATORS =
      Pattern.compile(
          "P(?:(\\d+)Y)?(?:(\\d+)M)?(?:(?<=^P)(\\d+)W$)?(?:(\\d+)D)?(?:T(?:(\\d+)H)?(?:(\\d+)M)?(?:(\\d+)S)?)?");
  private static final Pattern ALTERNATIVE =
      Pattern.compile("P(\\d{4})-(\\d{2})-()(\\d{2})T(\\d{2}):(\\d{2}):(\\d{2})");

  private static final Unit[] UNITS = Unit.values();

  private final String text;
  private final long[] totals = new long[Part.values().length];

  private enum Part {
    MONTHS(0, Integer.MAX_VALUE),
    DAYS(1, Integer.MAX_VALUE),
    NANOSECONDS(2, Long.MAX_VALUE);

    final int index;
    final long limit;

    Part(int index, long limit) {
      this.index = index;
      this.limit = limit;
    }
  }

  /** Units by their symbols, from the greatest to the least. */
  private enum Unit {
    Y(Part.MONTHS, 12),
    MO(Part.MONTHS, 1),
    W(Part.DAYS, 7),
    D(Part.DAYS, 1),
    H(Part.NANOSECONDS, 3_600_000_000_000L),
    M(Part.NANOSECONDS, 60_000_000_000L),
    S(Part.NANOSECONDS, 1_000_000_000),
    MS(Part.NANOSECONDS, 1_000_000),
    US(Part.NANOSECONDS, 1_000),
    NS(Part.NANOSECONDS, 1);

    final Part part;
    final long size;

    Unit(Part part, long size) {
      this.part = part;
      this.size = size;
    }

    String symbol() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private DurationText(String text) {
    this.text = text;
  }

  static CqlDuration parse(String text) {
    int sign = text.startsWith("-") ? -1 : 1;
    String magnitude = sign < 0 ? text.substring(1) : text;
    DurationText parser = new DurationText(text);
    if (magnitude.startsWith("P")) {
      parser.addIso(magnitude);
    } else {
      parser.addTerms(magnitude);
    }
    long[] totals = parser.totals;
    return new CqlDuration(sign * (int) totals[0], sign * (int) totals[1], sign * totals[2]);
  }

  static String format(CqlDuration duration) {
    long[] rest = {duration.months(), duration.days(), duration.nanoseconds()};
    StringBuilder text = new StringBuilder(rest[0] < 0 || rest[1] < 0 || rest[2] < 0 ? "-" : "");
    for (Unit unit : UNITS) {
      long count = rest[unit.part.index] / unit.size;
      if (count != 0 && unit != Unit.W) {
        text.append(Math.abs(count)).append(unit.symbol());
        rest[unit.part.index] %= unit.size;
      }
    }
    return text.isEmpty() ? "0s" : text.toString();
  }

  private void addIso(String magnitude) {
    Matcher matcher = (magnitude.contains("-") ? ALTERNATIVE : DESIGNATORS).matcher(magnitude);
    if (!matcher.matches()) {
      throw malformed();
    }
    for (int group = 1; group <= matcher.groupCount(); group++) {
      String digits = matcher.group(group);
      if (digits != null && !digits.isEmpty()) {
        add(digits, UNITS[group - 1]);
      }
    }
  }

  private void addTerms(String magnitude) {
    Matcher matcher = TERM.matcher(magnitude);
    Unit previous = null;
    do {
      if (!matcher.lookingAt()) {
        throw malformed();
      }
      Unit unit = Unit.valueOf(matcher.group(2).replace('µ', 'u').toUpperCase(Locale.ROOT));
      if (previous != null && unit.compareTo(previous) <= 0) {
        throw CqlException.invalid(
            "Invalid duration. Give each unit once, from the greatest to the least: '"
                + text
                + "'");
      }
      add(matcher.group(1), unit);
      previous = unit;
      matcher.region(matcher.end(), magnitude.length());
    } while (matcher.regionStart() < magnitude.length());
  }

  private void add(String digits, Unit unit) {
    Part part = unit.part;
    long count;
    try {
      count = Long.parseLong(digits);
    } catch (NumberFormatException e) {
      throw tooLong(part);
    }
    if (count > (part.limit - totals[part.index]) / unit.size) {
      throw tooLong(part);
    }
    totals[part.index] += count * unit.size;
  }

  private static CqlException tooLong(Part part) {
    return CqlException.invalid(
        "Invalid duration. The total number of "
            + part.name().toLowerCase(Locale.ROOT)
            + " must be less or equal to "
            + part.limit);
  }

  private CqlException malformed() {
    return CqlException.invalid("Unable to convert '" + text + "' to a duration");
  }
}
