package io.millrace.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The limits on keys, IN and batches hold exactly, and a refusal names them. */
class StatementLimitsTest {
  @AutoClose private static TestNode node;
  private static CqlSession session;

  @BeforeAll
  static void start(@TempDir Path directory) {
    node = new TestNode(directory);
    session = node.sessionInNewKeyspace("ks");
    session.execute("CREATE TABLE t (k text, a text, b text, v text, PRIMARY KEY (k, a, b))");
  }

  @Test
  void aKeyThatIsTooLongToWriteCanStillBeComparedWith() {
    String longest = "x".repeat(65_535);
    String insert = "INSERT INTO t (k, a, b) VALUES (?, ?, ?)";
    session.execute(insert, longest, longest, "");
    node.node().maintenance().flush(node.tablesOf("ks"));
    assertRefused("65535", insert, longest + "x", "", "");
    assertRefused("65535", insert, "k", longest, "x");
    assertRefused("65535", "DELETE FROM t WHERE k = ? AND a < ?", longest, longest + "x");
    assertThat(session.execute("SELECT b FROM t WHERE k = ? AND a < ?", longest, longest + "x"))
        .hasSize(1);
    assertThat(session.execute("SELECT b FROM t WHERE k = ? AND a = ?", longest, longest + "x"))
        .isEmpty();
  }

  @Test
  void insMultiplyOnlySoFar() {
    String query = "SELECT v FROM t WHERE k = 'in' AND a IN ? AND b IN ?";
    assertThat(session.execute(query, texts(1000), texts(100))).isEmpty();
    assertRefused("100000 combinations", query, texts(1000), texts(101));
    String large = "x".repeat(60_000);
    assertRefused("bytes", query, texts(10_000), List.of(large));
    assertRefused(
        "bytes", "DELETE FROM t WHERE k = 'in' AND a IN ? AND b > ?", texts(10_000), large);
  }

  @Test
  void aBatchOverPartitionsGetsAWarningAndThenARefusal() {
    String batch = "BEGIN BATCH UPDATE t SET v = ? WHERE k IN ? AND a = '' AND b IN ?; APPLY BATCH";
    String value = "x".repeat(20 << 10);
    assertThat(warnings(batch, value, texts(2), texts(1))).isEmpty();
    assertThat(warnings(batch, value, texts(4), texts(1)))
        .singleElement()
        .asString()
        .contains("262144");
    assertRefused("262144", batch, value, texts(13), texts(1));
    assertThat(warnings(batch, value, texts(1), texts(13))).isEmpty();
  }

  private static List<String> warnings(String statement, Object... values) {
    return session.execute(statement, values).getExecutionInfo().getWarnings();
  }

  private static List<String> texts(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).toList();
  }

  private static void assertRefused(String limit, String statement, Object... values) {
    assertThatThrownBy(() -> session.execute(statement, values))
        .isInstanceOf(InvalidQueryException.class)
        .hasMessageContaining(limit);
  }
}
