package io.millrace.node;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Many clients read, change and write one partition at once, and no update is lost. */
class HotPartitionTest {
  private static final int CLIENTS = 24;
  private static final int ROUNDS = 25;

  private static TestNode node;
  private static CqlSession session;

  /** Has a connection to each shard, so that updates come from all of them. */
  @BeforeAll
  static void start(@TempDir Path directory) {
    node = new TestNode(directory, "shards=3");
    session =
        TestNode.connect(
            node.node().cqlPort(),
            config -> config.withInt(DefaultDriverOption.CONNECTION_POOL_LOCAL_SIZE, 3));
    TestNode.useNewKeyspace(session, "hot");
  }

  @AfterAll
  static void stop() {
    session.close();
    node.close();
  }

  @Test
  void countersKeepEveryIncrement() throws Exception {
    session.execute(
        "CREATE TABLE counts (k int, c int, s counter STATIC, n counter, PRIMARY KEY (k, c))");
    onEveryClient(
        client -> {
          for (int round = 0; round < ROUNDS; round++) {
            session.execute(
                "UPDATE counts SET n = n + 3, s = s + 1 WHERE k = 0 AND c = ?", client % 2);
            session.execute(
                """
                BEGIN COUNTER BATCH
                  UPDATE counts SET n = n - 1 WHERE k IN (0, 1) AND c IN (0, 1);
                  UPDATE counts SET n = n + 2 WHERE k = 1 AND c = 0;
                APPLY BATCH\
                """);
          }
        });
    int all = CLIENTS * ROUNDS;
    assertThat(CqlFile.run(session, "SELECT n, s FROM counts WHERE k IN (0, 1)", false, 0))
        .containsExactly(
            "n counter | s counter",
            all / 2 + " | " + all,
            all / 2 + " | " + all,
            all + " | null",
            -all + " | null");
  }

  @Test
  void eachValueIsReplacedByOneCompareAndSet() throws Exception {
    session.execute("CREATE TABLE register (k int PRIMARY KEY, n int, history list<int>)");
    session.execute("INSERT INTO register (k, n) VALUES (0, 0) IF NOT EXISTS");
    PreparedStatement swap =
        session.prepare("UPDATE register SET n = ?, history = history + ? WHERE k = 0 IF n = ?");
    int wins = 5;
    onEveryClient(
        _ -> {
          for (int seen = 0, won = 0; won < wins; ) {
            Row result = session.execute(swap.bind(seen + 1, List.of(seen), seen)).one();
            won += result.getBoolean(0) ? 1 : 0;
            seen = result.getBoolean(0) ? seen + 1 : result.getInt("n");
          }
        });
    Row last = session.execute("SELECT n, history FROM register").one();
    assertThat(last.getInt("n")).isEqualTo(CLIENTS * wins);
    assertThat(last.getList("history", Integer.class))
        .isEqualTo(IntStream.range(0, CLIENTS * wins).boxed().toList());
  }

  @Test
  void eachRowIsClaimedOnceAndGivenUpOnce() throws Exception {
    session.execute("CREATE TABLE claims (k int, c int, owner int, PRIMARY KEY (k, c))");
    Map<Integer, Integer> owners = new ConcurrentHashMap<>();
    onEveryClient(
        client -> {
          for (int c = 0; c < ROUNDS; c++) {
            String claim = "INSERT INTO claims (k, c, owner) VALUES (0, ?, ?) IF NOT EXISTS";
            if (session.execute(claim, c, client).wasApplied()) {
              assertThat(owners.put(c, client)).isNull();
            }
          }
        });
    assertThat(session.execute("SELECT c, owner FROM claims").all())
        .hasSize(ROUNDS)
        .allMatch(row -> owners.get(row.getInt(0)) == row.getInt(1));
    onEveryClient(
        _ -> {
          for (int c = 0; c < ROUNDS; c++) {
            if (session
                .execute("DELETE FROM claims WHERE k = 0 AND c = ? IF EXISTS", c)
                .wasApplied()) {
              assertThat(owners.remove(c)).isNotNull();
            }
          }
        });
    assertThat(owners).isEmpty();
  }

  @Test
  void eachDeletionByIndexTakesAnotherElement() throws Exception {
    session.execute("CREATE TABLE queues (k int PRIMARY KEY, l list<int>)");
    session.execute(
        "INSERT INTO queues (k, l) VALUES (0, ?) USING TIMESTAMP 1",
        IntStream.rangeClosed(0, CLIENTS * 4).boxed().toList());
    onEveryClient(
        _ ->
            IntStream.range(0, 4)
                .forEach(_ -> session.execute("DELETE l[0] FROM queues WHERE k = 0")));
    assertThat(session.execute("SELECT l FROM queues").one().getList(0, Integer.class))
        .containsExactly(CLIENTS * 4);
  }

  @Test
  void conditionsSeeARangeDeletionWhileThePartitionStaysBusy() throws Exception {
    session.execute("CREATE TABLE busy (k int, c int, v int, PRIMARY KEY (k, c))");
    AtomicBoolean done = new AtomicBoolean();
    onEveryClient(
        client -> {
          while (client > 0 && !done.get()) {
            session.execute("UPDATE busy SET v = 1 WHERE k = 0 AND c = 0 IF v != 2");
          }
          try {
            for (int round = 0; client == 0 && round < ROUNDS; round++) {
              assertThat(
                      session
                          .execute("INSERT INTO busy (k, c, v) VALUES (0, 5, 0) IF NOT EXISTS")
                          .wasApplied())
                  .isTrue();
              long written =
                  session
                      .execute("SELECT writetime(v) FROM busy WHERE k = 0 AND c = 5")
                      .one()
                      .getLong(0);
              session.execute("DELETE FROM busy USING TIMESTAMP ? WHERE k = 0 AND c > 1", written);
            }
          } finally {
            done.set(true);
          }
        });
  }

  /** Runs all clients at once, and flushes until they are done. */
  private static void onEveryClient(IntConsumer client) throws Exception {
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      CompletableFuture<Void> all =
          CompletableFuture.allOf(
              IntStream.range(0, CLIENTS)
                  .mapToObj(i -> CompletableFuture.runAsync(() -> client.accept(i), threads))
                  .toArray(CompletableFuture<?>[]::new));
      while (!all.isDone()) {
        node.node().maintenance().flush(node.tablesOf("hot"));
        Thread.sleep(20);
      }
      all.get();
    }
  }
}
