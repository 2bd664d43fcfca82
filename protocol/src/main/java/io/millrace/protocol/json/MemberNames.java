package io.millrace.protocol.json;

import java.util.Locale;

/** Columns and fields as the names of JSON members, which ignore case unless they hold quotes. */
final class MemberNames {
  private MemberNames() {}

  static String written(String name) {
    return name.equals(name.toLowerCase(Locale.ROOT)) && !isQuoted(name) ? name : '"' + name + '"';
  }

  static String read(String member) {
    return isQuoted(member)
        ? member.substring(1, member.length() - 1)
        : member.toLowerCase(Locale.ROOT);
  }

  private static boolean isQuoted(String name) {
    return name.length() >= 2 && name.startsWith("\"") && name.endsWith("\"");
  }
}
