package io.millrace.storage.simulation;

import io.millrace.stages.ManualClock;
import io.millrace.storage.RowLimits;
import io.millrace.storage.Store;
import io.millrace.storage.StoreSettings;
import io.millrace.storage.TableSettings;
import io.millrace.storage.disk.Futures;
import io.millrace.storage.disk.SimulatedFileSystem;
import io.millrace.storage.disk.TestShard;
import io.millrace.storage.engine.OfflineCheck;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A directory, the node that has it open, and plain steps for tests that tell one story. */
final class Fixture implements AutoCloseable {
  static final int TABLE = 1;
  static final int OTHER_TABLE = 2;

  final SimulatedFileSystem files = new SimulatedFileSystem(1);
  final ManualClock clock = new ManualClock(1_800_000_000_000L, 1000);
  final Map<Integer, TableSettings> tables = new HashMap<>();
  SimulatedNode node;

  private long timestamp;

  Fixture() {
    TableSettings byHand =
        TableSettings.of(
            Map.of("class", "LZ4Compressor"),
            Map.of("class", "SizeTieredCompactionStrategy", "enabled", "false"),
            10,
            0.01);
    tables.put(TABLE, byHand);
    tables.put(OTHER_TABLE, byHand);
  }

  static StoreSettings megabytes(int memory) {
    return new StoreSettings((long) memory << 20, true, false, RowLimits.DEFAULT);
  }

  void start() {
    start(1, megabytes(64));
  }

  /** Cuts the power first, if a node runs. */
  void start(int shards, StoreSettings settings) {
    if (node != null) {
      node.kill(true);
    }
    node = new SimulatedNode(files, clock, shards, settings);
    node.await(node.open(tables));
  }

  Store store() {
    return node.stores.getFirst();
  }

  /** A value that does not compress, with a timestamp above all before it. */
  Change put(int table, int key, int firstRow, int lastRow, int length) {
    return Change.put(table, Key.of(key), firstRow, lastRow, timestamp += 2, length);
  }

  Change delete(Change.Kind kind, int key, int firstRow, int lastRow) {
    long second = clock.epochMicros() / 1_000_000;
    return new Change(kind, TABLE, Key.of(key), firstRow, lastRow, 0, timestamp += 2, second, 0, 0);
  }

  void write(Change change) {
    node.await(node.write(change));
  }

  /** Writes one row to each of the keys from the first on, 100 at a time. */
  void fill(int table, int firstKey, int count, int length) {
    for (int from = 0; from < count; from += 100) {
      List<Change> changes =
          IntStream.range(from, Math.min(count, from + 100))
              .mapToObj(key -> put(table, firstKey + key, 0, 0, length))
              .toList();
      node.await(Futures.all(changes, node::write));
    }
  }

  void flush(int table) {
    node.await(node.onAll(store -> store.flush(table)));
  }

  void compact(int table) {
    node.await(node.onAll(store -> store.compact(table)));
  }

  /** The live cells of a partition. */
  int read(int key) {
    Key partition = Key.of(key);
    return node.await(node.read(node.shardOf(partition), Query.partition(TABLE, partition)))
        .cellCount();
  }

  /** The live cells of a table. */
  int scan(int table) {
    return IntStream.range(0, node.stores.size())
        .map(shard -> node.await(node.read(shard, Query.all(table))).cellCount())
        .sum();
  }

  long diskReads() {
    return node.disks.getFirst().counters().reads();
  }

  List<Path> find(String suffix) {
    return files.files(SimulatedNode.ROOT).stream()
        .filter(path -> path.toString().endsWith(suffix))
        .toList();
  }

  List<String> verifyStopped() {
    node.close();
    node = null;
    try (TestShard shard = new TestShard(files)) {
      return shard.await(
          () -> OfflineCheck.run(shard.scheduler, shard.disk, shard.allocator, SimulatedNode.ROOT));
    }
  }

  @Override
  public void close() {
    if (node != null) {
      node.close();
    }
  }
}
