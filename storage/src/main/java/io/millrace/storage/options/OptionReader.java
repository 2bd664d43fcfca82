package io.millrace.storage.options;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes typed values out of a map of options, so that what is left over is unknown. */
final class OptionReader {
  private static final Pattern SIZE = Pattern.compile("(\\d{1,15}(?:\\.\\d+)?) ?(?:([KMGT])i?)?B");

  private final Map<String, String> unread;

  OptionReader(Map<String, String> options) {
    unread = new TreeMap<>(options);
  }

  static void require(boolean condition, String format, Object... arguments) {
    if (!condition) {
      throw refusal(format, arguments);
    }
  }

  @SuppressWarnings("AnnotateFormatMethod")
  static IllegalArgumentException refusal(String format, Object... arguments) {
    return new IllegalArgumentException(String.format(Locale.ROOT, format, arguments));
  }

  Set<String> unread() {
    return unread.keySet();
  }

  @Nullable String text(String name) {
    return unread.remove(name);
  }

  String text(String name, String fallback) {
    String value = text(name);
    return value == null ? fallback : value;
  }

  int integer(String name, int fallback) {
    return parse(name, fallback, "int", Integer::valueOf);
  }

  long wide(String name, long fallback) {
    return parse(name, fallback, "long", Long::valueOf);
  }

  double real(String name, double fallback) {
    return parse(name, fallback, "float", Double::valueOf);
  }

  boolean flag(String name, boolean fallback) {
    String value = text(name, Boolean.toString(fallback));
    require(
        value.equalsIgnoreCase("true") || value.equalsIgnoreCase("false"),
        "'%s' should be either 'true' or 'false', not '%s'",
        name,
        value);
    return Boolean.parseBoolean(value);
  }

  /** One of some words, in any case. The first is the default. */
  String choice(String name, List<String> words) {
    String value = text(name, words.getFirst());
    return words.stream()
        .filter(value::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(() -> refusal("%s is not valid for %s: use one of %s", value, name, words));
  }

  /** A size such as {@code 100MiB}. */
  long bytes(String name, long fallback) {
    return parse(name, fallback, "size (such as 100MiB)", OptionReader::parseBytes);
  }

  private static long parseBytes(String text) {
    Matcher size = SIZE.matcher(text);
    if (!size.matches()) {
      throw new NumberFormatException(text);
    }
    int power = size.group(2) == null ? 0 : "KMGT".indexOf(size.group(2)) + 1;
    return (long) Math.scalb(Double.parseDouble(size.group(1)), 10 * power);
  }

  private <T> T parse(String name, T fallback, String kind, Function<String, T> parser) {
    String value = text(name);
    try {
      return value == null ? fallback : parser.apply(value);
    } catch (NumberFormatException e) {
      throw refusal("%s is not a parsable %s for %s", value, kind, name);
    }
  }
}
