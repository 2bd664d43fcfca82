package io.millrace.storage.simulation;

import static io.millrace.storage.simulation.Fixture.OTHER_TABLE;
import static io.millrace.storage.simulation.Fixture.TABLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.storage.RowLimits;
import io.millrace.storage.StoreSettings;
import io.millrace.storage.TableSettings;
import io.millrace.storage.disk.Futures;
import io.millrace.storage.simulation.Change.Kind;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a store takes of memory, log, disk reads and turns. */
final class ResourcesTest {
  @AutoClose private final Fixture db = new Fixture();

  @Test
  void memoryStaysWithinTheBudgetUnderWritesAndReads() {
    db.start(1, Fixture.megabytes(40));
    for (int round = 0; round < 40; round++) {
      db.fill(TABLE, round * 1000, 1000, 2000);
      IntStream.range(round * 500, round * 500 + 500).forEach(db::read);
      assertThat(db.node.allocator.usedBytes()).isLessThan(40 << 20);
    }
    assertThat(db.store().counters().cacheBytes()).isGreaterThan(8 << 20);
  }

  @Test
  void aThousandWrittenTablesFitTheBudget() {
    IntStream.rangeClosed(1, 1000).forEach(id -> db.tables.put(id, TableSettings.defaults()));
    db.start(1, Fixture.megabytes(64));
    List<Change> changes = db.tables.keySet().stream().map(id -> db.put(id, 0, 0, 0, 9)).toList();
    CompletableFuture<Void> written = Futures.all(changes, db.node::write);
    db.node.runUntil(
        () -> {
          assertThat(db.node.allocator.usedBytes()).isLessThan(64 << 20);
          return written.isDone();
        });
    assertThat(db.tables.keySet()).allMatch(id -> db.scan(id) == 1);
    assertThat(db.find(".sorted")).as("flushes of a row each").isEmpty();
  }

  @Test
  void neitherARareTableNorOverwritesNorBatchesHoldTheLog() {
    db.start(1, Fixture.megabytes(2));
    db.fill(OTHER_TABLE, 0, 1, 10);
    for (int round = 0; round < 100; round++) {
      db.fill(TABLE, 0, 100, 1000);
    }
    for (int round = 0; round < 100; round++) {
      db.node.await(db.node.logBatch(0, List.of(db.put(99, 0, 0, 0, 100_000)))).run();
    }
    db.node.settle();
    assertThat(db.store().counters().logBytes()).isLessThan(1 << 20);
    assertThat(db.find(".log").stream().mapToLong(db.files::size).sum()).isLessThan(8 << 20);
    db.start();
    assertThat(db.scan(OTHER_TABLE)).isEqualTo(1);
  }

  @Test
  void aScanLeavesTheHotSetInTheCache() {
    db.start(1, Fixture.megabytes(8));
    db.fill(TABLE, 0, 10_000, 1000);
    db.flush(TABLE);
    IntStream.range(0, 100).forEach(db::read);
    assertThat(db.scan(TABLE)).isEqualTo(10_000);
    long reads = db.diskReads();
    assertThat(IntStream.range(0, 100).map(db::read).sum()).isEqualTo(100);
    assertThat(db.diskReads()).isEqualTo(reads);
  }

  @Test
  void withoutTheCacheEachReadIsOneDiskReadAndHundredsRunAtOnce() {
    db.start(1, new StoreSettings(64 << 20, false, false, RowLimits.DEFAULT));
    for (int file = 0; file < 4; file++) {
      db.fill(TABLE, file * 1000, 1000, 100);
      db.flush(TABLE);
    }
    long reads = db.diskReads();
    List<Key> keys = IntStream.range(0, 400).mapToObj(i -> Key.of(i * 10)).toList();
    CompletableFuture<Void> all =
        Futures.all(keys, key -> db.node.read(0, Query.partition(TABLE, key)));
    int turns = 0;
    for (; !all.isDone(); turns++) {
      db.node.turn();
    }
    assertThat(db.diskReads() - reads).isBetween(400L, 440L);
    assertThat(turns).as("turns, where one disk read takes up to 40").isLessThan(150);
  }

  @ParameterizedTest
  @EnumSource(names = {"DELETE_ROWS", "DELETE_RANGE"})
  void aReadThroughDeletionsLetsOthersPass(Kind kind) {
    db.start(1, Fixture.megabytes(256));
    db.write(db.put(TABLE, 0, 0, 200_000, 0));
    db.write(db.delete(kind, 0, 0, 199_999));
    db.write(db.put(TABLE, 0, 200_000, 200_000, 0));
    db.write(db.put(TABLE, 1, 0, 0, 0));
    CompletableFuture<Answer> slow = db.node.read(0, Query.partition(TABLE, Key.of(0)));
    assertThat(db.read(1)).isEqualTo(1);
    assertThat(slow).isNotDone();
    assertThat(db.node.await(slow).cellCount()).isEqualTo(1);
  }

  @Test
  void sizesCountUnflushedDataAndAllThatACompactionWrote() {
    db.start();
    db.fill(TABLE, 0, 100, 1000);
    assertThat(db.store().estimate(TABLE).unflushedBytes()).isBetween(100_000L, 110_000L);
    db.flush(TABLE);
    db.compact(TABLE);
    assertThat(db.store().counters().compactedBytes())
        .isEqualTo(db.store().estimate(TABLE).diskBytes());
  }

  @Test
  void anIdleStoreSleepsForSeconds() {
    db.start();
    db.fill(TABLE, 0, 100, 100);
    db.flush(TABLE);
    db.node.settle();
    long startMicros = db.clock.epochMicros();
    for (int wakeUps = 0; wakeUps < 10; wakeUps++) {
      db.clock.advance(db.node.nextTimerDelayNs());
      db.node.runUntil(() -> !db.node.turn());
    }
    assertThat(db.clock.epochMicros() - startMicros).isGreaterThan(60_000_000);
  }
}
