package io.millrace.node;

import static io.millrace.node.cluster.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import io.millrace.node.cluster.TestCluster;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What indexes and views make of a collection that is larger than a reply may be. */
class LargeDerivedRowsTest {
  private static final int ELEMENTS = 120;
  private static final int ELEMENT_BYTES = 100_000;
  private static final String VIEW =
      "CREATE MATERIALIZED VIEW %s_view AS SELECT k, c, v, m FROM %1$s WHERE k IS NOT NULL AND c IS"
          + " NOT NULL AND v IS NOT NULL PRIMARY KEY %s";

  @AutoClose private static TestNode node;
  private static CqlSession lone;

  @BeforeAll
  static void start(@TempDir Path directory) {
    node = new TestNode(directory, "memory=256m");
    lone = node.sessionInNewKeyspace("ks");
  }

  @ParameterizedTest
  @ValueSource(strings = {"m", "s"})
  void anIndexIsBuiltAndSweptOverAllOfIt(String column) {
    String table = "indexed_" + column;
    create(lone, table);
    grow(lone, table, column);
    lone.execute(
        "UPDATE %s SET %s[-1] = 0x WHERE k IN (2, 3, 4) %s".formatted(table, column, row(column)));
    lone.execute("CREATE INDEX %s ON %1$s (keys(%s))".formatted(table, column));
    String search = "SELECT k FROM %s WHERE %s CONTAINS KEY ".formatted(table, column);
    eventually(() -> assertThat(lone.execute(search + -1)).hasSize(3));

    shrink(table, column, 0, 5);
    sweepUntil(table, ELEMENTS - 5 + 3);
    shrink(table, column, 5, ELEMENTS - 10);
    assertThat(IntStream.range(0, ELEMENTS).filter(i -> lone.execute(search + i).one() != null))
        .containsExactlyElementsOf(IntStream.range(ELEMENTS - 10, ELEMENTS).boxed().toList());
    sweepUntil(table, 10 + 3);
    assertThat(lone.execute(search + (ELEMENTS - 1))).hasSize(1);
  }

  private static void sweepUntil(String index, long postings) {
    eventually(
        () -> {
          node.node().maintenance().compact(List.of(node.node().catalog().table("ks", index)));
          String query = "SELECT postings FROM system_views.indexes WHERE index_name = ?";
          assertThat(lone.execute(query, index).one().getLong(0)).isEqualTo(postings);
        });
  }

  @Test
  void aViewWithTheKeyColumnsOfItsBaseTakesAllOfIt() {
    create(lone, "same");
    grow(lone, "same", "m");
    lone.execute(VIEW.formatted("same", "(c, k)"));
    lone.execute("UPDATE same SET m[-1] = 0x WHERE k = 1 AND c = 1");
    eventually(() -> assertThat(lone.execute("SELECT v FROM same_view")).hasSize(1));
    shrink("same", "m", 5, ELEMENTS - 5);
    assertThat(lone.execute("SELECT map_keys(m) FROM same_view").one().getSet(0, Integer.class))
        .hasSize(11)
        .isEqualTo(lone.execute("SELECT map_keys(m) FROM same").one().getSet(0, Integer.class));
  }

  @Test
  void aBuildWaitsAtARowThatTheViewCannotHold() {
    create(lone, "moved");
    lone.execute("UPDATE moved SET v = ? WHERE k = 1 AND c = 2", "x".repeat(70_000));
    grow(lone, "moved", "m");
    lone.execute(VIEW.formatted("moved", "(v, k, c)"));
    awaitClosed(lone, "SELECT * FROM moved_view", "too large");
    lone.execute("DELETE m FROM moved WHERE k = 1 AND c = 1");
    awaitClosed(lone, "SELECT * FROM moved_view", "shorten or delete");
    lone.execute("UPDATE moved SET v = 'short' WHERE k = 1 AND c = 2");
    eventually(() -> assertThat(lone.execute("SELECT * FROM moved_view")).hasSize(2));
  }

  @Test
  void inAClusterAViewClosesRatherThanLackARow(@TempDir Path directory) {
    try (TestCluster cluster = new TestCluster(directory).grownTo(2)) {
      CqlSession session = cluster.session();
      TestNode.useNewKeyspace(session, "ks");
      create(session, "t");
      session.execute(VIEW.formatted("t", "(v, k, c)"));
      eventually(() -> assertThat(session.execute("SELECT v FROM t_view")).hasSize(1));
      PreparedStatement query = session.prepare("SELECT v, map_keys(m) FROM t_view");
      grow(session, "t", "m");
      session.execute("UPDATE t SET v = 'b' WHERE k = 1 AND c = 1");
      long token = session.execute("SELECT token(k) FROM t").one().getLong(0);
      awaitClosed(session, query.getQuery(), "token " + token);
      // The driver may ask the other node, which hears of it a moment later.
      eventually(
          () ->
              assertThatThrownBy(() -> session.execute(query.bind()))
                  .hasMessageContaining("too large"));

      session.execute("UPDATE t SET m = {7: 0x} WHERE k = 1 AND c = 1");
      eventually(
          () ->
              assertThat(CqlFile.lines(session.execute(query.bind())).stream().skip(1))
                  .containsExactly("'b' | {7}"));
    }
  }

  private static void awaitClosed(CqlSession session, String query, String reason) {
    eventually(() -> assertThatThrownBy(() -> session.execute(query)).hasMessageContaining(reason));
  }

  private static void create(CqlSession session, String table) {
    session.execute(
        "CREATE TABLE %s (k int, c int, v text, m map<int, blob>, s map<int, blob> STATIC, PRIMARY KEY (k, c))"
            .formatted(table));
    session.execute("UPDATE " + table + " SET v = 'a' WHERE k = 1 AND c = 1");
  }

  private static String row(String column) {
    return column.equals("m") ? "AND c = 1" : "";
  }

  private static void grow(CqlSession session, String table, String column) {
    for (int from = 0; from < ELEMENTS; from += 20) {
      session.execute(
          "UPDATE %s SET %s = %2$s + ? WHERE k = 1 %s".formatted(table, column, row(column)),
          (Object)
              IntStream.range(from, from + 20)
                  .boxed()
                  .collect(Collectors.toMap(i -> i, _ -> ByteBuffer.allocate(ELEMENT_BYTES))));
    }
  }

  private static void shrink(String table, String column, int from, int to) {
    lone.execute(
        "UPDATE %s SET %s = %2$s - ? WHERE k = 1 %s".formatted(table, column, row(column)),
        IntStream.range(from, to).boxed().collect(Collectors.toSet()));
  }
}
