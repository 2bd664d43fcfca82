package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import io.millrace.node.Node;
import io.millrace.node.config.Settings;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Migrates between two nodes. {@code -Dmigrate.source} or {@code .target} names another, empty. */
class MigrateTest {
  @TempDir static Path directory;
  private static Node sourceNode;
  private static Node targetNode;
  private static String from;
  private static String to;
  private static CqlSession source;
  private static CqlSession target;

  @BeforeAll
  static void start() {
    sourceNode = start("source");
    targetNode = start("target");
    from = System.getProperty("migrate.source", "127.0.0.1:" + sourceNode.cqlPort());
    source = CommandsTest.driver(from).build();
    to = System.getProperty("migrate.target", "127.0.0.1:" + targetNode.cqlPort());
    target = CommandsTest.driver(to).build();
  }

  @AfterAll
  static void stop() {
    source.close();
    target.close();
    sourceNode.close();
    targetNode.close();
  }

  @Test
  void eachRunMakesValuesWriteTimesAndExpiryEqual() {
    keyspace("k");
    source.execute("CREATE TYPE k.z (x int)");
    source.execute("CREATE TYPE k.a (n int, \"Z\" frozen<z>)");
    source.execute(
        "CREATE TABLE k.t (p int, q text, c int, d frozen<list<int>>, s int STATIC, sl list<int>"
            + " STATIC, \"V\" text, m map<text, int>, e set<int>, l list<int>, u a, f frozen<a>,"
            + " PRIMARY KEY ((p, q), c, d)) WITH CLUSTERING ORDER BY (c DESC, d ASC) AND comment ="
            + " 'it''s' AND gc_grace_seconds = 77");
    source.execute("CREATE TABLE k.n (p int, c int, a counter, b counter, PRIMARY KEY (p, c))");
    source.execute("CREATE TABLE k.keys (p int PRIMARY KEY)");
    Random random = new Random(Long.getLong("migrate.seed", 1));
    for (int round = 0; round < 4; round++) {
      for (int i = 0; i < 250; i++) {
        source.execute(randomWrite(random, round * 1000 + i));
      }
      Result result = migrate("k");
      assertThat(result.status()).as("%s", result).isZero();
      String times =
          Stream.of("s", "sl", "\"V\"", "m", "e", "l", "u", "f")
              .map(column -> "%1$s, writetime(%1$s), ttl(%1$s)".formatted(column))
              .collect(Collectors.joining(", "));
      for (String query :
          List.of("p, q, c, d, " + times + " FROM k.t", "* FROM k.n", "* FROM k.keys")) {
        int now = (int) Instant.now().getEpochSecond();
        assertThat(rows(target, query, now)).isNotEmpty().isEqualTo(rows(source, query, now));
      }
    }
    assertThat(migrate("k").out()).doesNotContainPattern("Changes written: [1-9]");
    String options =
        "comment, gc_grace_seconds FROM system_schema.tables WHERE keyspace_name = 'k' AND"
            + " table_name = 't'";
    assertThat(rows(target, options, 1)).isEqualTo(rows(source, options, 1));
  }

  @Test
  void keepsWhatOthersWroteToTheTarget() {
    keyspace("g");
    source.execute("CREATE TABLE g.t (p text PRIMARY KEY, v int)");
    source.execute("INSERT INTO g.t (p, v) VALUES ('old', 1)");
    assertThat(migrate("g").status()).isZero();
    target.execute("INSERT INTO g.t (p, v) VALUES ('new\n', 2)");

    for (int i = 0; i < 2; i++) {
      assertThat(migrate("g").err()).contains("g.t (\"new\\n\") was written in the target");
    }
    Result compared = migrate("g", "--compare-only");
    assertThat(compared.status()).isOne();
    assertThat(compared.out()).contains("Differences: 1.", "(\"new\\n\") is extra");
    target.execute("DELETE FROM millrace_migration.progress WHERE name = 'g.t'");
    assertThat(migrate("g").err()).contains("g.t already has rows");
    assertThat(rows(target, "* FROM g.t", 1)).hasSize(2);

    assertThat(migrate("g", "--overwrite").status()).isZero();
    assertThat(rows(target, "* FROM g.t", 1)).hasSize(1);
  }

  @Test
  void aResumedRunAlsoCatchesUpWithWhatWasCopiedBefore() {
    keyspace("r");
    source.execute("CREATE TABLE r.t (p int, c int, v int, PRIMARY KEY (p, c))");
    source.execute(
        "CREATE TABLE r.n (p int, c int, s counter STATIC, n counter, PRIMARY KEY (p, c))");
    for (int i = 0; i < 300; i++) {
      String row = " WHERE p = " + i % 30 + " AND c = " + i;
      source.execute("UPDATE r.t USING TIMESTAMP " + (100 + i) + " SET v = 1" + row);
      source.execute("UPDATE r.n SET s = s + 1, n = n + 2" + row);
    }
    assertThat(migrate("r").status()).isZero();
    // As a run leaves it that is killed with most ranges done, and one begun.
    target.execute(
        "UPDATE millrace_migration.progress SET finished = ?, next_tokens = ?"
            + " WHERE name IN ('r.t', 'r.n')",
        IntStream.range(10, 63).boxed().collect(Collectors.toSet()),
        Map.of(63, Long.MAX_VALUE));
    for (int p = 0; p < 30; p++) {
      source.execute("DELETE FROM r.t WHERE p = " + p + " AND c < 100");
      source.execute("UPDATE r.n SET s = s + 5 WHERE p = " + p);
    }

    Result result = migrate("r");
    assertThat(result.status()).as("%s", result).isZero();
    assertThat(result.out()).contains("Compared r.t. Rows: 200.", "Compared r.n. Rows: 300.");
    for (String query : List.of("p, c, v, writetime(v) FROM r.t", "* FROM r.n")) {
      assertThat(rows(target, query, 1)).isEqualTo(rows(source, query, 1));
    }
    target.execute("UPDATE r.t USING TIMESTAMP 400 SET v = 2 WHERE p = 0 AND c = 0");
    assertThat(migrate("r").err()).contains("r.t (0, 0) was written in the target");
  }

  @Test
  void aRefusedRunChangesNothing() {
    keyspace("system_of_ours");
    String create = "CREATE TABLE system_of_ours.t (p int PRIMARY KEY, v int)";
    source.execute(create);
    source.execute("INSERT INTO system_of_ours.t (p, v) VALUES (1, 1)");
    Result compared = migrate("system_of_ours", "--compare-only");
    assertThat(compared.status()).isOne();
    assertThat(compared.out()).contains("the target does not have it");
    assertThat(migrate("system_of_ours").status()).isZero();

    // A namesake is not the table that the target's rows came from.
    source.execute("DROP TABLE system_of_ours.t");
    source.execute(create + " WITH default_time_to_live = 5");
    assertThat(migrate("system_of_ours").err()).contains("already has rows");
    target.execute("INSERT INTO system_of_ours.t (p, v) VALUES (2, 2)");
    assertThat(rows(target, "ttl(v) FROM system_of_ours.t", 1))
        .containsExactly("[\"ttl(v)\":NULL]", "[\"ttl(v)\":NULL]");
  }

  @Test
  void equalBytesDoNotPassForEqualValues() {
    keyspace("f");
    keyspace(target, "f");
    source.execute("CREATE TYPE f.point (x int, y int)");
    target.execute("CREATE TYPE f.point (y int, x int)");
    for (boolean from : List.of(true, false)) {
      CqlSession side = from ? source : target;
      side.execute("CREATE TABLE f.a (p int PRIMARY KEY, v " + (from ? "int)" : "float)"));
      side.execute("CREATE TABLE f.b (p int PRIMARY KEY, v list<frozen<point>>)");
      side.execute("CREATE TABLE f.c (p int, q int, PRIMARY KEY " + (from ? "(p, q))" : "(q, p))"));
      side.execute("CREATE TABLE f.d (p int PRIMARY KEY, " + (from ? "v int)" : "old int)"));
    }
    source.execute("INSERT INTO f.a (p, v) VALUES (1, 1)");
    source.execute("INSERT INTO f.d (p, v) VALUES (1, 1)");

    Result result = migrate("f");
    assertThat(result.status()).isOne();
    assertThat(result.out())
        .contains("\"v\" float, not", "other fields", "its key is ((q), p ASC)", "no column old")
        .contains("lacks the data of f.a, f.b, f.c,");
    assertThat(rows(target, "* FROM f.a", 1)).isEmpty();
    assertThat(rows(target, "p, v FROM f.d", 1)).isEqualTo(rows(source, "p, v FROM f.d", 1));
    assertThat(migrate("f", "--skip-table", "f.a,f.b,f.c").status()).isZero();
    assertThat(migrate("f", "--skip-table", "f.e").err()).contains("none of the source's tables");
  }

  @Test
  void copiesOddKeysAndValues() {
    keyspace("o");
    source.execute("CREATE TYPE o.u (a int)");
    source.execute(
        "CREATE TABLE o.t (p int, c text, d timeuuid, f frozen<u>, n int, span duration, pair"
            + " tuple<int, text>, v vector<float, 2>, big blob, l list<int>, PRIMARY KEY (p, c, d))"
            + " WITH CLUSTERING ORDER BY (c DESC, d ASC) AND default_time_to_live = 9000");
    source.execute("CREATE INDEX ON o.t (n) USING 'sai'");
    for (String c : List.of("", "a", "\u00e9")) {
      source.execute(
          "INSERT INTO o.t (p, c, d, f, n, span, pair, v, big) VALUES (1, ?, now(), {a: 1},"
              + " blobAsInt(0x), 1mo2d3s, (1, null), [1, 2], ?) USING TIMESTAMP -5 AND TTL 0",
          c,
          ByteBuffer.allocate(400_000));
    }
    source.execute("ALTER TYPE o.u ADD b text");
    // More write times in one list than one batch takes.
    String row = " WHERE p = 2 AND c = '' AND d = minTimeuuid(0)";
    for (int i = 0; i < 250; i++) {
      source.execute(
          "UPDATE o.t USING TIMESTAMP " + (999 - i) + " SET l = l + [" + i % 7 + "]" + row);
    }
    for (int run = 0; run < 2; run++) {
      Result result = migrate("o");
      assertThat(result.status()).as("%s", result).isZero();
      assertThat(result.out()).doesNotContain("Index");
      String query =
          "JSON c, d, f, span, pair, v, big, writetime(n), ttl(n), l, writetime(l), ttl(l) FROM"
              + " o.t";
      int now = (int) Instant.now().getEpochSecond();
      assertThat(rows(target, query, now)).hasSize(4).isEqualTo(rows(source, query, now));
      source.execute("UPDATE o.t SET l = [8] + l" + row);
    }
  }

  @Test
  void refusesWhatCannotBeMeant() {
    assertThat(migrate("absent").err()).contains("no keyspace 'absent'");
    assertThat(Result.run("migrate", "--from", from, "--to", from).err()).contains("same cluster");
    assertThat(Result.run("migrate", "--from", "a b").err()).contains("not a known HOST");
  }

  private static String randomWrite(Random random, int step) {
    int x = random.nextInt(4);
    int p = random.nextInt(4);
    int c = random.nextInt(3);
    String stamp = " USING TIMESTAMP " + (10 + 2 * step);
    String using = stamp + " AND TTL " + (random.nextBoolean() ? 0 : 100_000 + step);
    String partition = " WHERE p = " + p + " AND q = 'q'";
    String row = partition + " AND c = " + c + " AND d = [" + random.nextInt(2) + "]";
    String counter = " WHERE p = " + (p + step / 1000) + " AND c = " + c;
    List<String> assignments =
        List.of(
            "\"V\" = '#'",
            "\"V\" = ''",
            "\"V\" = null",
            "m['k#'] = " + step,
            "m = m - {'k#'}",
            "m = {'a': #, 'b': 1}",
            "e = e + {#}",
            "e = e - {#}",
            "l = l + [#, #]",
            "l = [#] + l",
            "l = l - [#]",
            "l = [#, 7]",
            "u.n = #",
            "u.n = null",
            "u.\"Z\" = {x: #}",
            "u = {n: #}",
            "f = {n: #}");
    String statement =
        switch (random.nextInt(20)) {
          case 0 -> "DELETE FROM k.t" + stamp + (x == 0 ? partition : row);
          case 1 ->
              "INSERT INTO k.t (p, q, c, d) VALUES (%d, 'q', %d, [0])%s".formatted(p, c, stamp);
          case 2 -> "UPDATE k.t" + using + " SET s = " + (x == 0 ? "null" : x) + partition;
          case 3 ->
              "UPDATE k.t" + using + " SET sl = sl " + (c == 0 ? "-" : "+") + " [#]" + partition;
          case 4, 5 ->
              "UPDATE k.n SET " + (c == 0 ? "a = a" : "a = a - 1, b = b") + " + #" + counter;
          // A deleted counter stays deleted, so only those of earlier rounds are.
          case 6 ->
              "DELETE "
                  + (x < 2 ? "b" : "")
                  + " FROM k.n WHERE p = "
                  + (step / 1000 - 1)
                  + " AND c = "
                  + c;
          case 7 -> "INSERT INTO k.keys (p) VALUES (" + step % 9 + ")";
          case 8 -> "DELETE FROM k.keys WHERE p = #";
          default ->
              "UPDATE k.t"
                  + using
                  + " SET "
                  + assignments.get(random.nextInt(assignments.size()))
                  + row;
        };
    return statement.replace("#", "" + x);
  }

  private static List<String> rows(CqlSession session, String query, int nowSeconds) {
    return session
        .execute(SimpleStatement.newInstance("SELECT " + query).setNowInSeconds(nowSeconds))
        .map(Row::getFormattedContents)
        .all();
  }

  private static Result migrate(String keyspace, String... more) {
    Stream<String> fixed = Stream.of("migrate", "--from", from, "--to", to, "--keyspace", keyspace);
    return Result.run(Stream.concat(fixed, Stream.of(more)).toArray(String[]::new));
  }

  private static void keyspace(String name) {
    keyspace(source, name);
  }

  private static void keyspace(CqlSession side, String name) {
    side.execute(
        "CREATE KEYSPACE "
            + name
            + " WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
  }

  private static Node start(String name) {
    return Node.start(
        Settings.of("data_dir=" + directory.resolve(name), "port=0", "admin.port=0", "shards=1"));
  }
}
