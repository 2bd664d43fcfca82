package io.millrace.jmh;

import io.millrace.storage.merge.Step;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** A memtable of a million partitions of one row, in batches of 64. Times are for one partition. */
public class MemtableBenchmark extends MemoryShard {
  private static final int PARTITIONS = 1 << 20;

  /** Whether the tokens are those of one shard of 64, on an eighth of the ring. */
  @Param({"false", "true"})
  public boolean striped;

  private long nextKey;

  @Setup
  public void fill() {
    prepare(1);
    while (nextKey < PARTITIONS) {
      insert();
    }
  }

  private long token(long key) {
    return striped ? (hash(key) >>> 3) & ~(63L << 46) : hash(key);
  }

  /** Includes growing the index from nothing, and freeing the full memtable. */
  @Benchmark
  @OperationsPerInvocation(BATCH)
  public void insert() {
    if (memtable.partitions() == PARTITIONS) {
      replaceMemtable();
    }
    for (int i = 0; i < BATCH; i++, nextKey++) {
      address(i, nextKey, token(nextKey));
    }
    prefetch();
    applyBatch();
  }

  @Benchmark
  @OperationsPerInvocation(BATCH)
  public void overwrite() {
    chooseAndPrefetch();
    applyBatch();
  }

  @Benchmark
  @OperationsPerInvocation(BATCH)
  public long read() {
    chooseAndPrefetch();
    long sum = 0;
    for (int i = 0; i < BATCH; i++) {
      openPartition(mutation(i));
      sum += readRows(2);
    }
    return sum;
  }

  /** What a flush asks of the memtable and the merge, with the sorting. */
  @Benchmark
  @OperationsPerInvocation(PARTITIONS)
  public long scan() {
    // A few new partitions leave every page of the index unsorted.
    for (int i = 0; i < PARTITIONS / 256; i++, nextKey++) {
      memtable.apply(address(0, nextKey, token(nextKey)), mutationBytes());
    }
    cursor.openScan(memtable, Long.MIN_VALUE, 0, 0, Long.MAX_VALUE);
    merge.clear();
    merge.add(cursor);
    long sum = 0;
    for (int i = 0; i < PARTITIONS && merge.nextPartition() == Step.FOUND; i++) {
      sum += readRows(2);
    }
    return sum;
  }

  private void chooseAndPrefetch() {
    for (int i = 0; i < BATCH; i++) {
      long key = random.nextInt(PARTITIONS);
      address(i, key, token(key));
    }
    prefetch();
  }
}
