package io.millrace.protocol.cql;

import java.util.Map;

/**
 * The {@code name = value} pairs of a {@code WITH} clause, in the order written. No name is in both
 * maps. Constants of every kind are given as their text.
 *
 * @param values the options with a single value
 * @param maps the options whose value is a map, such as {@code replication}
 */
public record Options(Map<String, String> values, Map<String, Map<String, String>> maps) {
  /** Stands for an absent clause. */
  public static final Options NONE = new Options(Map.of(), Map.of());
}
