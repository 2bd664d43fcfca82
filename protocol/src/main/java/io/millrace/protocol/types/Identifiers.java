package io.millrace.protocol.types;

import java.util.Set;

/** Prints names so that CQL reads them back unchanged. */
public final class Identifiers {
  private static final Set<String> RESERVED =
      Set.of(
          """
          add allow alter and apply asc authorize batch begin by columnfamily create delete desc describe
          drop entries execute from full grant if in index infinity insert into is keyspace limit
          materialized modify nan norecursive not null of on or order primary rename revoke schema
          select set table to token truncate unlogged update use using view where with true false\
          """
              .split("[ \n]"));

  private Identifiers() {}

  /** The name itself if it is a plain lower-case word that CQL does not reserve, else quoted. */
  public static String quoteIfNeeded(String name) {
    return isPlain(name) && !RESERVED.contains(name)
        ? name
        : '"' + name.replace("\"", "\"\"") + '"';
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
