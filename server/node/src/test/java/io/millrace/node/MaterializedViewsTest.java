package io.millrace.node;

import static io.millrace.node.cluster.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import io.millrace.node.cluster.TestCluster;
import io.millrace.node.snapshot.Restore;
import io.millrace.node.snapshot.Scope;
import io.millrace.node.snapshot.Tag;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Materialized views as a client sees them. That they equal their bases is the simulation's job.
 */
class MaterializedViewsTest {
  private static final String TABLE =
      "CREATE TABLE t (k int, c int, v text, w text, e map<int, blob>, PRIMARY KEY (k, c))";
  private static final String BY_V =
      "CREATE MATERIALIZED VIEW by_v AS SELECT * FROM t WHERE v IS NOT NULL AND k IS NOT NULL AND c"
          + " IS NOT NULL PRIMARY KEY (v, k, c)";

  private static TestNode node;
  private static CqlSession session;
  private static Path data;
  private static int keyspaces;
  private String keyspace;

  @BeforeAll
  static void start(@TempDir Path directory) {
    data = directory;
    node = new TestNode(directory);
    session = node.sessionInNewKeyspace("rules");
    run(
        TABLE,
        BY_V,
        "CREATE TABLE counts (k int PRIMARY KEY, n counter)",
        "CREATE TABLE prices (k int, d decimal, PRIMARY KEY (k, d))",
        "CREATE TABLE brief (k int PRIMARY KEY) WITH gc_grace_seconds = 0");
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  private void createBase() {
    keyspace = "ks" + keyspaces++;
    TestNode.useNewKeyspace(session, keyspace);
    run(TABLE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          @ * FROM t WHERE k IS NOT NULL PRIMARY KEY (k) | add c
          @ * FROM t WHERE k IS NOT NULL PRIMARY KEY (k, c) | IS NOT NULL for c
          @ k, c FROM t WHERE k = 1 AND c = 1 PRIMARY KEY (v, k, c) | Unknown column
          @ * FROM t WHERE k = 1 AND c = 1 PRIMARY KEY (v, w, k, c) | more than one
          @ * FROM t WHERE k = 1 AND c = 1 AND e IS NOT NULL PRIMARY KEY (e, k, c) | non-frozen
          @ * FROM t WHERE k = 1 AND c = 1 AND v = 'a' PRIMARY KEY (v, k, c) | for v use IS NOT NULL
          @ * FROM t WHERE token(k) > 1 AND c = 1 PRIMARY KEY (k, c) | token
          @ * FROM t WHERE k = ? AND c = 1 PRIMARY KEY (k, c) | Bind variables
          @ * FROM t WHERE k = null AND c = 1 PRIMARY KEY (k, c) | null value
          @ k AS x, c FROM t WHERE k = 1 AND c = 1 PRIMARY KEY (k, c) | no alias
          @ * FROM t WHERE k = 1 AND c = 1 PRIMARY KEY (k, c) WITH default_time_to_live = 5 | default_time_to_live
          @ * FROM t WHERE k = 1 AND c = 1 PRIMARY KEY (k, c) WITH cdc = true | no cdc
          @ * FROM system.local WHERE key = 'a' PRIMARY KEY (key) | keyspace of its base
          @ * FROM by_v WHERE k = 1 AND c = 1 AND v = 'a' PRIMARY KEY (k, c, v) | select from its base
          @ * FROM counts WHERE k = 1 PRIMARY KEY (k) | counters
          @ * FROM prices WHERE k = 1 AND d IS NOT NULL PRIMARY KEY (d, k) | many spellings
          @ * FROM brief WHERE k = 1 PRIMARY KEY (k) | gc_grace_seconds
          @ * FROM absent WHERE k = 1 PRIMARY KEY (k) | Base table
          INSERT INTO by_v (v, k, c) VALUES ('a', 1, 1) | change its base
          TRUNCATE by_v | change its base
          ALTER TABLE by_v ADD x int | use ALTER MATERIALIZED VIEW
          DROP TABLE by_v | use DROP MATERIALIZED VIEW
          CREATE INDEX ON by_v (w) | index its base
          DROP MATERIALIZED VIEW t | exist
          ALTER MATERIALIZED VIEW t WITH comment = 'a' | exist
          DROP TABLE t | first drop [rules.by_v]
          ALTER TABLE t DROP w | first drop [rules.by_v]
          ALTER TABLE t WITH gc_grace_seconds = 0 | gc_grace_seconds
          ALTER MATERIALIZED VIEW by_v WITH gc_grace_seconds = 0 | gc_grace_seconds
          """)
  void refuses(String statement, String reason) {
    run("USE rules");
    String cql = statement.replace("@", "CREATE MATERIALIZED VIEW x AS SELECT");
    assertThatThrownBy(() -> session.execute(session.prepare(cql).bind()))
        .isInstanceOf(InvalidQueryException.class)
        .hasMessageContaining(reason);
  }

  @Test
  void followsItsBaseThroughChangesOfTheSchema() {
    createBase();
    run(
        "INSERT INTO t (k, c, v) VALUES (1, 1, 'a')",
        "INSERT INTO t (k, c, v) VALUES (1, 5, '')",
        BY_V,
        "CREATE MATERIALIZED VIEW few AS SELECT k, c FROM t WHERE k IN (1, 2) AND (c) > (2) PRIMARY"
            + " KEY (c, k)",
        "ALTER TABLE t ADD (x int, s int static)",
        "ALTER TABLE t RENAME c TO \"C\"",
        "ALTER TABLE t ALTER v MASKED WITH DEFAULT",
        "UPDATE t SET x = 7, s = 8 WHERE k = 1 AND \"C\" IN (1, 9)",
        "UPDATE t SET x = 7 WHERE k = 3 AND \"C\" = 9");
    assertThat(rows("SELECT * FROM by_v"))
        .containsExactlyInAnyOrder(
            "'a' | 1 | 1 | null | null | 7", "'' | 1 | 5 | null | null | null");
    assertThat(rows("SELECT * FROM few")).containsExactlyInAnyOrder("5 | 1", "9 | 1");
    assertThat(node.node().catalog().table(keyspace, "by_v").column("v").isMasked()).isTrue();

    String text = session.execute("DESCRIBE few").one().getString("create_statement");
    assertThat(text).contains("SELECT \"C\", k\n", "WHERE k IN (1, 2) AND (\"C\") > (2)\n");
    assertThat(session.execute("DESCRIBE TABLE t").map(row -> row.getString("type")))
        .containsExactly("table", "materialized_view", "materialized_view");
    run("DROP MATERIALIZED VIEW few", text);
    assertThat(
            session.execute("DESCRIBE MATERIALIZED VIEW few").one().getString("create_statement"))
        .isEqualTo(text);
    assertThat(rows("SELECT * FROM few")).hasSize(2);

    run("TRUNCATE t", "INSERT INTO t (k, \"C\", v) VALUES (4, 4, 'b')");
    assertThat(rows("SELECT v FROM by_v")).containsExactly("'b'");
    assertThat(rows("SELECT * FROM few")).isEmpty();
  }

  @Test
  void driversSeeIt() {
    try (CqlSession watching =
        TestNode.connect(
            node.node().cqlPort(),
            config ->
                config
                    .withBoolean(DefaultDriverOption.METADATA_SCHEMA_ENABLED, true)
                    .withDuration(DefaultDriverOption.METADATA_SCHEMA_WINDOW, Duration.ZERO))) {
      var rules = watching.getMetadata().getKeyspace("rules").orElseThrow();
      var view = rules.getView("by_v").orElseThrow();
      assertThat(rules.getTable("by_v")).isEmpty();
      assertThat(view.getBaseTable().asInternal()).isEqualTo("t");
      assertThat(view.includesAllColumns()).isTrue();
      assertThat(view.getWhereClause())
          .contains("v IS NOT NULL AND k IS NOT NULL AND c IS NOT NULL");
      assertThat(view.getPrimaryKey())
          .map(column -> column.getName().asInternal())
          .containsExactly("v", "k", "c");
    }
    assertThat(rows("SELECT view_name FROM system.built_views WHERE keyspace_name = 'rules'"))
        .containsExactly("'by_v'");
    assertThat(
            rows(
                "SELECT status FROM system_distributed.view_build_status WHERE keyspace_name ="
                    + " 'rules' AND view_name = 'by_v'"))
        .containsExactly("'SUCCESS'");
    assertThat(rows("SELECT * FROM system.view_builds_in_progress")).isEmpty();
  }

  @Test
  void conditionsAndLargeRowsReachItAndLongKeysAreRefused() {
    createBase();
    run(BY_V, "INSERT INTO t (k, c, v) VALUES (1, 1, 'a') IF NOT EXISTS");
    for (int i = 0; i < 12; i++) {
      session.execute(
          "UPDATE t SET e[?] = ? WHERE k = 1 AND c = 1", i, ByteBuffer.allocate(120_000));
    }
    node.node().maintenance().flush(node.tablesOf(keyspace));
    run(
        "UPDATE t SET v = 'b' WHERE k = 1 AND c = 1 IF v = 'a'",
        "DELETE e[0] FROM t WHERE k = 1 AND c = 1",
        "UPDATE t SET v = 'a' WHERE k = 1 AND c = 1");
    assertThat(rows("SELECT v, collection_count(e) FROM by_v")).containsExactly("'a' | 11");

    assertThatThrownBy(
            () -> session.execute("UPDATE t SET v = ? WHERE k = 1 AND c = 1", "x".repeat(65_536)))
        .isInstanceOf(InvalidQueryException.class)
        .hasMessageContaining("by_v");
    assertThat(rows("SELECT v FROM t")).containsExactly("'a'");
  }

  @Test
  void aRestoreBuildsItAnew() throws IOException {
    createBase();
    run("INSERT INTO t (k, c, v) VALUES (1, 1, 'old')", BY_V);
    Scope all = new Scope(Set.of(keyspace), Set.of());
    Scope base = new Scope(Set.of(), Set.of(new Scope.Name(keyspace, "t")));
    node.node().snapshots().take(new Tag("views"), all, true, null, _ -> {});
    Scope view = new Scope(Set.of(), Set.of(new Scope.Name(keyspace, "by_v")));
    assertThatThrownBy(
            () -> node.node().snapshots().take(new Tag("view"), view, true, null, _ -> {}))
        .hasMessageContaining("name its base");
    for (Scope scope : List.of(all, base)) {
      run("UPDATE t SET v = 'new' WHERE k = 1 AND c = 1");
      node.node()
          .snapshots()
          .restore(
              new Restore.Request(
                  data.resolve("snapshots").resolve("views"), scope, true, null, false),
              _ -> {});
      eventually(() -> assertThat(rows("SELECT v FROM by_v")).containsExactly("'old'"));
    }
  }

  @Test
  void aBuildWaitsForEveryNodeAndTheLossOfOneStartsASweep(@TempDir Path directory) {
    try (TestCluster cluster = new TestCluster(directory).grownTo(3)) {
      cluster.on(
          1,
          "CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor':"
              + " 2}");
      cluster.on(1, TABLE.replace(" t ", " ks.t "));
      String many =
          IntStream.range(0, 30)
              .mapToObj(String::valueOf)
              .collect(Collectors.joining(", ", "(", ")"));
      cluster.on(1, "UPDATE ks.t SET v = 'a' WHERE k IN " + many + " AND c IN " + many);
      cluster.stop(3);
      cluster.awaitRest();
      cluster.on(1, BY_V.replace("by_v", "ks.by_v").replace("(v, k, c)", "(k, v, c)"));
      assertThatThrownBy(() -> cluster.on(1, "SELECT * FROM ks.by_v"))
          .hasMessageContaining("still being built");
      assertThat(cluster.on(1, "SELECT view_name FROM system.view_builds_in_progress").all())
          .hasSize(1);
      cluster.start(3);
      eventually(
          () ->
              assertThat(cluster.on(2, "SELECT count(*) FROM ks.by_v").one().getLong(0))
                  .isEqualTo(900));
      cluster.on(3, "DELETE FROM ks.t WHERE k = 1");
      eventually(
          () ->
              assertThat(cluster.on(1, "SELECT count(*) FROM ks.by_v").one().getLong(0))
                  .isEqualTo(870));

      // These rows never reach the view, as if their changes had been lost with the node.
      cluster.nodes().stream()
          .flatMap(each -> each.shards().stream())
          .forEach(
              shard ->
                  shard
                      .call(
                          () -> {
                            shard.store().divert(null);
                            return CompletableFuture.completedFuture(null);
                          })
                      .join());
      cluster.on(1, "UPDATE ks.t SET v = 'a' WHERE k IN " + many + " AND c = 99");
      UUID lost = cluster.stop(3);
      cluster.awaitRest();
      cluster.node(1).cluster().operations().remove(lost, _ -> {});
      eventually(
          () ->
              assertThat(cluster.on(1, "SELECT count(*) FROM ks.by_v").one().getLong(0))
                  .isEqualTo(900));
    }
  }

  private static void run(String... statements) {
    Stream.of(statements).forEach(session::execute);
  }

  private static List<String> rows(String query) {
    return CqlFile.lines(session.execute(query)).stream().skip(1).toList();
  }
}
