package io.millrace.node.index;

import static io.millrace.node.cluster.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.data.CqlVector;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import io.millrace.node.TestNode;
import io.millrace.node.snapshot.Restore;
import io.millrace.node.snapshot.Scope;
import io.millrace.node.snapshot.Snapshots;
import io.millrace.node.snapshot.Tag;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IndexTest {
  private static TestNode node;
  private static CqlSession session;

  @BeforeAll
  static void start(@TempDir Path directory) {
    node = new TestNode(directory);
    session = node.sessionInNewKeyspace("ks");
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  private static void run(String... statements) {
    Stream.of(statements).forEach(session::execute);
  }

  private static List<Integer> keys(String query, Object... values) {
    return session.execute(query, values).map(row -> row.getInt(0)).all();
  }

  private static void refused(String statement, String phrase) {
    assertThatThrownBy(() -> session.execute(statement))
        .isInstanceOf(InvalidQueryException.class)
        .hasMessageContaining(phrase);
  }

  private static long postings(String index) {
    return session
        .execute(
            "SELECT postings FROM system_views.indexes WHERE keyspace_name = 'ks' AND index_name ="
                + " ?",
            index)
        .one()
        .getLong(0);
  }

  @Test
  void definitionsFollowCassandrasRules() {
    run(
        "CREATE TABLE rules (k int, c int, v int, w int, x int, l frozen<list<int>>, s set<int>, d"
            + " duration, b blob, PRIMARY KEY (k, c))",
        "CREATE INDEX ON rules (v)",
        "CREATE INDEX ON rules (b)",
        "CREATE INDEX ON rules (c) USING 'sai'",
        "CREATE CUSTOM INDEX by_w ON rules (w) USING 'StorageAttachedIndex'",
        "CREATE CUSTOM INDEX IF NOT EXISTS ON rules (w) USING"
            + " 'org.apache.cassandra.index.sai.StorageAttachedIndex'",
        "SELECT * FROM rules WHERE w > 1 AND c = 2");
    assertThat(session.execute("DESCRIBE INDEX by_w").one().getString("create_statement"))
        .isEqualTo("CREATE CUSTOM INDEX by_w ON ks.rules (w) USING 'StorageAttachedIndex';");
    assertThat(
            session
                .execute("SELECT index_name FROM system.\"IndexInfo\" WHERE table_name = 'ks'")
                .map(row -> row.getString(0))
                .all())
        .contains("by_w", "rules_v_idx");
    run("SELECT * FROM rules WHERE token(k) > 0 AND w > 1 AND c > 2");
    run(
        "CREATE TABLE keyed (k int, a int, b int, v int, PRIMARY KEY (k, a, b))",
        "CREATE INDEX ON keyed (v)",
        "SELECT * FROM keyed WHERE token(k) > 0 AND a = 1 AND b > 1 AND v = 1");
    refused("SELECT * FROM keyed WHERE a = 1 AND v = 1", "ALLOW FILTERING");
    run(
        "CREATE INDEX ON keyed (a) USING 'sai'",
        "CREATE INDEX ON keyed (b) USING 'sai'",
        "INSERT INTO keyed (k, a, b) VALUES (7, 1, 2)");
    assertThat(keys("SELECT k FROM keyed WHERE (a, b) = (1, 2)")).containsExactly(7);
    refused("SELECT * FROM rules WHERE v > 1", "ALLOW FILTERING");
    refused("SELECT * FROM rules WHERE v = 1 AND w = 1", "ALLOW FILTERING");
    refused("SELECT * FROM rules WHERE w = 1 AND x = 1", "ALLOW FILTERING");
    refused("SELECT DISTINCT k FROM rules WHERE v = 1", "DISTINCT");
    refused("SELECT * FROM rules WHERE b = 0x" + "00".repeat(70_000), "64K");
    refused("UPDATE rules SET b = 0x" + "00".repeat(70_000) + " WHERE k = 1 AND c = 1", "64K");
    refused("CREATE INDEX ON rules (k)", "only partition key column");
    refused("CREATE INDEX ON rules (d)", "duration");
    refused("CREATE INDEX ON rules (l)", "full(l)");
    refused("CREATE INDEX ON rules (keys(s))", "values(s)");
    refused("CREATE INDEX ON rules (full(s))", "values(s)");
    refused("CREATE INDEX by_w ON rules (x)", "already exists");
    refused("CREATE INDEX ON rules (x) USING 'sai' WITH OPTIONS = {'ascii': 'true'}", "no option");
    refused("CREATE CUSTOM INDEX ON rules (x) USING 'SASIIndex'", "use 'sai'");
    refused("ALTER TABLE rules DROP w", "by_w");
    refused("ALTER TABLE rules RENAME c TO e", "rules_c_idx");
    run("DROP INDEX by_w", "ALTER TABLE rules DROP w");
  }

  @Test
  void textIsFoldedOrSplitAsTheOptionsSay() {
    run(
        "CREATE TABLE posts (k int PRIMARY KEY, author text, tags set<text>, body text)",
        "INSERT INTO posts (k, author, tags, body) VALUES (1, 'Renée', {'Java'}, 'The foxes were"
            + " running home')",
        "CREATE INDEX ON posts (author) USING 'sai' WITH OPTIONS = {'case_sensitive': false,"
            + " 'ascii': true, 'normalize': true}",
        "CREATE INDEX ON posts (tags) USING 'sai' WITH OPTIONS = {'case_sensitive': false}",
        "CREATE INDEX ON posts (body) USING 'sai' WITH OPTIONS = {'index_analyzer': 'english'}",
        "INSERT INTO posts (k, author, tags, body) VALUES (2, 'RENEE', {'C'}, 'A fox sleeps')");
    assertThat(keys("SELECT k FROM posts WHERE author = ?", "rene\u0301e"))
        .containsExactlyInAnyOrder(1, 2);
    assertThat(keys("SELECT k FROM posts WHERE k = 1 AND tags CONTAINS 'JAVA'")).containsExactly(1);
    assertThat(keys("SELECT k FROM posts WHERE body : 'Fox'")).containsExactlyInAnyOrder(1, 2);
    assertThat(keys("SELECT k FROM posts WHERE body : ? AND author = 'renee'", "runs fox"))
        .containsExactly(1);
    assertThat(keys("SELECT k FROM posts WHERE body : 'fox' AND body : 'sleep'"))
        .containsExactly(2);
    assertThat(keys("SELECT k FROM posts WHERE body : 'the'")).isEmpty();
    run("UPDATE posts SET body = 'Nothing' WHERE k = 1");
    assertThat(keys("SELECT k FROM posts WHERE body : 'fox'")).containsExactly(2);
    refused("SELECT k FROM posts WHERE author : 'x' ALLOW FILTERING", "index_analyzer");
  }

  @ParameterizedTest
  @ValueSource(strings = {"cosine", "dot_product", "euclidean"})
  void theNearestVectorsAreThoseThatRowsHoldNow(String similarity) {
    String table = "near_" + similarity;
    run(
        "CREATE TABLE "
            + table
            + " (p int, k int, v vector<float, 4>, tag int, PRIMARY KEY (p, k))",
        "CREATE INDEX ON "
            + table
            + " (v) USING 'sai' WITH OPTIONS = {'similarity_function': '"
            + similarity
            + "'}",
        "CREATE INDEX ON " + table + " (tag) USING 'sai'");
    Random random = new Random(1);
    PreparedStatement insert =
        session.prepare("INSERT INTO " + table + " (p, k, v, tag) VALUES (?, ?, ?, ?)");
    for (int round = 0; round < 3; round++) {
      BatchStatement batch = BatchStatement.newInstance(BatchType.UNLOGGED);
      for (int k = 0; k < 200; k++) {
        batch = batch.add(insert.bind(k % 3, k, vector(random), k % 10));
      }
      session.execute(batch);
      run("DELETE FROM " + table + " WHERE p = 1 AND k < 100");
      for (String where : List.of("", " WHERE p = 2", " WHERE p IN (0, 1)", " WHERE tag = 3")) {
        CqlVector<Float> target = vector(random);
        List<Row> all =
            session
                .execute(
                    "SELECT k, similarity_%s(v, ?) FROM %s%s".formatted(similarity, table, where),
                    target)
                .all();
        assertThat(keys("SELECT k FROM " + table + where + " ORDER BY v ANN OF ? LIMIT 5", target))
            .isEqualTo(
                all.stream()
                    .sorted(Comparator.comparingDouble(row -> -row.getFloat(1)))
                    .limit(5)
                    .map(row -> row.getInt(0))
                    .toList());
      }
      if (round == 0) {
        node.node().maintenance().compact(node.tablesOf("ks"));
      }
    }
    refused("SELECT k FROM " + table + " ORDER BY v ANN OF [1, 1, 1, 1]", "LIMIT");
    refused("SELECT k FROM " + table + " ORDER BY v ANN OF [1, 1, 1, NaN] LIMIT 1", "finite");
    refused("SELECT k FROM " + table + " ORDER BY tag ANN OF 1 LIMIT 1", "vectors");
  }

  @Test
  void vectorsThatAnIndexCannotTellApartAreRankedByTheirRows() {
    run(
        "CREATE TABLE alike (k int PRIMARY KEY, v vector<float, 64>)",
        "CREATE INDEX ON alike (v) USING 'sai' WITH OPTIONS = {'similarity_function':"
            + " 'euclidean'}");
    IntFunction<String> point = k -> "[1000000, " + k + ", 0".repeat(62) + "]";
    // Enough for a graph.
    for (int first = 0; first < 1000; first += 250) {
      run(
          IntStream.range(first, first + 250)
              .mapToObj(k -> "INSERT INTO alike (k, v) VALUES (" + k + ", " + point.apply(k) + ");")
              .collect(Collectors.joining("", "BEGIN UNLOGGED BATCH ", " APPLY BATCH")));
    }
    String query = "SELECT k FROM alike ORDER BY v ANN OF " + point.apply(1000) + " LIMIT 3";
    assertThat(keys(query)).containsExactly(999, 998, 997);
    node.node().maintenance().flush(node.tablesOf("ks"));
    assertThat(keys(query)).containsExactly(999, 998, 997);
  }

  private static CqlVector<Float> vector(Random random) {
    return CqlVector.newInstance(
        Stream.generate(() -> (float) random.nextGaussian()).limit(4).toList());
  }

  @Test
  void whatIsOverwrittenOrTruncatedLeavesTheFiles() {
    run(
        "CREATE TABLE churn (p int, k int, v int, PRIMARY KEY (p, k))",
        "CREATE INDEX churned ON churn (v)");
    String all =
        IntStream.range(0, 3000).mapToObj(String::valueOf).collect(Collectors.joining(","));
    for (int v : List.of(1, 2, 3, 4, 5, 5)) {
      run("UPDATE churn SET v = " + v + " WHERE p = 0 AND k IN (" + all + ")");
    }
    eventually(
        () -> {
          compact("churn");
          assertThat(postings("churned")).isEqualTo(3000);
        });
    assertThat(keys("SELECT k FROM churn WHERE v = 5")).hasSize(3000).isSorted();
    assertThat(keys("SELECT k FROM churn WHERE v = 5 PER PARTITION LIMIT 1500")).hasSize(1500);
    // A full page of groups has a paging state, as a full page of rows has.
    SimpleStatement groups =
        SimpleStatement.newInstance(
            "SELECT k FROM churn WHERE p = 0 AND k < 2 AND v = 5 GROUP BY p, k");
    ResultSet full = session.execute(groups.setPageSize(2));
    assertThat(full.getExecutionInfo().getPagingState()).isNotNull();
    assertThat(full.all()).hasSize(2);
    run("TRUNCATE churn");
    assertThat(keys("SELECT k FROM churn WHERE v = 5")).isEmpty();
    eventually(() -> assertThat(postings("churned")).isZero());
  }

  @Test
  void aSweepKeepsARowWhoseKeyWasRespelled() {
    run(
        "CREATE TYPE pair (a int)",
        "CREATE TABLE spelled (k int, c decimal, u frozen<pair>, v int, PRIMARY KEY (k, c, u))",
        "CREATE INDEX by_decimal ON spelled (c)",
        "CREATE INDEX by_pair ON spelled (u) USING 'sai'",
        "INSERT INTO spelled (k, c, u) VALUES (1, 1.0, {a: 1})",
        "INSERT INTO spelled (k, c, u) VALUES (2, 1.0, {a: 1})",
        "ALTER TYPE pair ADD b int",
        // It sets nothing, so it gives no posting; yet the row takes its spelling of the key.
        "DELETE v FROM spelled WHERE k = 1 AND c = 1.00 AND u = {a: 1, b: null}",
        "DELETE FROM spelled WHERE k = 2");
    compact("spelled");
    eventually(() -> assertThat(postings("by_decimal")).isLessThan(2));
    eventually(() -> assertThat(postings("by_pair")).isLessThan(2));
    assertThat(
            List.of(
                keys("SELECT k FROM spelled WHERE c = 1"),
                keys("SELECT k FROM spelled WHERE u = {a: 1}")))
        .containsExactly(List.of(1), List.of(1));
  }

  private static void compact(String name) {
    node.node()
        .maintenance()
        .compact(node.tablesOf("ks").stream().filter(table -> table.name().equals(name)).toList());
  }

  @Test
  void aRestoredTableHasItsIndex() throws IOException {
    run(
        "CREATE TABLE saved (k int PRIMARY KEY, v int)",
        "CREATE INDEX ON saved (v)",
        "INSERT INTO saved (k, v) VALUES (1, 7)");
    Scope scope = new Scope(Set.of(), Set.of(new Scope.Name("ks", "saved")));
    Snapshots snapshots = node.node().snapshots();
    snapshots.take(new Tag("then"), scope, true, null, _ -> {});
    run("DELETE FROM saved WHERE k = 1", "INSERT INTO saved (k, v) VALUES (2, 7)");
    snapshots.restore(
        new Restore.Request(snapshots.directory(new Tag("then")), scope, true, null, false),
        _ -> {});
    eventually(() -> assertThat(keys("SELECT k FROM saved WHERE v = 7")).containsExactly(1));
  }

  @Test
  void damagedFilesAreBuiltAnewAndNeverGiveAPart(@TempDir Path directory) throws IOException {
    String all =
        IntStream.range(0, 20_000).mapToObj(String::valueOf).collect(Collectors.joining(","));
    try (TestNode first = new TestNode(directory)) {
      TestNode.useNewKeyspace(first.session(), "ks");
      first.session().execute("CREATE TABLE t (p int, k int, v int, PRIMARY KEY (p, k))");
      first.session().execute("CREATE INDEX ON t (v)");
      for (int p = 0; p < 4; p++) {
        first.session().execute("UPDATE t SET v = 1 WHERE p = " + p + " AND k IN (" + all + ")");
      }
    }
    try (Stream<Path> files = Files.walk(directory.resolve("indexes"))) {
      for (Path file : files.filter(each -> each.toString().endsWith(".si")).toList()) {
        Files.writeString(file, "damage".repeat(20));
      }
    }
    try (TestNode again = new TestNode(directory)) {
      String count = "SELECT count(*) FROM ks.t WHERE v = 1";
      assertThat(again.session().execute(count + " ALLOW FILTERING").one().getLong(0))
          .isEqualTo(80_000);
      List<Long> answers = new ArrayList<>();
      eventually(() -> answers.add(again.session().execute(count).one().getLong(0)));
      assertThat(answers).containsExactly(80_000L);
    }
  }
}
