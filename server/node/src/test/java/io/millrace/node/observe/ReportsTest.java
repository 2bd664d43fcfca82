package io.millrace.node.observe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.servererrors.SyntaxError;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.catalog.Table;
import io.millrace.node.Shard;
import io.millrace.storage.TableSummary;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ReportsTest {
  private static final Path DASHBOARD = Path.of("../../dist/src/main/dashboards/millrace.json");

  private WatchedNode node;
  private CqlSession session;

  @BeforeAll
  void start(@TempDir Path directory) throws IOException {
    node = new WatchedNode(directory, "request_timeout=11s");
    session = node.session();
    session.execute("CREATE TABLE t (k int PRIMARY KEY, v int)");
  }

  @AfterAll
  void stop() {
    node.close();
  }

  @Test
  void requestsAreCountedByKindAndByError() {
    String before = scrape();
    session.execute("INSERT INTO t (k) VALUES (1)");
    session.execute("INSERT INTO t (k) VALUES (2)");
    session.execute("INSERT INTO t (k) VALUES (3) IF NOT EXISTS");
    session.execute("SELECT * FROM t WHERE k = 1");
    session.execute("SELECT * FROM t");
    assertThatThrownBy(() -> session.execute("SELEC")).isInstanceOf(SyntaxError.class);
    String after = scrape();

    String count = "millrace_request_duration_seconds_count{kind=\"%s\"}";
    assertThat(
            Stream.of("write", "read_write", "read", "scan")
                .map(
                    kind ->
                        value(after, count.formatted(kind)) - value(before, count.formatted(kind))))
        .containsExactly(2.0, 1.0, 1.0, 1.0);
    assertThat(value(after, "millrace_request_duration_seconds_sum{kind=\"read\"}")).isPositive();
    assertThat(value(after, "millrace_statement_errors_total{code=\"syntax_error\"}")).isOne();
    assertThat(value(after, "millrace_context_switches_total{kind=\"voluntary\"}")).isPositive();
    assertThat(value(after, "millrace_busy_seconds_total{shard=\"0\"}")).isPositive();
  }

  @Test
  void everyMetricAndLabelOfTheDashboardExists() throws IOException {
    String metrics = scrape();
    List<String> queries = new ObjectMapper().readTree(DASHBOARD.toFile()).findValuesAsText("expr");
    assertThat(queries).isNotEmpty();
    for (String query : queries) {
      List<String> names = all("\\w+(?=\\{)", query);
      assertThat(names).as(query).isNotEmpty();
      for (String name : names) {
        String series =
            metrics.lines().filter(line -> line.matches(name + "[{ ].*")).findFirst().orElse("");
        assertThat(series).as(name).isNotEmpty();
        all("(?<=by \\()[^)]+", query).stream()
            .flatMap(labels -> Stream.of(labels.split(", ")))
            .filter(label -> !label.equals("instance"))
            .forEach(label -> assertThat(series).contains(label + "=\""));
      }
    }
  }

  @Test
  void aTableIsReportedForAsLongAsItExists() throws IOException {
    session.execute("CREATE TABLE brief (k int PRIMARY KEY)");
    for (int k = 0; k < 10; k++) {
      session.execute("INSERT INTO brief (k) VALUES (?)", k);
    }
    session.execute("SELECT * FROM brief WHERE k IN (1, 2, 3)");
    JsonNode unflushed = node.json("GET", "/tablestats?keyspace=k&table=brief").get(0);
    assertThat(unflushed.get("reads").asLong()).isEqualTo(3);
    assertThat(unflushed.get("writes").asLong()).isEqualTo(10);
    assertThat(unflushed.get("memtablePartitions").asLong()).isEqualTo(10);

    List<Table> table = List.of(node.node().catalog().table("k", "brief"));
    node.node().maintenance().flush(table);
    node.node().maintenance().compact(table);
    Row flushed =
        session.execute("SELECT * FROM system_views.table_stats WHERE table_name = 'brief'").one();
    assertThat(flushed.getLong("memtable_bytes")).isZero();
    assertThat(flushed.getLong("partitions")).isEqualTo(10);
    assertThat(flushed.getLong("disk_bytes")).isPositive();
    assertThat(node.json("GET", "/compactionstats").get("completed").asLong()).isPositive();
    assertThat(value(scrape(), "millrace_table_writes_total{keyspace=\"k\",table=\"brief\"}"))
        .isEqualTo(10);

    session.execute("DROP TABLE brief");
    assertThat(scrape()).doesNotContain("brief");
    assertThat(node.send("GET", "/toppartitions").body()).doesNotContain("brief");
  }

  @Test
  void aCompactionShowsItsProgress() {
    session.execute("CREATE TABLE merged (k int PRIMARY KEY)");
    for (int k = 0; k < 10; k++) {
      session.execute("INSERT INTO merged (k) VALUES (?)", k);
    }
    Table table = node.node().catalog().table("k", "merged");
    node.node().maintenance().flush(List.of(table));
    Shard shard = node.node().shards().getFirst();
    CompletableFuture<TableSummary.Merging> seen = new CompletableFuture<>();
    // Looked at in every turn, since so small a merge is soon over.
    shard
        .scheduler()
        .execute(
            () ->
                shard
                    .scheduler()
                    .addFlusher(
                        () -> {
                          if (!seen.isDone()) {
                            shard.store().summary(table.id()).compactions().stream()
                                .filter(merging -> merging.doneBytes() > 0)
                                .forEach(seen::complete);
                          }
                          return 0;
                        }));
    node.node().maintenance().compact(List.of(table));
    assertThat(seen.join().files()).isOne();
    assertThat(seen.join().doneBytes()).isLessThanOrEqualTo(seen.join().totalBytes());
  }

  @Test
  void theHotPartitionComesFirstWithItsKeyAsCql() throws IOException {
    session.execute(
        "CREATE TABLE hot (a text, b int, c frozen<list<int>>, PRIMARY KEY ((a, b, c)))");
    String insert = "INSERT INTO hot (a, b, c) VALUES (?, 7, [1, 2])";
    for (int i = 0; i < 12; i++) {
      session.execute(insert, i < 9 ? "it's" : "x".repeat(1000));
    }
    JsonNode writes = node.json("GET", "/toppartitions?keyspace=k&table=hot").get("writes");
    assertThat(writes.get(0).get("key").asText()).isEqualTo("('it''s', 7, [1, 2])");
    assertThat(writes.findValuesAsText("count")).containsExactly("9", "3");
    assertThat(writes.get(1).get("key").asText()).startsWith("0x03e878").contains("1033 bytes");

    String watched;
    do {
      CompletableFuture<String> watching =
          CompletableFuture.supplyAsync(
              () -> node.send("POST", "/toppartitions?millis=100").body());
      while (!watching.isDone()) {
        session.execute(insert, "later");
      }
      watched = watching.join();
    } while (!watched.contains("later"));
    assertThat(watched).doesNotContain("it''s");

    session.execute("ALTER TABLE hot ALTER a MASKED WITH DEFAULT");
    assertThat(node.send("GET", "/toppartitions?keyspace=k&table=hot").body())
        .contains("(<masked>, 7, [1, 2])")
        .doesNotContain("later", "7878");
  }

  @Test
  void systemViewsDescribeTheNode() {
    assertThat(session.execute("SELECT * FROM system_views.clients").all())
        .anySatisfy(
            client -> {
              assertThat(client.getString("driver_name")).contains("Java");
              assertThat(client.getString("connection_stage")).isEqualTo("ready");
              assertThat(client.getString("keyspace_name")).isEqualTo("k");
              assertThat(client.getLong("request_count")).isPositive();
            });
    assertThat(
            session
                .execute("SELECT value FROM system_views.settings WHERE name = 'request_timeout'")
                .one()
                .getString(0))
        .isEqualTo("11s");
    assertThat(
            session
                .execute("SELECT completed_tasks FROM system_views.thread_pools WHERE name = 'cql'")
                .one()
                .getLong(0))
        .isPositive();
    List<String> listed =
        session
            .execute(
                "SELECT table_name FROM system_virtual_schema.tables WHERE keyspace_name ="
                    + " 'system_views'")
            .map(row -> row.getString(0))
            .all();
    assertThat(listed).contains("clients", "sstable_tasks");
    listed.forEach(table -> session.execute("SELECT * FROM system_views." + table).all());
  }

  @Test
  void aNodeThatTakesNoClientsIsHealthyAndNotReady(@TempDir Path directory) throws IOException {
    try (WatchedNode other = new WatchedNode(directory, "shards=1")) {
      assertThat(other.send("GET", "/ready").statusCode()).isEqualTo(200);
      other.node().stopServingClients();
      assertThat(other.send("GET", "/ready").statusCode()).isEqualTo(503);
      assertThat(other.send("GET", "/health").statusCode()).isEqualTo(200);
      assertThat(other.json("GET", "/info").get("servesClients").asBoolean()).isFalse();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "POST, /toppartitions, 400",
    "POST, /toppartitions?millis=-1, 400",
    "GET, /toppartitions?limit=99999999999, 400",
    "GET, /toppartitions?limt=3, 400",
    "GET, /tablestats?keyspace=none, 404",
    "GET, /console/../ConsoleRoutes.class, 404",
    "GET, /console/main.js, 200",
    "GET, /console/live, 200",
    "GET, /, 200"
  })
  void badRequestsAreRefused(String method, String path, int status) {
    assertThat(node.send(method, path).statusCode()).isEqualTo(status);
  }

  private String scrape() {
    return node.send("GET", "/metrics").body();
  }

  private static double value(String metrics, String series) {
    String line =
        metrics.lines().filter(each -> each.startsWith(series + " ")).findFirst().orElseThrow();
    return Double.parseDouble(line.substring(series.length()));
  }

  private static List<String> all(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(MatchResult::group).toList();
  }
}
