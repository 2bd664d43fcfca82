package io.millrace.node.differ;

/** A value, as a CQL literal and as JSON. */
record Value(String cql, String json) {
  static final Value NULL = new Value("null", "null");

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
