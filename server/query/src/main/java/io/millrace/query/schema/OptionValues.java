package io.millrace.query.schema;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.cql.Options;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads a WITH clause. As in Cassandra, a wrong name or kind of value is a syntax error. */
record OptionValues(Options options) {

  /** The names of all the options given, each of which must be one of the known. */
  List<String> names(List<String> known) {
    List<String> names = new ArrayList<>(options.values().keySet());
    names.addAll(options.maps().keySet());
    for (String name : names) {
      if (!known.contains(name)) {
        throw CqlException.syntax(
            "Unknown property '%s'; the options are %s".formatted(name, String.join(", ", known)));
      }
    }
    return names;
  }

  String text(String name) {
    String value = options.values().get(name);
    if (value == null) {
      throw wrongKind(name, "a single value, not a map");
    }
    return value;
  }

  Map<String, String> map(String name) {
    Map<String, String> map = options.maps().get(name);
    if (map == null) {
      throw wrongKind(name, "a map");
    }
    return map;
  }

  boolean flag(String name) {
    return switch (text(name).toLowerCase(Locale.ROOT)) {
      case "true", "yes", "1" -> true;
      case "false", "no", "0" -> false;
      default -> throw wrongKind(name, "true or false");
    };
  }

  int integer(String name) {
    try {
      return Integer.parseInt(text(name));
    } catch (NumberFormatException _) {
      throw wrongKind(name, "a 32-bit integer");
    }
  }

  double number(String name) {
    try {
      return Double.parseDouble(text(name));
    } catch (NumberFormatException _) {
      throw wrongKind(name, "a number");
    }
  }

  private static CqlException wrongKind(String name, String expected) {
    return CqlException.syntax(
        "Invalid value for property '%s'. It should be %s".formatted(name, expected));
  }
}
