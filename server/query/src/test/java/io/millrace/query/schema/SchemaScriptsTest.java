package io.millrace.query.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.protocol.CqlException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs scripts of statements, one a line. Beneath a statement stands its error code, after {@code
 * !}, or its rows, after {@code |}. The results are Cassandra 5.0.9's, except where a comment says
 * otherwise.
 */
class SchemaScriptsTest {
  @ParameterizedTest
  @ValueSource(strings = {"keyspaces.txt", "tables.txt", "options.txt", "types.txt"})
  void givesTheRecordedResults(String script) throws IOException {
    List<String> expected;
    try (InputStream in = getClass().getResourceAsStream(script)) {
      expected = new String(in.readAllBytes(), UTF_8).lines().toList();
    }
    Schema schema = new Schema();
    List<String> actual = new ArrayList<>();
    for (String line : expected) {
      if (!line.startsWith("  ")) {
        actual.add(line);
        if (!line.isEmpty() && !line.startsWith("#")) {
          actual.addAll(results(schema, line));
        }
      }
    }
    assertThat(actual).containsExactlyElementsOf(expected);
  }

  private static List<String> results(Schema schema, String cql) {
    List<String> lines = new ArrayList<>();
    try {
      for (List<Object> row : schema.run(cql)) {
        lines.add("  | " + row.get(0) + ' ' + row.get(1) + ' ' + row.get(2));
        if (row.size() > 3) {
          row.get(3).toString().lines().forEach(line -> lines.add("  | " + line));
        }
      }
    } catch (CqlException e) {
      lines.add("  ! " + e.code());
    }
    return lines;
  }
}
