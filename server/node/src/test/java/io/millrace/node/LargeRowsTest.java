package io.millrace.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Collections that have grown over many writes, in a row or among the static columns. */
class LargeRowsTest {
  private static final int ELEMENTS_PER_WRITE = 100;

  @AutoClose private static TestNode node;
  private static CqlSession session;

  @BeforeAll
  static void start(@TempDir Path directory) {
    node = new TestNode(directory, "memory=256m");
    session = node.sessionInNewKeyspace("ks");
    session.execute(
        "CREATE TABLE t (k text, c int, m map<int, blob>, s map<int, blob> STATIC, v int, l"
            + " list<int>, PRIMARY KEY (k, c))");
  }

  @ParameterizedTest
  @ValueSource(strings = {"m", "s"})
  void aCollectionThatFitsAReplyIsReadWhole(String column) {
    String key = "fits " + column;
    grow(key, column, 0, 5, 500);
    node.node().maintenance().flush(node.tablesOf("ks"));
    grow(key, column, 5, 10, 500);
    for (String order : List.of("ASC", "DESC")) {
      Row row = session.execute("SELECT * FROM t WHERE k = ? ORDER BY c " + order, key).one();
      assertThat(row.getMap(column, Integer.class, ByteBuffer.class).keySet())
          .containsExactlyElementsOf(IntStream.range(0, 1000).boxed().toList());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"m", "s"})
  void allButALargerCollectionCanStillBeReadAndChanged(String column) {
    String key = "larger " + column;
    String where = " WHERE k = '%s' AND c = 0".formatted(key);
    grow(key, column, 0, 12, 10_000);
    node.node().maintenance().flush(node.tablesOf("ks"));

    assertThatThrownBy(() -> session.execute("SELECT * FROM t" + where))
        .isInstanceOf(InvalidQueryException.class)
        .hasMessageContaining("column " + column);
    assertThat(session.execute("SELECT v FROM t" + where)).hasSize(1);
    assertThat(session.execute("SELECT k, c FROM t").map(row -> row.getString(0))).contains(key);
    session.execute("UPDATE t SET l = [1, 2]" + where);
    session.execute("UPDATE t SET l[1] = 3" + where);
    String conditional = "UPDATE t SET v = 7, %s[0] = 0x00%s IF v = null".formatted(column, where);
    assertThat(session.execute(conditional).wasApplied()).isTrue();
    assertThat(session.execute(conditional).wasApplied()).isFalse();

    session.execute("UPDATE t SET v = 8, %s = null%s".formatted(column, where));
    Row row = session.execute("SELECT * FROM t" + where).one();
    assertThat(row.isNull(column)).isTrue();
    assertThat(row.getList("l", Integer.class)).containsExactly(1, 3);
  }

  private static void grow(String key, String column, int from, int to, int valueBytes) {
    for (int write = from; write < to; write++) {
      Map<Integer, ByteBuffer> elements = new HashMap<>();
      for (int i = 0; i < ELEMENTS_PER_WRITE; i++) {
        elements.put(write * ELEMENTS_PER_WRITE + i, ByteBuffer.allocate(valueBytes));
      }
      String alsoTheRow = column.equals("m") ? "" : ", l = [0]";
      session.execute(
          "UPDATE t SET %1$s = %1$s + ?%2$s WHERE k = ? AND c = 0".formatted(column, alsoTheRow),
          elements,
          key);
    }
  }
}
