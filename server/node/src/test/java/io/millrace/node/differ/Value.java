package io.millrace.node.differ;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A value, as a CQL literal and as JSON.
 *
 * @param unsorted whether it is or holds a set or a map that may be out of order
 * @param bindable false if it holds one: Cassandra sorts only the outermost of a bound value
 */
record Value(String cql, String json, boolean unsorted, boolean bindable) {
  Value(String cql, String json) {
    this(cql, json, false, true);
  }

  /** The elements between brackets, of which JSON has fewer kinds. */
  static Value join(String brackets, String jsonBrackets, List<Value> elements) {
    boolean holdsUnsorted = elements.stream().anyMatch(Value::unsorted);
    return new Value(
        join(brackets, elements.stream().map(Value::cql)),
        join(jsonBrackets, elements.stream().map(Value::json)),
        holdsUnsorted,
        !holdsUnsorted);
  }

  private static String join(String brackets, Stream<String> elements) {
    return elements.collect(
        Collectors.joining(", ", brackets.substring(0, 1), brackets.substring(1)));
  }

  /** The same for the elements of a set or the entries of a map. */
  static Value joinUnsorted(String jsonBrackets, List<Value> elements) {
    Value all = join("{}", jsonBrackets, elements);
    return new Value(all.cql, all.json, all.unsorted || elements.size() > 1, all.bindable);
  }

  /** A map's entry or a user type's field. A name in JSON is a string. */
  static Value pair(Value key, Value value) {
    String name = key.json.startsWith("\"") ? key.json : jsonString(key.json);
    return new Value(
        key.cql + ": " + value.cql, name + ": " + value.json, key.unsorted || value.unsorted, true);
  }

  static final Value NULL = new Value("null", "null");

  boolean isContainer() {
    return cql.matches("[\\[({].*");
  }

  static Value of(long number) {
    return new Value(Long.toString(number), Long.toString(number));
  }

  /** Cassandra reads every native type from a JSON string. */
  static Value ofNative(String cql) {
    return new Value(cql, jsonString(cql.replaceAll("^'|'$", "").replace("''", "'")));
  }

  static String jsonString(String text) {
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }
}
