package io.millrace.storage.simulation;

import io.millrace.stages.Allocator;
import io.millrace.storage.Read;
import io.millrace.storage.StorageException;
import io.millrace.storage.Visitor;
import io.millrace.storage.Visitor.Next;
import io.millrace.storage.row.Entry;
import io.millrace.storage.row.Row;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/**
 * The live cells that one shard gave for a query. It checks their order and values as they come.
 */
final class Answer implements Visitor {
  record Cell(int row, int column) {}

  /** The timestamp of each live cell. */
  final Map<Key, Map<Cell, Long>> cells = new TreeMap<>();

  /** The last row that was read of each partition whose rest was skipped. */
  final Map<Key, Integer> cutAt = new HashMap<>();

  final CompletableFuture<Answer> done = new CompletableFuture<>();
  final Query query;
  final int shard;
  final long nowSeconds;
  final Read read;

  private final Row row = new Row();
  private Key key;
  private boolean inPartition;
  private byte[] lastEntryKey;
  private int rows;

  Answer(Allocator allocator, Query query, int shard, long nowSeconds) {
    this.query = query;
    this.shard = shard;
    this.nowSeconds = nowSeconds;
    this.read = new Read(allocator, this);
    query.fill(read);
  }

  int cellCount() {
    return cells.values().stream().mapToInt(Map::size).sum();
  }

  @Override
  public void startPartition(long token, long address, int keyLength) {
    Key next = Key.read(token, address);
    check(!inPartition && (key == null || key.compareTo(next) < 0), "partitions out of order");
    check(query.wants(next), "a partition that was not asked for");
    key = next;
    inPartition = true;
    lastEntryKey = null;
    rows = 0;
    cells.put(key, new HashMap<>());
  }

  @Override
  public Next entry(long entry) {
    check(inPartition && !cutAt.containsKey(key), "an entry outside a partition");
    byte[] entryKey = Entry.copyKey(entry);
    if (lastEntryKey != null) {
      int order = Arrays.compareUnsigned(lastEntryKey, entryKey);
      boolean backwards = query.reversed() && lastEntryKey.length > 0;
      check(entryKey.length > 0 && (backwards ? order > 0 : order < 0), "entries out of order");
    }
    lastEntryKey = entryKey;
    if (Entry.isBound(entry)) {
      return Next.CONTINUE;
    }
    int number = Change.rowOf(entry);
    check(query.wants(number), "a row that was not asked for");
    for (row.wrap(entry); row.nextCell(); ) {
      if (row.isLive(nowSeconds)) {
        check(
            Change.isValue(row.cellTimestamp(), number, row.value(), row.valueLength()),
            "bad value");
        cells.get(key).put(new Cell(number, row.column()), row.cellTimestamp());
      }
    }
    if (number != Change.STATIC && ++rows == query.rowsPerPartition()) {
      cutAt.put(key, number);
      return Next.SKIP_PARTITION;
    }
    return Next.CONTINUE;
  }

  @Override
  public Next endPartition() {
    check(inPartition, "the end of no partition");
    inPartition = false;
    return Next.CONTINUE;
  }

  @Override
  public void finished(StorageException failure) {
    check(!done.isDone() && (failure != null || !inPartition), "a wrong end");
    read.close();
    if (failure == null) {
      done.complete(this);
    } else {
      done.completeExceptionally(failure);
    }
  }

  private void check(boolean holds, String fault) {
    if (!holds) {
      throw new AssertionError(fault + " at " + key + " of " + query);
    }
  }
}
