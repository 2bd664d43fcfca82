package io.millrace.storage.memtable;

import io.millrace.storage.memory.Prefetch;
import io.millrace.storage.memory.TokenMap;
import io.millrace.storage.row.Entry;

/** Walks a memtable's {@link Partition}s in token and then key order. */
final class PartitionScan {
  /** Partitions lie in order of arrival, so each is a cache miss unless it is loaded ahead. */
  private static final int PREFETCHED = 16;

  private final TreeCursor collided = new TreeCursor();
  private long lastToken;
  private int page;
  private int count;
  private int rank;
  private int prefetchedTo;
  private long token;

  /** Keeps the compiler from dropping prefetching loads. */
  @SuppressWarnings("unused")
  private long touched;

  /** Starts at the given partition, or at the first one after it. */
  void open(Memtable memtable, long firstToken, long key, int keyLength, long lastToken) {
    TokenMap index = memtable.index;
    this.lastToken = lastToken;
    enter(memtable, index.pageOf(firstToken));
    for (int limit = count; rank < limit; ) {
      int middle = (rank + limit) >>> 1;
      if (index.tokenAt(page, middle) < firstToken) {
        rank = middle + 1;
      } else {
        limit = middle;
      }
    }
    collided.toStart(0);
    if (rank < count && index.tokenAt(page, rank) == firstToken && firstToken <= lastToken) {
      long value = index.valueAt(page, rank);
      if ((value & Memtable.COLLIDED) != 0) {
        token = firstToken;
        collided.seek(value - Memtable.COLLIDED, key, keyLength);
        rank++;
      } else if (Entry.compare(value, key, keyLength) < 0) {
        rank++;
      }
    }
  }

  /** The next partition, or 0. */
  long next(Memtable memtable) {
    long partition = collided.stepToItem(false);
    if (partition != 0) {
      return partition;
    }
    TokenMap index = memtable.index;
    while (rank == count) {
      if (page + 1 == index.pageCount()) {
        return 0;
      }
      enter(memtable, page + 1);
    }
    if (index.tokenAt(page, rank) > lastToken) {
      return 0;
    }
    if (rank >= prefetchedTo) {
      prefetch(index);
    }
    token = index.tokenAt(page, rank);
    long value = index.valueAt(page, rank++);
    if ((value & Memtable.COLLIDED) == 0) {
      collided.toStart(0);
      return value;
    }
    collided.toStart(value - Memtable.COLLIDED);
    return collided.stepToItem(false);
  }

  /** Of the partition that {@link #next} gave. */
  long token() {
    return token;
  }

  private void enter(Memtable memtable, int newPage) {
    page = newPage;
    count = memtable.index.sort(page, memtable.shared.sorter);
    rank = 0;
    prefetchedTo = 0;
  }

  private void prefetch(TokenMap index) {
    prefetchedTo = Math.min(count, rank + PREFETCHED);
    long sum = 0;
    for (int i = rank; i < prefetchedTo; i++) {
      sum += Prefetch.start(index.valueAt(page, i));
    }
    touched += sum;
  }
}
