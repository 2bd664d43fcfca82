package io.millrace.node.repair;

import static io.millrace.node.cluster.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import io.millrace.catalog.Table;
import io.millrace.cluster.repair.RepairCounters;
import io.millrace.cluster.repair.RepairRequest;
import io.millrace.cluster.repair.Repairs;
import io.millrace.cluster.repair.walk.LocalShard;
import io.millrace.cluster.repair.walk.Mark;
import io.millrace.cluster.repair.walk.Span;
import io.millrace.cluster.repair.walk.Stretch;
import io.millrace.node.Node;
import io.millrace.node.cluster.TestCluster;
import io.millrace.storage.TokenSteps;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Three replicas that keep no hints and do not repair on reads. */
@Timeout(300)
class RepairTest {
  private static final int KEYS = 2000;

  @TempDir static Path directory;
  private static TestCluster cluster;

  @BeforeAll
  static void start() {
    cluster =
        new TestCluster(
            directory,
            "hints.window=1ms",
            "request_timeout=2s",
            "repair.interval=1s",
            "repair.share=100",
            "stream.share=100");
    cluster.start(1, "shards=2", "memory=512m");
    cluster.grownTo(3);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void aNodeThatMissedDeletionsForLongerThanTheirGraceCatchesUpAndBringsNothingBack() {
    Table table = create("gone", "k int PRIMARY KEY, v text", 1);
    write(ConsistencyLevel.ALL, "INSERT INTO gone.t (k, v) VALUES (?, 'old')", 0, KEYS);
    eventually(() -> assertThat(cluster.node(1).repairs().objectionsToStopping()).isEmpty());
    cluster.stop(3);
    cluster.awaitRest();
    write(ConsistencyLevel.QUORUM, "DELETE FROM gone.t WHERE k = ?", 0, KEYS / 2);
    write(ConsistencyLevel.QUORUM, "INSERT INTO gone.t (k, v) VALUES (?, 'new')", KEYS, KEYS + 10);
    Repairs repairs = cluster.node(1).repairs();
    assertThat(repairs.objectionsToStopping()).hasSize(2);
    assertThat(repairs.status().activity()).anyMatch(line -> line.contains("which is down"));
    assertThatThrownBy(() -> repairs.repair(wholeOf(List.of(table)), _ -> {}))
        .hasMessageContaining("is down");
    RepairRequest amongTwo =
        new RepairRequest(List.of(table), List.of(Span.RING), false, _ -> true, true, false);
    assertThat(repairs.repair(amongTwo, _ -> {}).complete()).isFalse();

    cluster.stop(2);
    cluster.start(2);
    for (Node node : cluster.nodes()) {
      node.maintenance().flush(List.of(table));
      eventually(() -> assertThat(Stored.heldTombstones(node)).isEqualTo(KEYS / 2));
      Stored.compact(node);
      assertThat(Stored.everything(node, table).units()).isEqualTo(KEYS + 10);
    }

    cluster.start(3);
    eventually(
        () -> {
          for (Node node : cluster.nodes()) {
            Stored.compact(node);
            assertThat(Stored.everything(node, table).units()).isEqualTo(KEYS / 2 + 10);
          }
        });
    assertThat(
            cluster
                .on(
                    3,
                    SimpleStatement.newInstance("SELECT k FROM gone.t")
                        .setConsistencyLevel(ConsistencyLevel.ONE))
                .all())
        .extracting(row -> row.getInt(0))
        .containsExactlyInAnyOrderElementsOf(IntStream.range(KEYS / 2, KEYS + 10).boxed().toList());
    assertThat(cluster.node(3).repairs().status().keyspaces())
        .allMatch(each -> each.ageSeconds() != null);
    assertIdleRepairsReadNothing();
    cluster.on(1, "DROP KEYSPACE gone");
  }

  /**
   * The deletion is dated before the last repair, as it is by a coordinator whose clock is slow.
   */
  @Test
  void aDeletionThatCameLateIsNotTakenForRepaired() {
    Table table = create("late", "k int PRIMARY KEY", 10);
    write(ConsistencyLevel.ALL, "INSERT INTO late.t (k) VALUES (?)", 0, 1);
    Node node = cluster.node(1);

    node.repairs().repair(wholeOf(List.of(table)), _ -> {});
    cluster.stop(3);
    long dated = Instant.now().getEpochSecond() - 7;
    cluster.on(
        1,
        SimpleStatement.newInstance("DELETE FROM late.t WHERE k = 0")
            .setNowInSeconds((int) dated)
            .setConsistencyLevel(ConsistencyLevel.QUORUM));
    eventually(() -> assertThat(Instant.now().getEpochSecond()).isGreaterThan(dated + 10));
    cluster.nodes().forEach(Stored::compact);

    cluster.start(3);
    cluster.awaitRest();
    node.repairs().repair(wholeOf(List.of(table)), _ -> {});
    assertThat(
            cluster.on(
                3,
                SimpleStatement.newInstance("SELECT k FROM late.t")
                    .setConsistencyLevel(ConsistencyLevel.ONE)))
        .isEmpty();
    cluster.on(1, "DROP KEYSPACE late");
  }

  private static void assertIdleRepairsReadNothing() {
    eventually(
        () -> {
          long steps = total(counters -> counters.steps.sum());
          long ranges = total(counters -> counters.ranges.sum());
          eventually(
              () ->
                  assertThat(total(counters -> counters.ranges.sum())).isGreaterThan(ranges + 16));
          assertThat(total(counters -> counters.steps.sum())).isEqualTo(steps);
        });
  }

  @Test
  void oneRowOfAWidePartitionIsAllThatMoves() {
    Table table = create("wide", "k int, c int, v text, PRIMARY KEY (k, c)", 1000);
    String insert = "INSERT INTO wide.t (k, c, v) VALUES (1, ?, '" + "x".repeat(100) + "')";
    write(ConsistencyLevel.ALL, insert, 0, 3 * KEYS);
    Stored.compact(cluster.node(2));
    RepairRequest request = wholeOf(List.of(table));
    cluster.node(1).repairs().repair(request, _ -> {});
    assertThat(cluster.node(1).repairs().repair(request, _ -> {}).differences()).isZero();

    // A row that only node 2 has: it is written to a second table, and copied from there.
    cluster.on(1, "CREATE TABLE wide.other (k int, c int, v text, PRIMARY KEY (k, c))");
    write(ConsistencyLevel.ALL, insert.replace(".t", ".other"), -1, 0);
    cluster.node(1).repairs().repair(wholeOf(cluster.node(1).catalog().tables()), _ -> {});
    LocalShard shard = Stored.shards(cluster.node(2)).getFirst();
    Stretch other = Stretch.all(Stored.table(cluster.node(2), "wide", "other").id(), Span.RING, 0);
    byte[] row = shard.read(other, Mark.startOf(Span.RING), 1 << 20).join().mutations();
    ByteBuffer.wrap(row).order(ByteOrder.LITTLE_ENDIAN).putInt(Integer.BYTES, table.id());
    long before = total(counters -> counters.repairedBytes.sum());
    shard.write(row).join();

    assertThat(cluster.node(1).repairs().repair(request, _ -> {}).complete()).isTrue();
    assertThat(cluster.nodes())
        .allMatch(node -> Stored.everything(node, table).units() == 3 * KEYS + 1);
    assertThat(total(counters -> counters.repairedBytes.sum()) - before)
        .isLessThan(40L * row.length);
    cluster.on(1, "DROP KEYSPACE wide");
  }

  @Test
  void emptyTablesAreRepairedWithoutAnyRead() {
    create("empty", "k int PRIMARY KEY", 1000);
    long steps = total(counters -> counters.steps.sum());
    for (Node node : cluster.nodes()) {
      eventually(
          () ->
              assertThat(node.repairs().status().keyspaces())
                  .singleElement()
                  .matches(each -> each.ageSeconds() != null));
    }
    assertThat(total(counters -> counters.steps.sum())).isEqualTo(steps);
    cluster.on(1, "DROP KEYSPACE empty");
  }

  @Test
  void aViewsRowsKeepTheirGates() {
    create("viewed", "k int PRIMARY KEY, v int, s set<int>", 1000);
    cluster.on(
        1,
        "CREATE MATERIALIZED VIEW viewed.v AS SELECT * FROM viewed.t WHERE k IS NOT NULL AND v IS"
            + " NOT NULL PRIMARY KEY (v, k)");
    write(ConsistencyLevel.ALL, "INSERT INTO viewed.t (k, v, s) VALUES (?, 1, {1, 2})", 0, 20);
    write(ConsistencyLevel.ALL, "UPDATE viewed.t SET v = 2 WHERE k = ?", 0, 5);
    Table view = Stored.table(cluster.node(2), "viewed", "v");
    SimpleStatement local =
        SimpleStatement.newInstance("SELECT v, s FROM viewed.v")
            .setConsistencyLevel(ConsistencyLevel.ONE);
    for (int number : List.of(1, 2)) {
      eventually(
          () ->
              assertThat(cluster.on(number, local).all())
                  .hasSize(20)
                  .filteredOn(row -> row.getInt(0) == 2)
                  .hasSize(5));
    }
    Stored.shards(cluster.node(2))
        .forEach(shard -> shard.store().keepOnly(view.id(), TokenSteps.ZERO).join());

    RepairRequest request = wholeOf(List.of(view));
    cluster.node(1).repairs().repair(request, _ -> {});
    assertThat(cluster.on(2, local).all())
        .hasSize(20)
        .allMatch(row -> row.getSet(1, Integer.class).equals(Set.of(1, 2)))
        .filteredOn(row -> row.getInt(0) == 2)
        .hasSize(5);
    Stored.compact(cluster.node(2));
    assertThat(cluster.node(1).repairs().repair(request, _ -> {}).differences()).isZero();
    cluster.on(1, "DROP KEYSPACE viewed");
  }

  private static long total(ToLongFunction<RepairCounters> counter) {
    return cluster.nodes().stream().map(node -> node.repairs().counters()).mapToLong(counter).sum();
  }

  private static Table create(String keyspace, String columns, int graceSeconds) {
    cluster.awaitRest();
    cluster.on(1, "CREATE KEYSPACE " + keyspace + Stored.replication(3));
    cluster.on(
        1,
        "CREATE TABLE %s.t (%s) WITH gc_grace_seconds = %d AND read_repair = 'NONE'"
            .formatted(keyspace, columns, graceSeconds));
    return Stored.table(cluster.node(1), keyspace, "t");
  }

  /** A busy machine can make a write miss the short timeout. */
  private static void write(ConsistencyLevel level, String cql, int from, int to) {
    for (int start = from; start < to; start += 100) {
      String batch =
          IntStream.range(start, Math.min(to, start + 100))
              .mapToObj(k -> cql.replace("?", Integer.toString(k)))
              .collect(Collectors.joining("; ", "BEGIN UNLOGGED BATCH ", "; APPLY BATCH"));
      eventually(
          () -> cluster.on(1, SimpleStatement.newInstance(batch).setConsistencyLevel(level)));
    }
  }

  private static RepairRequest wholeOf(List<Table> tables) {
    return new RepairRequest(tables, List.of(Span.RING), false, _ -> true, false, false);
  }
}
