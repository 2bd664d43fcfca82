package io.millrace.protocol.cql;

import java.util.List;
import java.util.StringJoiner;

/** Writes names and strings as CQL that the parser reads back unchanged. */
public final class CqlText {
  private CqlText() {}

  /** Returns the name of a keyspace, table, column or field, in double quotes if it needs them. */
  public static String identifier(String name) {
    return isPlain(name) && Token.ofWord(name).isName() ? name : quote(name, "\"");
  }

  /** Returns the name of a user-defined type, for which more words need quotes. */
  public static String typeIdentifier(String name) {
    boolean free = Token.ofWord(name).isUserTypeName() && !TypeParser.isReserved(name);
    return isPlain(name) && free ? name : quote(name, "\"");
  }

  /** Returns a string constant. */
  public static String string(String text) {
    return quote(text, "'");
  }

  static String join(String open, List<?> items, String close) {
    StringJoiner joiner = new StringJoiner(", ", open, close);
    items.forEach(item -> joiner.add(item.toString()));
    return joiner.toString();
  }

  private static String quote(String text, String mark) {
    return mark + text.replace(mark, mark + mark) + mark;
  }

  private static boolean isPlain(String name) {
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      boolean letter = c >= 'a' && c <= 'z';
      if (!letter && (i == 0 || (c != '_' && (c < '0' || c > '9')))) {
        return false;
      }
    }
    return !name.isEmpty();
  }
}
