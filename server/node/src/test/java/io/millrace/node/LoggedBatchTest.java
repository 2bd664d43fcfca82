package io.millrace.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import io.millrace.catalog.Table;
import io.millrace.protocol.types.Murmur3;
import io.millrace.storage.Sharding;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A logged batch happens on every shard or on none. A crash is a copy of the data directory, taken
 * while one shard stands still and so has not written its part.
 */
@Timeout(120)
class LoggedBatchTest {
  private static final int SHARDS = 3;
  private static final List<Integer> KEYS = IntStream.range(0, 12).boxed().toList();

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({"false, 3", "true, 3", "false, 1", "true, 2"})
  void aRestartFinishesABatchThatACrashCutShort(boolean flush, int shardsAfter) throws Exception {
    try (TestNode node = start("running", SHARDS)) {
      CqlSession session = node.session();
      createTables(session);
      PreparedStatement read = session.prepare("SELECT v FROM ks.a WHERE k = ?");
      int stalled = (coordinator(node) + 1) % SHARDS;
      CompletableFuture<Void> resume = stall(node.node().shards().get(stalled));
      CompletableFuture<AsyncResultSet> batch;
      try {
        batch = session.executeAsync(batch("")).toCompletableFuture();
        assertThat(KEYS).anyMatch(key -> shardOf(key) == stalled);
        for (int key : KEYS) {
          while (shardOf(key) != stalled && session.execute(read.bind(key)).one() == null) {
            Thread.sleep(1);
          }
        }
        // A flush lets a shard forget its log, but not a batch that is still unfinished.
        for (Table table : flush ? node.tablesOf("ks") : List.<Table>of()) {
          node.node().shards().get(coordinator(node)).store().flush(table.id()).join();
        }
        assertThat(batch).isNotDone();
        copy("running", "crashed");
      } finally {
        resume.complete(null);
      }
      batch.join();
    }
    try (TestNode node = start("crashed", shardsAfter)) {
      assertThat(counts(node.session())).containsExactly(12L, 12L);
      node.session().execute("TRUNCATE ks.a");
    }
    // The batch is not played again over what came after it.
    try (TestNode node = start("crashed", SHARDS)) {
      assertThat(counts(node.session())).containsExactly(0L, 12L);
    }
  }

  @Test
  void aBadStatementStopsTheWholeBatch() {
    try (TestNode node = start("running", SHARDS)) {
      createTables(node.session());
      // The second is found only when the list has been read, on its own shard.
      for (String bad : List.of("SET v = 1 WHERE k = null", "SET l[3] = 1 WHERE k = 5")) {
        String batch = batch("; UPDATE ks.b " + bad);
        assertThatThrownBy(() -> node.session().execute(batch))
            .isInstanceOf(InvalidQueryException.class);
        assertThat(counts(node.session())).containsExactly(0L, 0L);
      }
    }
  }

  private TestNode start(String name, int shards) {
    return new TestNode(directory.resolve(name), "shards=" + shards);
  }

  private static void createTables(CqlSession session) {
    TestNode.useNewKeyspace(session, "ks");
    session.execute("CREATE TABLE a (k int PRIMARY KEY, v int)");
    session.execute("CREATE TABLE b (k int PRIMARY KEY, v int, l list<int>)");
  }

  private static String batch(String ending) {
    String keys = KEYS.toString().replace('[', '(').replace(']', ')');
    return "BEGIN BATCH UPDATE ks.a SET v = 1 WHERE k IN %s; UPDATE ks.b SET v = 1 WHERE k IN %s%s APPLY BATCH"
        .formatted(keys, keys, ending);
  }

  private static List<Long> counts(CqlSession session) {
    return Stream.of("a", "b")
        .map(table -> session.execute("SELECT count(v) FROM ks." + table).one().getLong(0))
        .toList();
  }

  /** The shard that the session's statements go to. */
  private static int coordinator(TestNode node) {
    List<Shard> shards = node.node().shards();
    long[] before = shards.stream().mapToLong(shard -> shard.counters().requests()).toArray();
    int probes = 20;
    for (int i = 0; i < probes; i++) {
      node.session().execute("SELECT v FROM ks.a WHERE k IN ()");
    }
    return IntStream.range(0, SHARDS)
        .filter(i -> shards.get(i).counters().requests() - before[i] > probes / 2)
        .findFirst()
        .orElseThrow();
  }

  private static int shardOf(int key) {
    return Sharding.shardOf(Murmur3.token(ByteBuffer.allocate(4).putInt(key).array()), SHARDS);
  }

  /** Holds the shard's thread until the returned future is completed. */
  private static CompletableFuture<Void> stall(Shard shard) {
    CompletableFuture<Void> stalled = new CompletableFuture<>();
    CompletableFuture<Void> resume = new CompletableFuture<>();
    shard
        .scheduler()
        .execute(
            () -> {
              stalled.complete(null);
              resume.join();
            });
    stalled.join();
    return resume;
  }

  private void copy(String from, String to) throws IOException {
    Path source = directory.resolve(from);
    try (Stream<Path> files = Files.walk(source)) {
      for (Path file : files.toList()) {
        Files.copy(file, directory.resolve(to).resolve(source.relativize(file)));
      }
    }
  }
}
