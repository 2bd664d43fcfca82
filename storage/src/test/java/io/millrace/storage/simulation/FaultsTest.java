package io.millrace.storage.simulation;

import static io.millrace.storage.simulation.Fixture.OTHER_TABLE;
import static io.millrace.storage.simulation.Fixture.TABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.millrace.storage.RowLimits;
import io.millrace.storage.StorageException;
import io.millrace.storage.StoreSettings;
import io.millrace.storage.disk.Disk;
import io.millrace.storage.disk.TestShard;
import io.millrace.storage.log.Replay;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongFunction;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an operator sees of each fault, and how they get out of it. */
final class FaultsTest {
  private static final StoreSettings SALVAGE =
      new StoreSettings(64 << 20, true, true, RowLimits.DEFAULT);

  @AutoClose private final Fixture db = new Fixture();

  @Test
  void aDamagedBlockIsNamedAndNeverServedAndSalvageKeepsTheRest() {
    db.start();
    db.fill(TABLE, 0, 2000, 100);
    db.flush(TABLE);
    Path file = db.find(".sorted").getFirst();
    db.files.damage(file, 100_000);
    String fault = file + " is damaged at offset";

    assertThatThrownBy(() -> db.scan(TABLE)).hasMessageContaining(fault);
    assertThatThrownBy(() -> db.compact(TABLE)).hasMessageContaining(fault);
    assertThat(db.node.await(db.store().verify(TABLE))).singleElement().asString().contains(fault);
    assertThat(db.verifyStopped()).singleElement().asString().contains(fault);

    db.start(1, SALVAGE);
    int kept = db.scan(TABLE);
    assertThat(kept).isBetween(1950, 1999);
    assertThat(db.files.files(SimulatedNode.ROOT.resolve("damaged"))).hasSize(1);
    db.start();
    assertThat(db.scan(TABLE)).isEqualTo(kept);
    assertThat(db.verifyStopped()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aMissingFileStopsTheStartUntilItIsSalvaged(int shards) {
    db.start();
    db.fill(TABLE, 0, 10, 100);
    db.flush(TABLE);
    Path file = db.find(".sorted").getFirst();
    db.fill(TABLE, 10, 20, 100);
    db.flush(TABLE);
    db.files.delete(file);

    assertThatThrownBy(() -> db.start(shards, Fixture.megabytes(64)))
        .isInstanceOf(StorageException.class)
        .hasMessageContaining(file.toString());
    db.start(shards, SALVAGE);
    db.start(shards, Fixture.megabytes(64));
    assertThat(db.scan(TABLE)).isEqualTo(20);
  }

  @Test
  void aMissingLogDirectoryStopsTheStartUntilItIsSalvaged() {
    db.start();
    db.fill(TABLE, 0, 10, 100);
    db.flush(TABLE);
    db.fill(TABLE, 10, 10, 100);
    Path log = db.find(".log").getFirst().getParent();
    db.find("").stream().filter(file -> file.getParent().equals(log)).forEach(db.files::delete);
    db.files.delete(log);

    assertThatThrownBy(db::start).hasMessageContaining(log.toString());
    db.start(1, SALVAGE);
    db.start();
    assertThat(db.scan(TABLE)).isEqualTo(10);
  }

  @Test
  void aDamagedLogStopsTheStartUntilItIsSalvaged() {
    db.start();
    for (int key = 0; key < 5; key++) {
      db.fill(TABLE, key, 1, 100);
    }
    Path segment = db.find(".log").getFirst();
    db.files.damage(segment, Disk.BLOCK + 100);
    String fault = segment + " is damaged at offset 4096";

    assertThat(db.verifyStopped()).singleElement().asString().contains(fault);
    assertThatThrownBy(db::start).hasMessageContaining(fault).hasMessageContaining("salvage");
    db.start(1, SALVAGE);
    db.start();
    assertThat(db.scan(TABLE)).isEqualTo(4);
  }

  @ParameterizedTest
  @CsvSource({"0, true", "0, false", "1, true", "2, true", "2, false"})
  void aLostManifestStopsTheStartAndSalvageRebuildsIt(int which, boolean damaged) {
    db.start(2, Fixture.megabytes(64));
    db.fill(TABLE, 0, 50, 100);
    db.flush(TABLE);
    db.fill(TABLE, 50, 50, 100);
    assertThat(db.verifyStopped()).isEmpty();
    Path manifest = db.find("manifest").get(which);
    if (damaged) {
      db.files.damage(manifest, 20);
    } else {
      db.files.delete(manifest);
    }

    assertThatThrownBy(() -> db.start(2, Fixture.megabytes(64)))
        .hasMessageContaining(manifest.toString());
    db.start(2, SALVAGE);
    db.start(2, Fixture.megabytes(64));
    assertThat(db.scan(TABLE)).isEqualTo(100);
  }

  @Test
  void salvageOfAManifestTakesReleasedLogForNoLoss() {
    db.start(1, Fixture.megabytes(2));
    db.fill(TABLE, 0, 5000, 1000);
    db.flush(TABLE);
    db.node.settle();
    db.node.close();
    db.node = null;
    Path log = db.find(".log").getFirst().getParent();
    try (TestShard shard = new TestShard(db.files)) {
      LongFunction<List<String>> faultsFrom =
          from ->
              shard
                  .await(
                      () ->
                          Replay.run(
                              shard.disk, shard.allocator, log, from, true, (_, _, _, _) -> {}))
                  .faults();
      assertThat(faultsFrom.apply(0)).anyMatch(fault -> fault.contains("is missing"));
      assertThat(faultsFrom.apply(Replay.UNKNOWN_START)).isEmpty();
    }
  }

  /** Random runs make no file large enough to be synced on the way. */
  @Test
  void aFlushFailsWithWhicheverWriteOrSyncOfALargeFileFails() {
    db.start(1, Fixture.megabytes(256));
    db.fill(TABLE, 0, 600, 10_000);
    AtomicInteger untilFault = new AtomicInteger();
    db.files.setErrorRate(
        1, path -> path.toString().endsWith(".sorted") && untilFault.decrementAndGet() == 0);
    int operation = 0;
    do {
      untilFault.set(++operation);
    } while (catchThrowable(() -> db.flush(TABLE)) != null && operation < 100);

    assertThat(untilFault).as("operations left before a fault").hasPositiveValue();
    assertThat(operation).isGreaterThan(12);
    db.files.setErrorRate(0);
    db.start();
    assertThat(db.scan(TABLE)).isEqualTo(600);
  }

  @Test
  void aFullDiskRefusesWritesServesReadsAndRecovers() {
    db.start(1, Fixture.megabytes(4));
    db.fill(TABLE, 0, 5000, 1000);
    db.files.setCapacity(db.files.usedBytes());

    assertThatThrownBy(() -> db.fill(OTHER_TABLE, 0, 100_000, 1000))
        .isInstanceOf(StorageException.class)
        .hasMessageContaining("disk is full");
    assertThat(db.scan(TABLE)).isEqualTo(5000);
    db.start(1, Fixture.megabytes(4));
    assertThat(db.scan(TABLE)).isEqualTo(5000);

    db.files.setCapacity(Long.MAX_VALUE);
    db.node.settle();
    db.fill(TABLE, 5000, 5000, 1000);
    assertThat(db.scan(TABLE)).isEqualTo(10_000);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void truncateAndDropFreeAFullDisk(boolean drop) {
    db.start();
    db.fill(TABLE, 0, 2000, 1000);
    db.flush(TABLE);
    db.node.settle();
    db.files.setCapacity(db.files.usedBytes());

    if (drop) {
      db.tables.remove(TABLE);
    }
    db.node.await(drop ? db.store().setTables(db.tables) : db.store().truncate(TABLE));
    db.node.settle();
    assertThat(db.find(".sorted")).isEmpty();
    db.fill(OTHER_TABLE, 0, 100, 1000);
    db.flush(OTHER_TABLE);
  }

  @Test
  void aWriteThatIsTooLongOrHasNoTableFailsAlone() {
    db.start();
    int limit = db.store().maxWriteBytes();
    assertThatThrownBy(() -> db.write(db.put(TABLE, 0, 0, 0, limit)))
        .hasMessageContaining("over the limit");
    assertThatThrownBy(() -> db.write(db.put(99, 0, 0, 0, 1))).hasMessageContaining("not exist");
    db.write(db.put(TABLE, 0, 0, 0, limit - 100));
    db.flush(TABLE);
    assertThat(db.read(0)).isEqualTo(1);
  }
}
