package io.millrace.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LargeRequestsTest {
  @TempDir Path directory;

  @Test
  void aValueLongerThanAnyKeyBoundsAReadButNotAWrite() {
    try (TestNode node = new TestNode(directory)) {
      CqlSession session = node.sessionInNewKeyspace("ks");
      session.execute("CREATE TABLE t (k int, c text, d int, PRIMARY KEY (k, c, d))");
      for (String c : List.of("a", "m", "z")) {
        session.execute("INSERT INTO t (k, c, d) VALUES (0, ?, 0)", c);
      }
      String huge = "m".repeat(65 << 10);
      for (int pass = 0; pass < 2; pass++) {
        assertThat(select(session, "c = ?", huge)).isEmpty();
        assertThat(select(session, "c = ? AND d = 0", huge)).isEmpty();
        assertThat(select(session, "c IN ('a', ?)", huge)).containsExactly("a");
        assertThat(select(session, "c > ?", huge)).containsExactly("z");
        assertThat(select(session, "(c, d) <= (?, 0) ORDER BY c DESC", huge))
            .containsExactly("m", "a");
        node.node().maintenance().flush(node.node().catalog().tables().stream().toList());
      }
      for (String write :
          List.of(
              "INSERT INTO t (k, c, d) VALUES (0, ?, 0)",
              "INSERT INTO t (k, c, d) VALUES (0, ?, 0) IF NOT EXISTS",
              "DELETE FROM t WHERE k = 0 AND c = ?",
              "DELETE FROM t WHERE k = 0 AND c > ?")) {
        assertThatThrownBy(() -> session.execute(write, huge))
            .isInstanceOf(InvalidQueryException.class)
            .hasMessageContaining("Key length");
      }
      List<Integer> many = IntStream.range(0, 1000).boxed().toList();
      session.execute("CREATE TABLE u (k int, d int, c text, PRIMARY KEY (k, d, c))");
      String multiplied = "SELECT c FROM u WHERE k = 0 AND d IN ? AND c > ?";
      assertThatThrownBy(() -> session.execute(multiplied, many, huge))
          .isInstanceOf(InvalidQueryException.class)
          .hasMessageContaining("past the limit");
    }
  }

  @Test
  void aBatchOverPartitionsIsWarnedOfAndThenRefusedAsItGrows() {
    try (TestNode node = new TestNode(directory)) {
      CqlSession session = node.sessionInNewKeyspace("ks");
      session.execute("CREATE TABLE t (k int, c int, v text, PRIMARY KEY (k, c))");
      assertThat(warnings(session, "%d, 0", 100)).singleElement().asString().contains("split it");
      assertThat(warnings(session, "%d, 0", 50)).isEmpty();
      assertThat(warnings(session, "0, %d", 300)).isEmpty();
      assertThatThrownBy(() -> warnings(session, "%d, 0", 300))
          .hasMessageContaining("Batch too large");
    }
  }

  @Test
  void anAggregateOfAWholeTableIsWarnedOf() {
    try (TestNode node = new TestNode(directory)) {
      CqlSession session = node.sessionInNewKeyspace("ks");
      session.execute("CREATE TABLE t (k int PRIMARY KEY)");
      ResultSet all = session.execute("SELECT count(*) FROM t");
      assertThat(all.getExecutionInfo().getWarnings()).hasSize(1);
      assertThat(all.one().getLong(0)).isZero();
      assertThat(
              session
                  .execute("SELECT count(*) FROM t WHERE k = 0")
                  .getExecutionInfo()
                  .getWarnings())
          .isEmpty();
    }
  }

  private static List<String> select(CqlSession session, String where, Object... values) {
    return session
        .execute("SELECT c FROM t WHERE k = 0 AND " + where, values)
        .map(row -> row.getString(0))
        .all();
  }

  private static List<String> warnings(CqlSession session, String key, int kibibytes) {
    StringBuilder batch = new StringBuilder("BEGIN BATCH ");
    for (int i = 0; i < kibibytes; i++) {
      batch.append(
          "INSERT INTO t (k, c, v) VALUES (%s, '%s');"
              .formatted(key.formatted(i), "x".repeat(1024)));
    }
    return session.execute(batch + "APPLY BATCH").getExecutionInfo().getWarnings();
  }
}
